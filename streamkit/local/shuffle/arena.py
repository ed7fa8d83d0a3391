"""One stretch of memory that holds a step's records as they come, so that a single take can gather any of them."""

import mmap
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streamkit.local import memory
from streamkit.local.records import Kinds, Records, total_bytes

MIN_WIDTH = 32  # narrower records cost less to move than to look up
ROW_BYTES = 32  # what sorting them all takes for each record, besides its bytes
MAX_KEY = np.iinfo(np.uint16).max

Name = tuple[int, int]  # a map task's number, and that of a part of its output


class Arena:
    def __init__(self, budget: int, kinds: Kinds) -> None:
        most = budget // (MIN_WIDTH + ROW_BYTES) + 1
        self._spaces = [memory.reserve(size) for size in (budget + 1, 8 * most, 2 * most)]
        self._data = np.frombuffer(self._spaces[0], np.uint8)
        self._offsets = np.frombuffer(self._spaces[1], np.int64)
        self._key_lengths = np.frombuffer(self._spaces[2], np.uint16)
        self._budget, self._kinds, self._lock = budget, kinds, threading.Lock()
        self._bytes = self._rows = 0
        self.held: dict[Name, range] = {}  # rows

    def add(self, name: Name, batches: Sequence[Records]) -> bool:
        """Copy the batches in, unless they do not fit or are too narrow to gain by it."""
        if max(batch.key_lengths.max() for batch in batches) > MAX_KEY:
            return False
        with self._lock:
            byte, row = self._bytes, self._rows
            size, count = byte + total_bytes(batches), row + sum(batch.size for batch in batches)
            if not MIN_WIDTH * count <= size <= self._budget - ROW_BYTES * count:
                return False
            self._bytes, self._rows = size, count
        added = range(row, count)
        for data, offsets, key_lengths, _ in batches:
            self._data[byte : byte + len(data)] = data
            np.add(offsets, byte, out=self._offsets[row : row + len(offsets)])
            self._key_lengths[row : row + len(key_lengths)] = key_lengths
            byte, row = byte + len(data), row + len(key_lengths)
        self.held[name] = added
        return True

    @property
    def records(self) -> Records:
        """All that was added. To save memory, the keys' lengths are narrower than usual."""
        lengths: NDArray[Any] = self._key_lengths[: self._rows]
        return Records(self._data[: self._bytes], self._offsets[: len(lengths) + 1], lengths, self._kinds)

    def drained(self) -> Iterator[tuple[Name, Records]]:
        """Yield what is held, each part to one thread. Its memory is given back when the next is asked for."""
        with suppress(KeyError):
            while True:
                name, rows = self.held.popitem()
                part = self.records.cut(rows.start, rows.stop)
                yield name, part._replace(key_lengths=part.key_lengths.astype(np.int64))
                self._forget(rows.start, rows.stop)

    def _forget(self, low: int, high: int) -> None:
        spans = (self._offsets[[low, high]].tolist(), (8 * low + 8, 8 * high), (2 * low, 2 * high))
        for space, (start, end) in zip(self._spaces, spans):
            start, end = start + -start % mmap.PAGESIZE, end - end % mmap.PAGESIZE  # neighbours share the outer pages
            if start < end:
                space.madvise(mmap.MADV_DONTNEED, start, end - start)
