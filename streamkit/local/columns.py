"""Byte strings by the million, as ranges of one buffer. Arrow does the copying."""

from collections.abc import Sequence
from functools import cache
from operator import ne
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

FEW = 256  # up to here a loop is quicker than Arrow, and a tiny job never pays for importing it


@cache
def load_arrow() -> tuple[Any, Any]:
    import pyarrow

    # pyarrow.compute re-exports what we use from here, after spending 30 ms on wrappers that we do not.
    from pyarrow import _compute

    return pyarrow, _compute


def call(function: str, *arrays: Any, options: Any = None) -> Any:
    """Run one of Arrow's compute functions, outside the GIL."""
    pa, compute = load_arrow()
    # With one allocator for NumPy and Arrow, each reuses the memory that the other has just freed.
    return compute.call_function(function, arrays, options, pa.system_memory_pool())


def cast(array: Any, kind: str) -> Any:
    return call("cast", array, options=load_arrow()[1].CastOptions.safe(kind))


def numbers(array: Any, dtype: Any) -> NDArray[Any]:
    """View an Arrow array of fixed-width numbers."""
    return np.frombuffer(array.buffers()[1], dtype, len(array))


def to_arrow(values: Ints) -> Any:
    # pyarrow.array() would import pandas where it is installed.
    pa = load_arrow()[0]
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(np.ascontiguousarray(values, np.int64))])


def running_total(lengths: NDArray[Any]) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def view(data: bytes | bytearray | memoryview) -> Bytes:
    return np.frombuffer(data, np.uint8)


def windows(data: Bytes, starts: Ints, width: int) -> Bytes:
    """Return a row of `width` bytes from each start."""
    every = np.ndarray((len(data) - width + 1,), f"V{width}", data, strides=(1,))
    return every[starts].view(np.uint8).reshape(-1, width)


def concatenate(pieces: Sequence[bytes | memoryview]) -> memoryview:
    """Like `b"".join`, which would keep the other threads waiting for the GIL."""
    if sum(map(len, pieces)) < len(pieces) << 14:  # too small to repay taking the GIL again for each
        return memoryview(b"".join(pieces))
    return np.concatenate(list(map(view, pieces))).data if pieces[1:] else memoryview(pieces[0])


class Strings(NamedTuple):
    """Strings that lie end to end in `data`."""

    data: Bytes
    offsets: Ints

    @staticmethod
    def of(items: Sequence[bytes | memoryview]) -> "Strings":
        return Strings(view(b"".join(items)), running_total(np.fromiter(map(len, items), np.int64, len(items))))

    @staticmethod
    def from_arrow(array: Any) -> "Strings":
        offsets = np.frombuffer(array.buffers()[1], np.int64, len(array) + 1)
        return Strings(view(array.buffers()[2] or b"")[: offsets[-1]], offsets)

    def arrow(self, valid: bytes | None = None) -> Any:
        pa = load_arrow()[0]
        buffers = [valid and pa.py_buffer(valid), pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.large_binary(), len(self.offsets) - 1, buffers)

    def take(self, rows: Ints) -> "Strings":
        if len(rows) > FEW:
            return Strings.from_arrow(call("take", self.arrow(), to_arrow(rows)))
        data = self.data.data
        return Strings.of([data[a:b] for a, b in zip(self.offsets[rows].tolist(), self.offsets[rows + 1].tolist())])

    @property
    def slices(self) -> "Slices":
        return Slices(self.data, self.offsets[:-1], self.offsets[1:])


