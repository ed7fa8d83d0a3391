"""What earlier runs leave to later ones: crashed merges, retired files that went on growing, and purging."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator

from streamkit.concat import reading
from streamkit.concat.batch import Batch, Workspace, batch_of
from streamkit.concat.manifest import Stored
from streamkit.concat.model import Options, Outcome, counted
from streamkit.errors import StreamkitError


def _head(chunks: Iterable[bytes], size: int) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk[:size]
        if (size := size - len(chunk)) <= 0:
            return


def recover(space: Workspace, outcome: Outcome) -> bool:
    """Settle what a crashed run left, and return whether it was in the middle of a merge."""
    for batch in space.batches("purge"):
        batch.purge()
    unfinished = space.batches("work")
    back = sum(batch.settle() for batch in unfinished)
    if unfinished:
        outcome.notes.append(f"recovered from an interrupted run, and put back {counted(back, 'file')}")
    return bool(unfinished)


class Retired:
    """The committed batches of a folder that still have their sources, oldest first."""

    def __init__(self, space: Workspace, options: Options) -> None:
        self._space, self._storage, self._options = space, space.storage, options
        found = [(batch, batch.manifest()) for batch in space.batches("kept")]
        self.manifests = dict(sorted(found, key=lambda pair: pair[1].created))

    def due(self, batch: Batch) -> bool:
        made = self.manifests[batch]
        return made.run != self._options.run and made.created + self._options.retention <= time.time()

    def resized(self, batch: Batch) -> bool:
        """Look for a change without reading any file."""
        sizes = {source.name: source.size for source in self.manifests[batch].sources}
        return any(sizes.get(entry.name) != entry.size for entry in self._storage.entries(batch.old))

    def tend(self, outcome: Outcome) -> bool:
        """Purge what is due and undo merges whose sources grew. Return whether any was undone."""
        undone = False
        for batch in list(self.manifests):
            if batch not in self.manifests or not (self.due(batch) or self.resized(batch)):
                continue
            files, grown = self._inspect(batch)
            if grown:
                self._undo(batch)
                undone = True
                outcome.notes.append(f"{grown[0]} grew after it was merged, so that merge was undone")
            elif self.due(batch) and not self._holds_kept_part(batch):
                self._check_part(batch)
                batch.become("purge").purge()
                del self.manifests[batch]
                outcome.purged += files
        return undone

    def _holds_kept_part(self, batch: Batch) -> bool:
        kept = {other.id for other in self.manifests}
        return any(batch_of(source.name) in kept for source in self.manifests[batch].sources)

    def _holder(self, part: Stored) -> Batch | None:
        """Find the later batch that has retired a merged file in its turn."""
        return next((batch for batch, made in self.manifests.items() if part in made.sources), None)

    def _refusal(self, batch: Batch, path: str, cause: str) -> StreamkitError:
        fix = f"compare them (see --verify), save what you need from {batch.old}, then delete {batch.path}"
        return StreamkitError(f"{cause}, so the merge's retired files are kept", where=path, fix=fix)

    def _inspect(self, batch: Batch) -> tuple[int, list[str]]:
        """Read the retired files. Return their number and the names of those that were appended to."""
        expected = {source.name: source for source in self.manifests[batch].sources}
        entries, grown = self._storage.entries(batch.old), []
        for entry, chunks in reading.fetch(self._storage, batch.old, entries):
            path, source = f"{batch.old}/{entry.name}", expected.get(entry.name)
            if reading.measure(entry.name, self._storage.read(path) if chunks is None else chunks) != source:
                if not source or reading.measure(entry.name, _head(self._storage.read(path), source.size)) != source:
                    raise self._refusal(batch, path, "this file was rewritten after it was merged")
                grown.append(entry.name)
        return len(entries), grown

    def _check_part(self, batch: Batch) -> None:
        part = self.manifests[batch].part
        holder = self._holder(part)
        path = f"{holder.old if holder else self._space.folder}/{part.name}"
        if not self._storage.stat(path):
            raise self._refusal(batch, path, "this merged file is missing")
        if reading.measure(part.name, self._storage.read(path)) != part:
            raise self._refusal(batch, path, "this merged file has changed since it was validated")

    def _undo(self, batch: Batch) -> None:
        """Swap a merged file back for its sources, which were inspected. Only that can mend a record cut in two."""
        made = self.manifests[batch]
        if len(self._storage.entries(batch.old)) != len(made.sources):
            raise self._refusal(batch, batch.old, "a file grew after it was merged, and others here were deleted")
        self._check_part(batch)
        if holder := self._holder(made.part):
            self._inspect(holder)
            self._undo(holder)
        reopened = batch.become("work")
        reopened.withdraw(made.part.name)
        del self.manifests[batch]
        reopened.settle()


def chores(space: Workspace, options: Options) -> list[str]:
    """Say what there is to do, without changing anything."""
    try:
        if space.batches("work", "purge"):
            return ["recover from an interrupted run"]
        retired, found = Retired(space, options), []
        for batch, made in retired.manifests.items():
            if retired.resized(batch):
                found.append(f"look into retired files that changed after they were merged into {made.part.name}")
            elif retired.due(batch):
                found.append(f"purge {counted(len(made.sources), 'retired file')}")
        return found
    except FileNotFoundError:
        return ["wait for another run"]
