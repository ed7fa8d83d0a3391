"""Turns a map task's output into sorted runs."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamkit.local.columns import Ints, Mask, Slices, running_total
from streamkit.local.records import Records
from streamkit.local.shuffle import copies, ordering
from streamkit.local.shuffle.comparators import Comparator
from streamkit.local.shuffle.partitioners import Hasher
from streamkit.local.shuffle.store import Run, Store

RUN_BYTES, MAX_RUN_ROWS = 8 << 20, 1 << 20


def gathered(batches: Iterable[Records]) -> Iterator[list[Records]]:
    """Collect batches until they fill a run."""
    held, size, rows = [], 0, 0
    for batch in filter(attrgetter("size"), batches):
        held.append(batch)
        size, rows = size + len(batch.data), rows + batch.size
        if size >= RUN_BYTES or 2 * rows >= MAX_RUN_ROWS:
            yield held
            held, size, rows = [], 0, 0
    if held:
        yield held


def pieces(rows: range) -> list[range]:
    """Cut what was gathered into runs that have not too many rows."""
    count = -(-len(rows) // MAX_RUN_ROWS)
    return [rows[len(rows) * piece // count : len(rows) * (piece + 1) // count] for piece in range(count)]


class Sorter(NamedTuple):
    sort: Comparator
    hasher: Hasher
    partitions: int
    seed: int
    store: Store

    @property
    def by_bytes(self) -> bool:
        """If so, keys that the comparator finds equal are identical."""
        return self.sort is ordering.sort_bytes

    def part(self, keys: Slices) -> NDArray[np.unsignedinteger]:
        parts = (self.hasher(keys) & np.uint32(0x7FFFFFFF)) % np.uint32(self.partitions)
        return parts.astype(np.min_scalar_type(self.partitions - 1))  # NumPy sorts narrow integers by radix

    def runs(self, records: Records) -> list[Run]:
        return [self._run(records.cut(piece.start, piece.stop)) for piece in pieces(range(records.size))]

    def _run(self, records: Records) -> Run:
        if run := self._run_of_copies(records):
            return run
        rows, bounds, firsts = self._arranged(records)
        return Run(self.store, records.take(rows), bounds, firsts)

    def _run_of_copies(self, records: Records) -> Run | None:
        """Where a key's records are all the same, their order cannot matter."""
        if not (self.by_bytes and (found := copies.counted(records))):
            return None
        different, counts = found
        rows, bounds, firsts = self._arranged(different)
        if firsts is None or not firsts.all():
            return None
        counts = counts.take(rows)
        run = Run(self.store, copies.packed(different.take(rows), counts), bounds)
        run.copies = np.diff(running_total(counts - 1).take(bounds))
        return run

    def _arranged(self, records: Records) -> tuple[Ints, Ints, Mask | None]:
        """Return the rows by partition and key, each partition's first place, and the places of new keys if known."""
        keys = records.keys
        order = self.sort(keys)
        rows = ordering.scrambled(order, self.seed)
        firsts = order.firsts if self.by_bytes else None
        if self.partitions == 1:
            return rows, np.array([0, records.size]), firsts
        if firsts is not None and 2 * np.count_nonzero(firsts) < len(rows):  # hash each key once
            starts = np.flatnonzero(firsts)
            parts = np.repeat(self.part(keys.take(rows[starts]).slices), np.diff(starts, append=len(rows)))
        else:
            parts = self.part(keys)[rows]
        moved = np.argsort(parts, kind="stable")
        bounds = running_total(np.bincount(parts, minlength=self.partitions))
        return rows[moved], bounds, None if firsts is None else firsts[moved]
