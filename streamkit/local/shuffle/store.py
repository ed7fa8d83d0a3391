"""Keeps sorted runs: in memory while the budget lasts, then in one spill file, so open files never run out."""

import os
import threading
import weakref
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamkit.local import memory
from streamkit.local.columns import Ints, Mask, Slices, concatenate, running_total, view
from streamkit.local.records import Records

ROW_WEIGHT = 48  # what sorting a record takes besides its bytes; sizes in the shuffle are weights
BLOCK = 8 << 10  # the merge knows the first key of each block of this weight


class Blob:
    """Bytes in memory, or at an offset of the spill file."""

    def __init__(self, held: memoryview | None, descriptor: int = -1, offset: int = 0) -> None:
        self._held, self._descriptor, self._offset = held, descriptor, offset

    def read(self, start: int, end: int) -> bytes | memoryview:
        if self._held is not None:
            return self._held[start:end]
        return os.pread(self._descriptor, end - start, self._offset + start)


class Store:
    def __init__(self, budget: int, path: Path) -> None:
        self._free, self._lock = budget, threading.RLock()
        self._file = path.open("w+b", buffering=0)
        self.spilled = 0

    def close(self) -> None:
        self._file.close()

    def _release(self, size: int) -> None:
        with self._lock:
            self._free += size

    def put(self, array: NDArray[Any]) -> Blob:
        memory.expect_more(array)
        data = array.reshape(-1).view(np.uint8).data
        with self._lock:
            if len(data) <= self._free:
                self._free -= len(data)
                blob = Blob(data)
                weakref.finalize(blob, self._release, len(data)).atexit = False
                return blob
            offset, self.spilled = self.spilled, self.spilled + len(data)
        done = 0
        while done < len(data):
            done += os.pwrite(self._file.fileno(), data[done:], offset + done)
        return Blob(None, self._file.fileno(), offset)


class Run:
    """Records in order of partition and key. Its fences give each block's first row, first byte and first key."""

    def __init__(
        self, store: Store, records: Records, partitions: Ints, firsts: Mask | None = None, block: int = BLOCK
    ) -> None:
        """`partitions` holds each partition's first row, and the end. Outside `firsts`, a key equals the one before."""
        weights = records.offsets + np.arange(0, ROW_WEIGHT * records.size + 1, ROW_WEIGHT)
        fenced = np.zeros(records.size + 1, np.bool_)
        fenced[partitions] = True
        # With long keys, longer blocks keep the fences a small part of the whole.
        block = max(block, min(16 * int(records.key_lengths.mean()), 64 * block))
        fenced[np.searchsorted(weights, np.arange(0, weights[-1], block))] = True
        rows = np.flatnonzero(fenced)
        starts = records.offsets[rows[:-1]]
        heads = Slices(records.data, starts, starts + records.key_lengths[rows[:-1]]).take()
        index = np.empty((records.size, 2), np.int32)
        index[:, 0], index[:, 1] = np.diff(records.offsets), records.key_lengths
        if firsts is not None:
            index[:, 1] ^= firsts.view(np.int8) - np.int8(1)  # a repeated key's length is stored inverted
        self.kinds = records.kinds
        self.copies: Ints | None = None  # for each partition, the further records that its rows stand for
        self.block = int(np.diff(weights[rows]).max())
        self.data, self.index, self.heads = store.put(records.data), store.put(index), store.put(heads.data)
        self.fences = store.put(np.stack([rows, records.offsets[rows], heads.offsets], 1, dtype=np.int32))
        self._bounds = np.stack([np.searchsorted(rows, partitions), partitions, records.offsets[partitions]], 1)

    def segment(self, partition: int) -> "Segment | None":
        (block, row, byte), (end_block, end_row, end_byte) = self._bounds[partition : partition + 2].tolist()
        return Segment(self, row, end_row, byte, end_byte, block, end_block) if end_row > row else None


class Segment(NamedTuple):
    """A stretch of one run, within one partition."""

    run: Run
    row: int
    end_row: int
    byte: int
    end_byte: int
    block: int = 0
    end_block: int = 0

    @property
    def weight(self) -> int:
        return self.end_byte - self.byte + ROW_WEIGHT * (self.end_row - self.row)

    def fences(self) -> tuple[NDArray[np.int32], bytes | memoryview]:
        """Return (row, byte, key offset) at each block's start and at the end, and the blocks' first keys."""
        table = np.frombuffer(self.run.fences.read(12 * self.block, 12 * self.end_block + 12), np.int32).reshape(-1, 3)
        return table, self.run.heads.read(int(table[0, 2]), int(table[-1, 2]))


def load(segments: list[Segment]) -> tuple[Records, Mask]:
    """Read segments into one batch, in the order given. Mark the keys not known to equal the one before."""
    data = concatenate([part.run.data.read(part.byte, part.end_byte) for part in segments])
    index = b"".join([part.run.index.read(8 * part.row, 8 * part.end_row) for part in segments])
    lengths = np.frombuffer(index, np.int32).reshape(-1, 2)
    key_lengths = lengths[:, 1].astype(np.int64)
    firsts = key_lengths >= 0
    firsts[list(accumulate((part.end_row - part.row for part in segments[:-1]), initial=0))] = True
    key_lengths ^= key_lengths >> 63
    return Records(view(data), running_total(lengths[:, 0]), key_lengths, segments[0].run.kinds), firsts
