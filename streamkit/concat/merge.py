"""Merges one folder: write every part, validate them all, and only then swap them for their sources."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from streamkit.concat import reading, records, sources, validate
from streamkit.concat.batch import Batch, Workspace, batch_of
from streamkit.concat.manifest import Manifest, Stored
from streamkit.concat.model import Options, Proof
from streamkit.concat.reading import Meter, ReadBack
from streamkit.errors import StreamkitError
from streamkit.plan import codecs
from streamkit.storage import Entry


class Changed(Exception):
    """These sources are no longer what was listed."""

    def __init__(self, names: set[str]) -> None:
        self.names = names


class Invalid(StreamkitError):
    def __init__(self, proof: Proof) -> None:
        cause = "differ from their sources in order or line ends" if proof.holds else "failed validation"
        super().__init__(
            f"the merged files {cause}: {validate.describe(proof)}", fix="check the storage, then run again"
        )
        self.proof = proof


class _Part:
    """A merged file in the making."""

    def __init__(self, batch: Batch, suffix: str) -> None:
        self.batch, self.name = batch, f"part-m-{batch.id}{suffix}"
        self.entries: list[Entry] = []
        self.sources: list[Stored] = []
        self.records = 0
        self.text, self.written = Meter(), Meter()

    def read_back(self) -> ReadBack:
        return ReadBack(self.batch.space.storage, self.batch.staged, self.name)


def _gzipped(blocks: Iterable[bytes]) -> Iterator[bytes]:
    packer = codecs.compressor(".gz")
    yield from map(packer.compress, blocks)
    yield packer.flush()


class Merge:
    """One try at merging some files. If it raises, they are where they were, or the next run puts them there."""

    def __init__(self, space: Workspace, options: Options) -> None:
        self._space, self._storage, self._options = space, space.storage, options
        self._parts: list[_Part] = []
        self.passed_over: set[str] = set()  # found changed before any of their text was written

    def run(self, entries: Sequence[Entry]) -> tuple[Proof, list[Manifest]]:
        try:
            self._write(entries)
            proof = self._validate()
            manifests = [self._record(part, proof) for part in self._parts]
            for part in self._parts:
                if changed := part.batch.retire(part.entries):
                    raise Changed(changed)
                part.batch.commit(part.name)
        except BaseException:
            self._undo()
            raise
        for part in self._parts:
            with suppress(OSError):  # the merge stands, and the next run marks it
                part.batch.become("kept")
        return proof, manifests

    def _undo(self) -> None:
        for part in reversed(self._parts):
            with suppress(OSError):  # most have not committed
                part.batch.withdraw(part.name)
            with suppress(OSError):  # the first error says more, and the caller looks for what is left
                part.batch.settle()

    def _write(self, entries: Sequence[Entry]) -> None:
        suffix, waiting = sources.suffix(entries, self._options), self._unchanged(entries)
        for first in waiting:
            part = _Part(self._space.begin(len(self._parts)), suffix)
            self._parts.append(part)
            self._storage.make_folder(part.batch.old)
            text = part.text.over(self._join(part, chain([first], waiting)))
            if self._options.gzip:
                text = part.written.over(_gzipped(text))
            else:
                part.written = part.text
            self._storage.create(part.batch.staged, text, 0o600)
        self._check_earlier_parts()

    def _unchanged(self, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Iterable[bytes]]]:
        for entry, chunks in reading.fetch(self._storage, self._space.folder, entries):
            if chunks is None:
                self.passed_over.add(entry.name)
            else:
                yield entry, chunks

    def _join(self, part: _Part, waiting: Iterable[tuple[Entry, Iterable[bytes]]]) -> Iterator[bytes]:
        """Yield the text of whole sources until the part is large enough."""
        for entry, chunks in waiting:
            raw, path = Meter(), f"{self._space.folder}/{entry.name}"
            try:
                for block in records.source_blocks(path, raw.over(chunks)) if entry.size else ():
                    part.records += len(records.split(block))
                    yield block
            except FileNotFoundError:
                raise Changed({entry.name}) from None
            if raw.size != entry.size:
                raise Changed({entry.name})
            part.entries.append(entry)
            part.sources.append(raw.stored(entry.name))
            if part.written.size >= self._options.target_size:
                return

    def _check_earlier_parts(self) -> None:
        """A new manifest must not vouch for damage that an earlier one would have shown."""
        ours = {batch_of(source.name): source for part in self._parts for source in part.sources}
        for batch in self._space.batches("kept", "json"):
            if batch.id in ours and ours[batch.id][1:] != batch.manifest().part[1:]:
                raise StreamkitError(
                    "this merged file has changed since it was validated",
                    where=f"{self._space.folder}/{ours[batch.id].name}",
                    fix=f"see --verify; to accept it as it is, delete {batch.path}",
                )

    def _validate(self) -> Proof:
        """Equal bytes have equal ids, sizes and digests, so records are matched singly only to explain a failure."""
        id_field, copies = self._options.id_field, [part.read_back() for part in self._parts]
        proof = validate.survey((block for copy in copies for block in copy.blocks), id_field)
        proof.source_records = sum(part.records for part in self._parts)
        written = [(part.text.stored(), part.written.stored()) for part in self._parts]
        if not proof.holds or written != [(copy.text.stored(), copy.raw.stored()) for copy in copies]:
            entries = [entry for part in self._parts for entry in part.entries]
            text = reading.source_text(self._storage, self._space.folder, entries)
            merged = (block for part in self._parts for block in part.read_back().blocks)
            raise Invalid(validate.compare(text, merged, id_field))
        if proof.without_id == proof.merged_records > 0:
            raise StreamkitError(
                f"none of the {proof.merged_records:,} records is a JSON object with the field {id_field!r}",
                fix="correct --id-field, or leave it out to compare whole lines",
            )
        return proof

    def _record(self, part: _Part, proof: Proof) -> Manifest:
        options, stored = self._options, part.written.stored(part.name)
        made = Manifest(
            options.run, time.time(), options.id_field, part.records, proof.duplicates, stored, part.sources
        )
        sources.inherit_access(self._storage, part.batch.staged, part.entries)
        self._storage.create(part.batch.manifest_path, [text := made.encode()])
        if b"".join(self._storage.read(part.batch.manifest_path)) != text:
            raise StreamkitError("the manifest does not read back as it was written", where=part.batch.manifest_path)
        return made
