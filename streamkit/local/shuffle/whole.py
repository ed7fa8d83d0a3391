"""Sorts an arena by bytes with no merge, so each record moves just once. The order is the one that a merge gives.

A record's word holds its partition, its key's code, its run and its place in the run. One sort of the words leaves
only the keys with equal codes to be settled, which is done as they are read.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from streamkit.local import memory
from streamkit.local.columns import Ints, Slices, Strings, load_arrow
from streamkit.local.records import Records
from streamkit.local.shuffle import coding, ordering
from streamkit.local.shuffle.digits import MAX_BITS
from streamkit.local.shuffle.merge import Sorted
from streamkit.local.shuffle.ordering import WORD_BITS, Order, bits_for, firsts_of
from streamkit.local.shuffle.store import ROW_WEIGHT

STRIDE = 24 << 20  # weight of the records to settle at once, and about the most that may be tied
BATCH = 3 << 20  # and of those to gather at once

Part = Callable[[Slices], NDArray[np.unsignedinteger]]


class Whole:
    """`runs` are ranges of rows that cover `records`. Equal keys keep the order of their runs."""

    def __init__(self, records: Records, runs: Sequence[range], part: Part, partitions: int, workers: int) -> None:
        self._records, self._starts = records, np.array([run.start for run in runs])
        self._one_length = not np.ptp(records.key_lengths)
        self._place_bits = bits_for(max(map(len, runs)))
        self._low_bits = self._place_bits + bits_for(len(runs))
        self._words = np.frombuffer(memory.reserve(8 * records.size), np.int64)
        code_bits = min(MAX_BITS, WORD_BITS - self._low_bits - (partitions - 1).bit_length())

        def keep(number: int, keys: Slices, codes: Ints) -> None:
            if partitions > 1:
                codes |= part(keys).astype(np.int64) << code_bits
            codes <<= self._low_bits
            run, first = runs[number], 1 << WORD_BITS | number << self._place_bits
            np.bitwise_or(codes, np.arange(first, first + len(run)), out=self._words[run.start : run.stop])

        with ThreadPoolExecutor(workers) as pool:
            self._exact = coding.code(records, runs, code_bits, pool, keep)
            floats, half = self._words.view(np.float64), records.size // 2
            floats.partition(half)
            sorting = pool.map(np.ndarray.sort, (floats[:half], floats[half:]))
            self._width = _common_width(records.offsets, runs)
            if not self._width:
                load_arrow()  # while the sorts leave the GIL free
            list(sorting)
        if not (self._exact or firsts_of(self._words[:: self._rows_in(STRIDE)] >> self._low_bits).all()):
            raise coding.Unsuited  # settling so large a tie would take too much memory
        tops = (np.arange(partitions + 1) << code_bits + self._low_bits) + (1 << WORD_BITS)
        self._bounds: list[int] = np.searchsorted(self._words, tops).tolist()

    def _rows_in(self, weight: int) -> int:
        return weight // (len(self._records.data) // self._records.size + ROW_WEIGHT) + 1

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
        key_lengths, done = self._key_lengths(order), 0
        while len(rows := order.rows[done : done + self._rows_in(BATCH)]):
            data, offsets = self._lines(rows)
            span = slice(done, done := done + len(offsets) - 1)
            yield Records(data, offsets, key_lengths[span], self._records.kinds), order.firsts[span]

    def _lines(self, rows: Ints) -> Strings:
        """Copy these records, or the first of them if they are unusually large."""
        data, offsets, *_ = self._records
        if width := self._width:  # NumPy's loop is so short that its cache misses overlap, unlike Arrow's
            return Strings(data.reshape(-1, width).take(rows, 0).ravel(), offsets[: len(rows) + 1])
        sizes = offsets[1:].take(rows) - offsets.take(rows)  # Arrow then finds them in the cache
        if sizes.sum() > 2 * BATCH:
            rows = rows[: np.searchsorted(np.cumsum(sizes), BATCH) + 1]
        return Strings(data, offsets).take(rows)

    def _key_lengths(self, order: Order) -> Ints:
        """Each one that is looked up is a cache miss, so copy those that cannot differ from the one before."""
        starts = np.flatnonzero(order.firsts[: 1 if self._one_length else None])
        lengths = self._records.key_lengths.take(order.rows.take(starts)).astype(np.int64)
        return (
            lengths if len(starts) == len(order.rows) else np.repeat(lengths, np.diff(starts, append=len(order.rows)))
        )


def _common_width(offsets: Ints, runs: Sequence[range]) -> int:
    """Return the number of bytes that every record has, or 0."""
    width = int(offsets[1])
    return width * all((np.diff(offsets[run.start : run.stop + 1]) == width).all() for run in runs)
