"""Reads many files in order, and measures what passes."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from streamkit.concat import records
from streamkit.concat.batch import each
from streamkit.concat.manifest import Stored
from streamkit.storage import Entry, Storage

SMALL = 1 << 20  # a file up to this size is fetched whole, ahead of its turn


class Meter:
    """The size and digest of a stream."""

    def __init__(self) -> None:
        self.size, self._hash = 0, hashlib.sha256()

    def over(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.size += len(chunk)
            self._hash.update(chunk)
            yield chunk

    def stored(self, name: str = "") -> Stored:
        return Stored(name, self.size, self._hash.hexdigest())


def measure(name: str, chunks: Iterable[bytes]) -> Stored:
    meter = Meter()
    for _ in meter.over(chunks):
        pass
    return meter.stored(name)


def fetch(storage: Storage, folder: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Iterable[bytes] | None]]:
    """Yield each file with its chunks, or with None if it is seen to have gone or to differ from its listed size.

    HDFS does not list what was written to a file that is still open.
    """

    def get(entry: Entry) -> tuple[Entry, Iterable[bytes] | None]:
        chunks = storage.read(f"{folder}/{entry.name}")
        if entry.size > SMALL:
            return entry, chunks
        whole, size = [], 0
        try:
            for chunk in chunks:
                whole.append(chunk)
                if (size := size + len(chunk)) > entry.size:
                    break
        except FileNotFoundError:
            return entry, None
        return entry, whole if size == entry.size else None

    return each(storage, get, entries)


def source_text(storage: Storage, folder: str, entries: Sequence[Entry]) -> Iterator[bytes]:
    for entry, chunks in fetch(storage, folder, entries):
        if entry.size:
            path = f"{folder}/{entry.name}"
            yield from records.source_blocks(path, chunks or storage.read(path))


class ReadBack:
    """A merged file, to be read once from `path`. Its `name` says whether it is compressed."""

    def __init__(self, storage: Storage, path: str, name: str) -> None:
        self.raw = self.text = Meter()
        chunks = self.raw.over(storage.read(path))
        if name.endswith(".gz"):
            self.text = Meter()
            chunks = self.text.over(records.decompressed(name, chunks))
        self.blocks = records.blocks(name, chunks)
