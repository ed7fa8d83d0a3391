"""Reads a key as one number whose digits are its bytes, each with only the range that occurs at its position.

Ids, hashes and dates use few of a byte's values, so a word then tells far more keys apart than their first bytes do.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from streamkit.local.columns import Bytes, Ints, Mask, Slices, windows

MAX_WIDTH = 64  # bytes of a key that count
MAX_BITS = 54  # of a code, so that one more digit cannot overflow


def planes_of(keys: Slices, longest: int) -> Bytes:
    """Return a row for each of the first positions, with every key's byte there, or NUL if it has ended."""
    data, starts, width = keys.data, keys.starts, min(max(longest, 1), MAX_WIDTH)
    planes = np.empty((width, keys.size), np.uint8)
    if late := int(np.searchsorted(starts, len(data) - width, "right")):  # from there on, a window overruns the data
        planes[:, :late] = windows(data, starts[:late], width).T
    if late < keys.size:
        padded = np.concatenate([data[starts[late] :], np.zeros(width, np.uint8)])
        planes[:, late:] = windows(padded, starts[late:] - starts[late], width).T
    lengths = np.minimum(keys.lengths, width).astype(np.uint8)
    if (shortest := lengths.min()) < width:
        planes[shortest:] *= np.arange(shortest, width, dtype=np.uint8)[:, None] < lengths
    return planes


class Spread(NamedTuple):
    """What occurs at each position of some keys."""

    lowest: Bytes  # besides NUL, and less one
    highest: Bytes
    has_nul: Mask
    complete: bool  # no key goes on, or holds a NUL of its own

    @staticmethod
    def of(keys: Slices, planes: Bytes) -> "Spread":
        complete = bool(np.count_nonzero(planes) == keys.lengths.sum())
        return Spread((planes - np.uint8(1)).min(1), planes.max(1), planes.min(1) == 0, complete)

    @staticmethod
    def over(spreads: Iterable["Spread"]) -> "Spread":
        lowest, highest, has_nul, complete = zip(*spreads)
        return Spread(np.min(lowest, 0), np.max(highest, 0), np.any(has_nul, 0), all(complete))


class Scale(NamedTuple):
    """Gives the keys of a spread codes that never fall as the keys rise."""

    digits: list[tuple[int, int, int]]  # position, the byte that stands for 0, and base
    shift: int
    exact: bool  # only equal keys have equal codes

    @staticmethod
    def of(spread: Spread, bits: int) -> "Scale":
        digits, count, exact = [], 1, spread.complete
        for position, (lowest, highest, has_nul) in enumerate(zip(*(column.tolist() for column in spread[:3]))):
            if highest > (zero := lowest + 1 - has_nul):
                if count >> bits:
                    exact = False
                    break
                digits.append((position, zero, highest - zero + 1))
                count *= highest - zero + 1
        shift = max(0, (count - 1).bit_length() - bits)
        return Scale(digits, shift, exact and not shift)

    def codes(self, planes: Bytes) -> Ints:
        codes = np.zeros(planes.shape[1], np.int64)
        for position, zero, base in self.digits:
            codes *= base
            codes += (planes[position] - np.uint8(zero)) * (planes[position] > 0)
        codes >>= self.shift
        return codes
