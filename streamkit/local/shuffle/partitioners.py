"""Hadoop's hashes of a key, for whole batches."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from streamkit.local.columns import Ints, Slices, Strings
from streamkit.local.records import NULL
from streamkit.local.shuffle.comparators import SIGNED
from streamkit.local.shuffle.fields import Fields
from streamkit.local.writables import java_string, strings_of
from streamkit.plan.keyspecs import KeySpec

Hashes = NDArray[np.uint32]
Hasher = Callable[[Slices], Hashes]

ROW = 1 << 14
INVERSE = pow(31, -1, 1 << 32)


@cache
def _table(base: int, size: int = ROW) -> Hashes:
    """base**0, base**1 and so on, in 32 bits."""
    table = np.full(size, base, np.uint32)
    table[0] = 1
    return np.multiply.accumulate(table, dtype=np.uint32)


def _rows(base: int, count: int) -> Hashes:
    return _table(pow(base, ROW, 1 << 32), 1 << count.bit_length())[:count]


def _power(exponents: Ints) -> Hashes:
    rows = _rows(31, int(exponents.max()) // ROW + 1)
    powers: Hashes = _table(31).take(exponents & (ROW - 1)) * rows.take(exponents >> ROW.bit_length() - 1)
    return powers


def fold(start: Hashes | np.uint32, units: NDArray[np.integer], offsets: Ints) -> Hashes:
    """Apply `h = 31*h + unit` to each range, with no loop over its length.

    31 is odd, so it has an inverse in 32 bits. Weigh unit i by 31**-i, add up each range, and scale the sum by
    31**(its last index).
    """
    terms = np.zeros((len(units) // ROW + 1, ROW), np.uint32)
    terms.ravel()[: len(units)] = units
    terms *= _table(INVERSE)
    terms *= _rows(INVERSE, len(terms))[:, None]
    lengths = np.diff(offsets)
    sums: Hashes = np.add.reduceat(terms.ravel(), offsets[:-1], dtype=np.uint32)
    sums[lengths == 0] = 0
    sums *= _power(offsets[1:]) * np.uint32(INVERSE)
    sums += start * _power(lengths)
    return sums


def _fold_bytes(start: Hashes | np.uint32, keys: Slices) -> Hashes:
    data, offsets = keys.take()
    return fold(start, data.view(np.int8), offsets)


def natural(kind: str) -> Hasher:
    """HashPartitioner, which asks the key's class."""
    if kind in SIGNED:
        return lambda keys: Slices(keys.data, keys.ends - 4, keys.ends).take().data.view(">u4").astype(np.uint32)
    return lambda keys: _fold_bytes(np.uint32(kind != NULL), keys)


def by_fields(specs: list[KeySpec], separator: bytes, kind: str) -> Hasher:
    """KeyFieldBasedPartitioner, which works on the key as a Java string."""

    def hashes(keys: Slices) -> Hashes:
        text = strings_of(keys, kind).take()
        if text.data.max(initial=0) > 127:
            if not specs:
                units = Strings.of([java_string(key).encode("utf-16-le") for key in text.slices.tolist()])
                return fold(np.uint32(0), units.data.view("<u2"), units.offsets // 2)
            if not _is_utf8(text):
                text = Strings.of([java_string(key).encode() for key in text.slices.tolist()])
        fields, total = Fields(text.slices, separator), np.zeros(keys.size, np.uint32)
        for spec in specs or [KeySpec()]:
            total = _fold_bytes(total, fields.select(spec)[0])
        return total

    return hashes


def _is_utf8(text: Strings) -> bool:
    try:
        str(text.data.data, "utf-8")
    except UnicodeDecodeError:
        return False
    return not (text.data.take(text.offsets[:-1][text.slices.lengths > 0]) & 0xC0 == 0x80).any()
