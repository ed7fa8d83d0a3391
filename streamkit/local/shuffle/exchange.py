"""One step's shuffle: map tasks put their records in, and each reducer takes its partition out in order."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np

from streamkit.local import memory
from streamkit.local.columns import changes
from streamkit.local.options import Options
from streamkit.local.records import Records, total_bytes
from streamkit.local.shuffle import coding, copies, merge, unsorted, whole
from streamkit.local.shuffle.arena import Arena, Name
from streamkit.local.shuffle.comparators import Comparator
from streamkit.local.shuffle.merge import Chain, Sorted
from streamkit.local.shuffle.partitioners import Hasher
from streamkit.local.shuffle.runs import Sorter, gathered, pieces
from streamkit.local.shuffle.store import Run, Store, load

SMALL, POOL = 64 << 10, 64  # outputs below that many bytes are pooled, for this many tasks
LAST = 1 << 30  # a pool counts as this part of its first task's output
WORKING_SET = 96 << 20  # what one worker needs at most, to sort a batch or to merge a thousand runs
DEFAULT_MEMORY = 1 << 30
MIN_HELD = 1 << 20  # bytes in the first output, below which no arena is made

Combine = Callable[[Iterator[Sorted]], Iterable[Records]]


class Shuffle:
    """Records wait in an arena, to be sorted whole, for as long as they fit and suit that. Else they become runs.

    Runs are cut by size alone and equal keys follow their order, so neither workers nor memory change the result.
    """

    def __init__(self, sort: Comparator, hasher: Hasher, partitions: int, options: Options, spill: Path) -> None:
        self._sort, self._partitions, self._options = sort, partitions, options
        self._memory = options.memory or max(DEFAULT_MEMORY, 2 * options.workers * WORKING_SET)
        self.workers = min(options.workers, max(2, self._memory // WORKING_SET))  # as many as there is room for
        self._budget = max(0, self._memory - self.workers * WORKING_SET)
        self.store = Store(self._budget, spill)
        self._sorter = Sorter(sort, hasher, partitions, options.seed, self.store)
        self._holding = self._sorter.by_bytes and not options.seed and memory.may_reserve()
        self._arena: Arena | None = None
        self._whole: whole.Whole | None = None
        self._runs: dict[int, dict[int, list[Run]]] = {}  # by task, and by part of its output
        self._combined: dict[int, dict[int, Chain]] = {}
        self._disordered = False
        self._pools: dict[int, dict[int, list[Records]]] = {}
        self._lock = threading.Lock()

    def put(self, task: int, batches: Iterable[Records], combine: Combine | None = None) -> None:
        if combine and self._options.combiner_passes:
            return self._put_combined(task, batches, combine)
        small = []
        for number, group in enumerate(gathered(batches)):
            if not number and total_bytes(group) < SMALL:
                small = group
            else:
                self._add((task, number), group)
        with self._lock:
            pool = self._pools.setdefault(task // POOL, {})
            pool[task] = small
            full = len(pool) == POOL
        if full:
            self._add_pool(task // POOL)

    def _put_combined(self, task: int, batches: Iterable[Records], combine: Combine) -> None:
        runs = [run for group in gathered(batches) for run in self._sorter.runs(_joined(group))]
        self._combined[task] = {}
        for partition in range(self._partitions):
            chains = _chains(runs, partition)
            for _ in range(self._options.combiner_passes):
                if chains:
                    chains = self._kept(combine(self._read(chains)))
            if chains:
                self._combined[task][partition] = chains[0]

    def _add_pool(self, number: int) -> None:
        """Add the small outputs of neighbouring tasks as one, since each run has a cost of its own."""
        pool = self._pools.pop(number)
        if group := [batch for task in sorted(pool) for batch in pool[task]]:
            self._add((min(pool), LAST), group)

    def _add(self, name: Name, group: list[Records]) -> None:
        if self._holding and self._held(name, group):
            group.clear()
        else:
            self._holding = False
            self._make_runs(name, _joined(group))
            self._drain()

    def _held(self, name: Name, group: list[Records]) -> bool:
        with self._lock, suppress(coding.Unsuited, OSError):  # the kernel refuses more than the machine has
            if not self._arena and total_bytes(group) >= MIN_HELD:
                arena = Arena(self._budget * 2 // 3, group[0].kinds)
                if arena.add(name, group):
                    coding.stem_end(arena.records)
                    self._arena = arena
                    return True
        return bool(self._arena and self._arena.add(name, group))

    def _drain(self) -> None:
        for name, records in self._arena.drained() if self._arena else ():
            self._make_runs(name, records)

    def _make_runs(self, name: Name, records: Records) -> None:
        task, part = name
        self._runs.setdefault(task, {})[part] = self._sorter.runs(records)

    def close_input(self) -> None:
        """Call this once every map task has put its records in."""
        for number in list(self._pools):
            self._add_pool(number)
        if (arena := self._arena) and self._holding:
            runs = [run for _, rows in sorted(arena.held.items()) for run in pieces(rows)]
            with suppress(coding.Unsuited):
                self._whole = whole.Whole(arena.records, runs[::-1], self._sorter.part, self._partitions, self.workers)
                return
        if arena:
            with ThreadPoolExecutor(self.workers) as pool:
                list(pool.map(lambda _: self._drain(), range(self.workers)))
            self._arena = None
        if self.store.spilled:
            memory.give_back()

    def _kept(self, batches: Iterable[Records]) -> list[Chain]:
        """Store a combiner's output as it comes: Hadoop neither sorts nor partitions it again."""
        chain = []
        for batch, stand_ins in unsorted.highest_so_far((batch for batch in batches if batch.size), self._sort):
            self._disordered = self._disordered or stand_ins is not None
            chain.append(merge.kept(self.store, batch))
        return [chain] if chain else []

    def _chains(self, partition: int) -> list[Chain]:
        tasks = sorted({*self._runs, *self._combined}, reverse=True)
        if self._options.seed:
            tasks = np.random.default_rng(self._options.seed).permutation(tasks).tolist()
        if self._combined:
            return [self._combined[task][partition] for task in tasks if partition in self._combined[task]]
        parts = (runs for task in tasks for _, runs in sorted(self._runs[task].items(), reverse=True))
        return [chain for runs in parts for chain in _chains(runs, partition)]

    def size(self, partition: int) -> int:
        """The number of records in a partition."""
        if self._whole:
            return self._whole.size(partition)
        segments = [segment for chain in self._chains(partition) for segment in chain]
        more = [int(run.copies[partition]) for run, *_ in segments if run.copies is not None]
        return sum(segment.end_row - segment.row for segment in segments) + sum(more)

    def take(self, partition: int) -> Iterator[Sorted]:
        """Yield a partition in order, marking each record whose key's bytes differ from those before it."""
        if self._whole:
            return _continued(self._whole.take(partition))
        return self._read(self._chains(partition))

    def _wrapped(self, chain: Chain) -> Chain:
        batches = unsorted.highest_so_far((load([segment])[0] for segment in chain), self._sort)
        return [merge.kept(self.store, unsorted.wrapped(*batch)) for batch in batches]

    def _read(self, chains: list[Chain]) -> Iterator[Sorted]:
        has_copies = any(chain[0].run.copies is not None for chain in chains)
        if disordered := self._disordered:
            chains = list(map(self._wrapped, chains))
        limit = max(merge.CHUNK, self._memory // (16 * self.workers))
        batches = merge.merge(merge.narrowed(chains, self._sort, self.store, limit), self._sort)
        if disordered:
            batches = ((unsorted.unwrapped(batch), firsts) for batch, firsts in batches)
        if disordered or not self._sorter.by_bytes:
            batches = ((batch, changes(batch.keys.take())) for batch, _ in batches)
        yield from _continued(copies.unpacked(batches) if has_copies else batches)


def _continued(batches: Iterable[Sorted]) -> Iterator[Sorted]:
    """A batch's first key is new only if the batch before did not end with it."""
    last = None
    for batch, firsts in batches:
        firsts[0] = batch.key(0) != last
        last = batch.key(batch.size - 1)
        yield batch, firsts


def _chains(runs: list[Run], partition: int) -> list[Chain]:
    return [[segment] for run in reversed(runs) if (segment := run.segment(partition))]


def _joined(group: list[Records]) -> Records:
    """Empty the list too, since its maker holds on to it."""
    records = Records.concatenated(group)
    group.clear()
    return records
