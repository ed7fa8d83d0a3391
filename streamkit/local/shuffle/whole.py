"""Sorts an arena by bytes with no merge, so each record moves just once. The order is the one that a merge gives.

A record's word holds its partition, its key's code, its run and its place in the run. One sort of the words leaves
only the keys with equal codes to be settled, which is done as they are read.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from streamkit.local import memory
from streamkit.local.columns import Ints, Slices, load_arrow
from streamkit.local.records import Records
from streamkit.local.shuffle import ordering
from streamkit.local.shuffle.digits import Scale, Spread, planes_of
from streamkit.local.shuffle.merge import Sorted
from streamkit.local.shuffle.ordering import WORD_BITS, Order, bits_for, firsts_of
from streamkit.local.shuffle.store import ROW_WEIGHT

STRIDE = 24 << 20  # weight of the records to settle at once, and about the most that may be tied
BATCH = 3 << 20  # and of those to gather at once
SAMPLE = 1 << 14
USUAL_BITS = 38  # what a word has left for the code, with some millions of records
TIED = 0.4  # with more than this part of the records to settle, a merge is quicker

Part = Callable[[Slices], NDArray[np.unsignedinteger]]


def promising(records: Records, sample_size: int = SAMPLE) -> bool:
    """Whether a sample shows that codes would leave little to settle."""
    sample = _sample(records, sample_size)
    planes = planes_of(sample, int(sample.lengths.max()))
    scale = Scale.of(Spread.of(sample, planes), USUAL_BITS)
    pairs = sample.size - np.count_nonzero(firsts_of(np.sort(scale.codes(planes))))
    return scale.exact or bool(pairs <= 2 + TIED / 2 * sample.size**2 / records.size)


def _keys(records: Records, rows: slice) -> Slices:
    return Slices(records.data, starts := records.offsets[:-1][rows], starts + records.key_lengths[rows])


def _sample(records: Records, size: int) -> Slices:
    return _keys(records, slice(None, None, records.size // size + 1))


class Whole:
    """`runs` are ranges of rows that cover `records`. Equal keys keep the order of their runs."""

    def __init__(self, records: Records, runs: Sequence[range], part: Part, partitions: int, workers: int) -> None:
        self._records, self._starts = records, np.array([run.start for run in runs])
        self._place_bits = bits_for(max(map(len, runs)))
        self._low_bits = self._place_bits + bits_for(len(runs))
        self._words = np.frombuffer(memory.reserve(8 * records.size), np.int64)
        code_bits = min(54, WORD_BITS - self._low_bits - (partitions - 1).bit_length())
        longest = int(records.key_lengths.max())

        def fill(scale: Scale, number: int, run: range) -> Spread:
            keys = _keys(records, slice(run.start, run.stop))
            codes = scale.codes(planes := planes_of(keys, longest))
            if partitions > 1:
                codes |= part(keys).astype(np.int64) << code_bits
            codes <<= self._low_bits
            first = 1 << WORD_BITS | number << self._place_bits
            np.bitwise_or(codes, np.arange(first, first + len(run)), out=self._words[run.start : run.stop])
            return Spread.of(keys, planes)

        sample = _sample(records, SAMPLE)
        used, needed = None, Scale.of(Spread.of(sample, planes_of(sample, longest)), code_bits)
        with ThreadPoolExecutor(workers) as pool:
            while used != needed:  # twice, if the sample missed something
                used = needed
                needed = Scale.of(Spread.over(pool.map(partial(fill, used), range(len(runs)), runs)), code_bits)
            sorting = pool.submit(self._words.view(np.float64).sort)
            load_arrow()  # while a core is free
            sorting.result()
        self._exact = needed.exact
        tops = (np.arange(partitions + 1) << code_bits + self._low_bits) + (1 << WORD_BITS)
        self._bounds: list[int] = np.searchsorted(self._words, tops).tolist()

    def _rows_in(self, weight: int) -> int:
        return weight // (len(self._records.data) // self._records.size + ROW_WEIGHT) + 1

    @property
    def crowded(self) -> bool:
        """Whether so many keys have one code that settling them would take too much memory."""
        return not (self._exact or firsts_of(self._words[:: self._rows_in(STRIDE)] >> self._low_bits).all())

    def size(self, partition: int) -> int:
        return self._bounds[partition + 1] - self._bounds[partition]

    def take(self, partition: int) -> Iterator[Sorted]:
        words = self._words[self._bounds[partition] : self._bounds[partition + 1]]
        free = self._place_bits if self._exact else self._low_bits  # words that differ only in these stay together
        cuts = np.searchsorted(words, words[:: self._rows_in(STRIDE)] >> free << free)
        for start, end in pairwise(dict.fromkeys([*cuts.tolist(), len(words)])):
            yield from self._gathered(self._settled(words[start:end]))

    def _settled(self, words: Ints) -> Order:
        runs = (words & (1 << self._low_bits) - 1) >> self._place_bits
        rows = self._starts.take(runs)
        rows += words & (1 << self._place_bits) - 1
        firsts = firsts_of(words >> self._low_bits)
        if not self._exact and len(tied := ordering.tied(firsts)):
            order = ordering.sort_bytes(self._records.take(rows.take(tied)).keys)
            moved = tied.take(order.rows)
            rows[tied], runs[tied], firsts[tied] = rows.take(moved), runs.take(moved), order.firsts
        if not firsts.all():
            rows = ordering.scrambled(Order(rows, firsts | firsts_of(runs)), 0)
        return Order(rows, firsts)

    def _gathered(self, order: Order) -> Iterator[Sorted]:
        records, done = self._records, 0
        while len(rows := order.rows[done : done + self._rows_in(BATCH)]):
            sizes = records.offsets[1:].take(rows) - records.offsets.take(rows)  # Arrow then finds them in the cache
            if sizes.sum() > 2 * BATCH:
                rows = rows[: np.searchsorted(np.cumsum(sizes), BATCH) + 1]
            batch = records.take(rows)
            yield batch._replace(key_lengths=batch.key_lengths.astype(np.int64)), order.firsts[done:][: len(rows)]
            done += len(rows)
