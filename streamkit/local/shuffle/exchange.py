"""One step's shuffle: map tasks put their records in, and each reducer takes its partition out in order."""

import threading
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from streamkit.local import memory
from streamkit.local.columns import Ints, Mask, Slices, changes, running_total
from streamkit.local.options import Options
from streamkit.local.records import Records
from streamkit.local.shuffle import copies, merge, ordering, unsorted
from streamkit.local.shuffle.comparators import Comparator
from streamkit.local.shuffle.merge import Chain, Sorted
from streamkit.local.shuffle.partitioners import Hasher
from streamkit.local.shuffle.store import Run, Store, load

RUN_BYTES, MAX_RUN_ROWS = 8 << 20, 1 << 20
SMALL, POOL = 64 << 10, 64  # outputs below that many bytes are pooled, for this many tasks
WORKING_SET = 96 << 20  # what one worker needs at most, to sort a batch or to merge a thousand runs
DEFAULT_MEMORY = 1 << 30

Combine = Callable[[Iterator[Sorted]], Iterable[Records]]


class Shuffle:
    """Runs are cut by size alone and merged in a fixed order, so neither workers nor memory change the result."""

    def __init__(self, sort: Comparator, hasher: Hasher, partitions: int, options: Options, spill: Path) -> None:
        self._sort, self._hash, self._partitions, self._options = sort, hasher, partitions, options
        self._equal_means_identical = sort is ordering.sort_bytes
        self._memory = options.memory or max(DEFAULT_MEMORY, 2 * options.workers * WORKING_SET)
        self.workers = min(options.workers, max(2, self._memory // WORKING_SET))  # as many as there is room for
        self.store = Store(max(0, self._memory - self.workers * WORKING_SET), spill)
        self._runs: dict[int, list[Run]] = {}
        self._combined: dict[int, dict[int, Chain]] = {}
        self._disordered = False
        self._pools: dict[int, dict[int, list[Records]]] = {}
        self._lock = threading.Lock()

    def put(self, task: int, batches: Iterable[Records], combine: Combine | None = None) -> None:
        combine = combine if self._options.combiner_passes else None
        runs, small = list[Run](), []
        for number, batch in enumerate(_gathered(batches)):
            if not combine and not number and len(batch.data) < SMALL:
                small.append(batch)
            else:
                runs += self._sorted_runs(batch)
        if not combine:
            self._runs[task] = runs
            with self._lock:
                pool = self._pools.setdefault(task // POOL, {})
                pool[task] = small
                full = len(pool) == POOL
            if full:
                self._sort_pool(task // POOL)
            return
        self._combined[task] = {}
        for partition in range(self._partitions):
            chains = _chains(runs, partition)
            for _ in range(self._options.combiner_passes):
                if chains:
                    chains = self._kept(combine(self._read(chains)))
            if chains:
                self._combined[task][partition] = chains[0]

    def _sort_pool(self, number: int) -> None:
        """Sort the small outputs of neighbouring tasks as one, since each run has a cost of its own."""
        pool = self._pools.pop(number)
        if batches := [batch for task in sorted(pool) for batch in pool[task]]:
            self._runs[min(pool)] += self._sorted_runs(Records.concatenated(batches))

    def close_input(self) -> None:
        """Call this once every map task has put its records in."""
        for number in list(self._pools):
            self._sort_pool(number)
        if self.store.spilled:
            memory.give_back()

    def _kept(self, batches: Iterable[Records]) -> list[Chain]:
        """Store a combiner's output as it comes: Hadoop neither sorts nor partitions it again."""
        chain = []
        for batch, stand_ins in unsorted.highest_so_far((batch for batch in batches if batch.size), self._sort):
            self._disordered = self._disordered or stand_ins is not None
            chain.append(merge.kept(self.store, batch))
        return [chain] if chain else []

    def _sorted_runs(self, batch: Records) -> Iterator[Run]:
        pieces = -(-batch.size // MAX_RUN_ROWS)
        for piece in range(pieces):
            records = batch.cut(batch.size * piece // pieces, batch.size * (piece + 1) // pieces)
            if not (run := self._run_of_copies(records)):
                rows, bounds, firsts = self._arranged(records)
                run = Run(self.store, records.take(rows), bounds, firsts)
            yield run

    def _run_of_copies(self, records: Records) -> Run | None:
        """Where a key's records are all the same, their order cannot matter."""
        if not (self._equal_means_identical and (found := copies.counted(records))):
            return None
        different, counts = found
        rows, bounds, firsts = self._arranged(different)
        if firsts is None or not firsts.all():
            return None
        places = running_total(counts := counts.take(rows))
        firsts = np.zeros(records.size, np.bool_)
        firsts[places[:-1]] = True
        return Run(self.store, different.take(np.repeat(rows, counts)), places.take(bounds), firsts)

    def _arranged(self, records: Records) -> tuple[Ints, Ints, Mask | None]:
        """Return the rows by partition and key, each partition's first place, and the places of new keys if known."""
        keys = records.keys
        order = self._sort(keys)
        rows = ordering.scrambled(order, self._options.seed)
        firsts = order.firsts if self._equal_means_identical else None
        if self._partitions == 1:
            return rows, np.array([0, records.size]), firsts
        if firsts is not None:  # hash each key once
            starts = np.flatnonzero(firsts)
            parts = np.repeat(self._part(keys.take(rows[starts]).slices), np.diff(starts, append=len(rows)))
        else:
            parts = self._part(keys)[rows]
        moved = np.argsort(parts, kind="stable")
        bounds = running_total(np.bincount(parts, minlength=self._partitions))
        return rows[moved], bounds, None if firsts is None else firsts[moved]

    def _part(self, keys: Slices) -> NDArray[np.unsignedinteger]:
        parts = (self._hash(keys) & np.uint32(0x7FFFFFFF)) % np.uint32(self._partitions)
        return parts.astype(np.min_scalar_type(self._partitions - 1))  # NumPy sorts narrow integers by radix

    def _chains(self, partition: int) -> list[Chain]:
        tasks = sorted({*self._runs, *self._combined}, reverse=True)
        if self._options.seed:
            tasks = np.random.default_rng(self._options.seed).permutation(tasks).tolist()
        if self._combined:
            return [self._combined[task][partition] for task in tasks if partition in self._combined[task]]
        return [chain for task in tasks for chain in _chains(self._runs[task], partition)]

    def size(self, partition: int) -> int:
        """The number of records in a partition."""
        return sum(segment.end_row - segment.row for chain in self._chains(partition) for segment in chain)

    def take(self, partition: int) -> Iterator[Sorted]:
        """Yield a partition in order, marking each record whose key's bytes differ from those before it."""
        return self._read(self._chains(partition))

    def _wrapped(self, chain: Chain) -> Chain:
        batches = unsorted.highest_so_far((load([segment])[0] for segment in chain), self._sort)
        return [merge.kept(self.store, unsorted.wrapped(*batch)) for batch in batches]

    def _read(self, chains: list[Chain]) -> Iterator[Sorted]:
        if disordered := self._disordered:
            chains = list(map(self._wrapped, chains))
        limit = max(merge.CHUNK, self._memory // (16 * self.workers))
        last = None
        for batch, firsts in merge.merge(merge.narrowed(chains, self._sort, self.store, limit), self._sort):
            if disordered:
                batch = unsorted.unwrapped(batch)
            if disordered or not self._equal_means_identical:
                firsts = changes(batch.keys.take())
            firsts[0] = batch.key(0) != last
            last = batch.key(batch.size - 1)
            yield batch, firsts


def _gathered(batches: Iterable[Records]) -> Iterator[Records]:
    """Join batches until they fill a run."""
    held, size, rows = [], 0, 0
    for batch in filter(attrgetter("size"), batches):
        held.append(batch)
        size, rows = size + len(batch.data), rows + batch.size
        if size >= RUN_BYTES or 2 * rows >= MAX_RUN_ROWS:
            yield Records.concatenated(held)
            held, size, rows = [], 0, 0
    if held:
        yield Records.concatenated(held)


def _chains(runs: list[Run], partition: int) -> list[Chain]:
    return [[segment] for run in reversed(runs) if (segment := run.segment(partition))]
