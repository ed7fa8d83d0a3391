"""Counts more distinct things than fit in memory."""

from __future__ import annotations

import marshal
import tempfile
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO, Any

BUDGET = 200_000  # distinct items held at once
BUCKETS = 1024


class Tally:
    """Items past the budget go to a nameless temporary file, by their hash, to be counted a bucket at a time."""

    def __init__(self) -> None:
        self._held: Counter[Any] = Counter()
        self._file: IO[bytes] | None = None
        self._spills: list[array[int]] = []  # where each bucket starts, and where the last ends

    def add(self, items: Iterable[Any]) -> None:
        self._held.update(items)
        if len(self._held) > BUDGET:
            self._spill()

    def _spill(self) -> None:
        buckets: list[dict[Any, int]] = [{} for _ in range(BUCKETS)]
        for item, count in self._held.items():
            buckets[hash(item) % BUCKETS][item] = count
        self._held.clear()
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            offsets = array("q", [self._file.tell()])
            for bucket in buckets:
                offsets.append(offsets[-1] + self._file.write(marshal.dumps(bucket)))
        except OSError as error:
            error.filename = tempfile.gettempdir()
            raise
        self._spills.append(offsets)

    def _bucket(self, number: int) -> Counter[Any]:
        counts: Counter[Any] = Counter()
        if self._file:
            for offsets in self._spills:
                self._file.seek(offsets[number])
                counts.update(marshal.loads(self._file.read(offsets[number + 1] - offsets[number])))
        return counts

    def __enter__(self) -> Tally:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._file:
            self._file.close()


def aligned(*tallies: Tally) -> Iterator[list[Counter[Any]]]:
    """Yield all the counts, a share at a time. An item is in the same share of every tally."""
    if not any(tally._spills for tally in tallies):
        yield [tally._held for tally in tallies]
        return
    for tally in tallies:
        tally._spill()
    for number in range(BUCKETS):
        yield [tally._bucket(number) for tally in tallies]
