"""A batch of key-value records in one buffer, and how lines of text become one."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from streamkit.local.columns import Bytes, Ints, Mask, Slices, Strings, find_all, join, view

TAB, LF = 9, 10
MAX_ALIGNED = 4096  # bytes in a line

# Hadoop's classes for keys and values, by their simple names.
TEXT, LONG, NULL, BYTES, TYPED = "Text", "LongWritable", "NullWritable", "BytesWritable", "TypedBytesWritable"
Kinds = tuple[str, str]


class Records(NamedTuple):
    """Each record is `key TAB value LF`, so the usual line needs no copy. The lengths make any bytes safe."""

    data: Bytes
    offsets: Ints
    key_lengths: Ints
    kinds: Kinds = (TEXT, TEXT)

    @staticmethod
    def of(keys: Sequence[bytes], values: Sequence[bytes], kinds: Kinds = (TEXT, TEXT)) -> "Records":
        lines = Strings.of([b"%b\t%b\n" % pair for pair in zip(keys, values)])
        return Records(*lines, np.fromiter(map(len, keys), np.int64, len(keys)), kinds)

    @staticmethod
    def joined(keys: Slices, values: Slices, kinds: Kinds = (TEXT, TEXT)) -> "Records":
        return Records(*join(keys, b"\t", values, b"\n"), keys.lengths, kinds)

    @staticmethod
    def concatenated(batches: Sequence["Records"]) -> "Records":
        if len(batches) == 1:
            return batches[0]
        data, offsets, key_lengths, kinds = zip(*batches)
        ends = [ends[1:] + start for ends, start in zip(offsets, accumulate(map(len, data), initial=0))]
        return Records(np.concatenate(data), np.concatenate([[0], *ends]), np.concatenate(key_lengths), kinds[0])

    @property
    def size(self) -> int:
        return len(self.key_lengths)

    @property
    def keys(self) -> Slices:
        return Slices(self.data, self.offsets[:-1], self.offsets[:-1] + self.key_lengths)

    @property
    def values(self) -> Slices:
        return Slices(self.data, self.offsets[:-1] + self.key_lengths + 1, self.offsets[1:] - 1)

    def key(self, row: int) -> bytes:
        return self.data[self.offsets[row] : self.offsets[row] + self.key_lengths[row]].tobytes()

    def take(self, rows: Ints) -> "Records":
        return Records(*Strings(self.data, self.offsets).take(rows), self.key_lengths.take(rows), self.kinds)

    def cut(self, start: int, end: int) -> "Records":
        offsets = self.offsets[start : end + 1]
        data = self.data[offsets[0] : offsets[-1]]
        return Records(data, offsets - offsets[0], self.key_lengths[start:end], self.kinds)

    def lines(self, separator: bytes) -> Bytes:
        """Return `key separator value LF` for each record."""
        if separator == b"\t":
            return self.data
        if len(separator) != 1:
            return join(self.keys, separator, self.values, b"\n").data
        data = self.data.copy()
        data[self.keys.ends] = separator[0]
        return data


def total_bytes(batches: Sequence[Records]) -> int:
    return sum(len(batch.data) for batch in batches)


def parse(block: bytes | memoryview, separator: bytes = b"\t", key_fields: int = 1) -> Records:
    """Cut whole lines at their Nth separator. A line with fewer is all key."""
    data = view(block)
    if separator == b"\t":
        marked = data <= LF  # one pass finds both
        if records := _aligned(data, marked, key_fields):
            return records
        marks = np.flatnonzero(marked)
        found = data.take(marks)
        each = int(np.argmax(found == LF)) + 1  # usually every line has as many tabs as the first
        if 0 < key_fields < each and _all_have(found, each):
            offsets = np.zeros(len(marks) // each + 1, np.int64)
            np.add(marks[each - 1 :: each], 1, out=offsets[1:])
            return Records(data, offsets, marks[key_fields - 1 :: each] - offsets[:-1])
        if (found < TAB).any():
            marks = marks[found >= TAB]
    else:
        mask = data == LF
        if b"\n" not in separator:
            mask[find_all(bytes(block), separator)] = True
        marks = np.flatnonzero(mask)
    last = np.flatnonzero(data[marks] == LF)  # of each line's marks
    nth = np.zeros_like(last)
    nth[1:] = last[:-1] + 1
    nth = np.minimum(nth + max(key_fields - 1, 0), last)
    offsets = np.zeros(len(last) + 1, np.int64)
    offsets[1:] = marks[last] + 1
    key_ends, bare = marks[nth], nth == last
    if len(separator) > 1:
        values = Slices(data, np.where(bare, key_ends, key_ends + len(separator)), offsets[1:] - 1)
        return Records.joined(Slices(data, offsets[:-1], key_ends), values)
    key_lengths = key_ends - offsets[:-1]
    if separator != b"\t":
        data = data.copy()
        data[key_ends[~bare]] = TAB
    if bare.any():
        data = np.insert(data, key_ends[bare], TAB)
        offsets[1:] += np.cumsum(bare)
    return Records(data, offsets, key_lengths)


def _all_have(marks: Bytes, fields: int) -> bool:
    """Whether these are the tabs and LFs of lines with that many fields."""
    return marks.tobytes() == (b"\t" * (fields - 1) + b"\n") * (marks.size // fields)


def _aligned(data: Bytes, marked: Mask, key_fields: int) -> Records | None:
    """Fields of fixed widths need no search: count the marks, and look where the first line has its own."""
    width = data[:MAX_ALIGNED].tobytes().find(b"\n") + 1
    if not width or len(data) % width:
        return None
    lines, columns = data.reshape(-1, width), np.flatnonzero(marked[:width])
    if not 0 < key_fields < len(columns) or np.count_nonzero(marked) != len(lines) * len(columns):
        return None
    if not _all_have(lines.take(columns, 1), len(columns)):
        return None
    return Records(data, np.arange(0, len(data) + 1, width), np.full(len(lines), columns[key_fields - 1]))
