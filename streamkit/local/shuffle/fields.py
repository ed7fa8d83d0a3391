"""Finds the bytes of each key that a `-k` spec selects, as Hadoop does."""

import numpy as np

from streamkit.local.columns import Ints, Mask, Slices
from streamkit.plan.keyspecs import KeySpec


class Fields:
    def __init__(self, keys: Slices, separator: bytes) -> None:
        data, offsets = keys.take()
        self._keys = Slices(data, offsets[:-1], offsets[1:])
        self._extra = len(separator) - 1
        # Unlike the stream separators, this one is matched with overlap.
        marks = np.flatnonzero(data[: max(0, len(data) - self._extra)] == separator[0])
        for position, byte in enumerate(separator[1:], 1):
            marks = marks[data[marks + position] == byte]
        if self._extra:
            marks = marks[marks + self._extra < offsets[np.searchsorted(offsets, marks, "right")]]
        each = len(marks) // keys.size
        even = each and len(marks) == each * keys.size
        if even and (marks[::each] >= offsets[:-1]).all() and (marks[each - 1 :: each] < offsets[1:]).all():
            bounds = np.arange(0, len(marks) + 1, each)
        else:
            bounds = np.searchsorted(marks, offsets)
        self._first, self._count = bounds[:-1], np.diff(bounds)
        self._marks = np.append(marks, 0)

    def _separator(self, number: int) -> Ints:
        """Where each key has its Nth separator, or its end."""
        return np.where(self._count >= number, self._marks.take(self._first + number - 1, mode="clip"), self._keys.ends)

    def _start(self, field: int) -> Ints:
        # Hadoop measures later fields too long when the separator has several bytes, and so do we.
        return self._keys.starts if field == 1 else self._separator(field - 1) + 1 + (field - 1) * self._extra

    def select(self, spec: KeySpec) -> tuple[Slices, Mask]:
        """Return the selected bytes, and which keys lack them."""
        key_ends = self._keys.ends
        starts = np.minimum(self._start(spec.field) + (spec.char - 1), key_ends)
        if not spec.end_field:
            ends = key_ends
        elif spec.end_char:
            ends = self._start(spec.end_field) + spec.end_char
        else:
            ends = self._separator(spec.end_field) + (spec.end_field - 1) * self._extra
        return Slices(self._keys.data, starts, np.minimum(np.maximum(ends, starts), key_ends)), starts == key_ends