class Slices(NamedTuple):
    """Ranges of `data` that ascend and do not overlap."""

    data: Bytes
    starts: Ints
    ends: Ints

    @property
    def size(self) -> int:
        return len(self.starts)

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def part(self, rows: Ints | slice) -> "Slices":
        """Select rows, which must ascend, without copying their bytes."""
        return Slices(self.data, self.starts[rows], self.ends[rows])

    def sample(self, size: int) -> "Slices":
        """Select about `size` rows, evenly spread."""
        return self.part(slice(None, None, max(1, self.size // size)))

    def take(self, rows: Ints | None = None) -> Strings:
        """Copy these rows, or all."""
        if rows is not None and 32 * len(rows) < self.size:  # too few to repay a pass over all
            ascending, back = np.unique(rows, return_inverse=True)
            return self.part(ascending).take().take(back)
        return self.with_gaps().take(np.arange(1, 2 * self.size, 2) if rows is None else 2 * rows + 1)

    def with_gaps(self) -> Strings:
        """The gaps between ranges count as strings too, which puts the ranges at the odd places."""
        edges = np.zeros(2 * self.size + 1, np.int64)
        edges[1::2], edges[2::2] = self.starts, self.ends
        edges[0] = edges[min(1, self.size)]  # Arrow sizes its result by the span of the edges
        return Strings(self.data, edges)

    def tolist(self) -> list[bytes]:
        data = self.data.tobytes()
        return [data[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist())]


def join(*parts: Slices | Strings | bytes) -> Strings:
    """Concatenate columns row by row. A part that is bytes stands in every row."""
    columns = [part.take() if isinstance(part, Slices) else part for part in (*parts, b"")]
    arrays = [Strings.of([part]).arrow()[0] if isinstance(part, bytes) else part.arrow() for part in columns]
    return Strings.from_arrow(call("binary_join_element_wise", *arrays))


def distinct(column: Slices | Strings) -> tuple[Slices, Ints]:
    """Return the different strings, and for each row the number of its string."""
    if isinstance(column, Strings):
        array, rows = column.arrow(), slice(None)
    else:  # Arrow skips the gaps as nulls, so nothing is copied
        array, rows = column.with_gaps().arrow(b"\xaa" * (column.size // 4 + 1)), slice(1, None, 2)
    encoded = call("dictionary_encode", array)
    return Strings.from_arrow(encoded.dictionary).slices, numbers(encoded.indices, np.int32)[rows].astype(np.int64)


def sorted_rows(strings: Strings) -> Ints:
    """Return the rows in the order of their bytes. Equal ones keep theirs."""
    if len(strings.offsets) <= FEW:
        return np.argsort(np.array(strings.slices.tolist(), object), kind="stable")
    return numbers(call("sort_indices", strings.arrow()), np.int64)


def differ(left: Strings, right: Strings) -> Mask:
    if len(left.offsets) <= FEW:
        return np.fromiter(map(ne, left.slices.tolist(), right.slices.tolist()), np.bool_)
    bits = view(call("not_equal", left.arrow(), right.arrow()).buffers()[1] or b"")
    return np.unpackbits(bits, count=len(left.offsets) - 1, bitorder="little").view(np.bool_)


def changes(strings: Strings) -> Mask:
    """Mark the first string, and each that differs from the one before."""
    data, offsets = strings
    marks = np.ones(len(offsets) - 1, np.bool_)
    if len(marks) > 1:
        marks[1:] = differ(Strings(data, offsets[1:]), Strings(data, offsets[:-1]))
    return marks


def find_all(block: bytes, mark: bytes) -> Ints:
    """Return where `mark` occurs, from left to right and without overlap."""
    if len(mark) == 1:
        return np.flatnonzero(view(block) == mark[0])
    return np.flatnonzero(view(block) != view(block.replace(mark, bytes([mark[0] ^ 1]) + mark[1:])))


def decimals(fields: Slices) -> tuple[Ints, int] | None:
    """Parse plain decimal numbers. Return them times 10**scale and the scale, or None if any is not one that fits."""
    data, lengths = fields.data, fields.lengths
    if not fields.size or lengths.min() < 1 or lengths.max() > 19:
        return None
    if fields.size > FEW and lengths.max() < 19 and ((text := fields.take()).data - np.uint8(ord("0"))).max() < 10:
        return numbers(cast(text.arrow(), "int64"), np.int64), 0
    negative = data[fields.starts] == ord("-")
    starts, lengths = fields.starts + negative, lengths - negative
    values, point = np.zeros(fields.size, np.int64), lengths.copy()
    for position in range(int(lengths.max())):
        byte, inside = data.take(starts + position, mode="clip"), position < lengths
        digit = byte - np.uint8(ord("0"))
        if (other := inside & (digit > 9)).any():
            if (byte[other] != ord(".")).any() or (point[other] != lengths[other]).any():
                return None
            point[other], inside = position, inside & ~other
        values = np.where(inside, values * 10 + digit, values)
    places = np.maximum(lengths - point - 1, 0)
    scale = int(places.max())
    if point.min() < 1 or (point == lengths - 1).any() or point.max() + scale > 18:
        return None
    if scale:
        values *= 10 ** (scale - places)
    return np.where(negative, -values, values), scale
