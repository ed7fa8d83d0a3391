"""Finds where keys that are alike for a long way begin to differ.

URLs, paths and times have few stems and many endings. A stem's rank and the next few bytes then order nearly all keys.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from streamkit.local.columns import Ints, Mask, Slices, Strings, differ, distinct, running_total

SAMPLE = 256
MIN_KEYS = 16 * SAMPLE
TELLING = 4  # bytes that fit in a word beside a stem's rank and a row number
FEW_STEMS, NEARLY_ALL = 0.9, 0.98  # of the sample's different keys


def lengths(keys: Slices, end: int, shared: int = 0) -> Ints:
    """Return the length of each key's stem, which is `key[:end]`, but no less than the bytes that all keys share."""
    return np.minimum(keys.lengths, end) if end >= 0 else np.maximum(keys.lengths + end, shared)


def guess_ends(keys: Slices, shared: int = 0) -> Iterator[int]:
    """Yield where stems may end, if a sample shows that they would help."""
    if keys.size < MIN_KEYS:
        return
    data, starts, ends = keys.sample(SAMPLE)
    sample = {data[start:end].tobytes() for start, end in zip(starts.tolist(), ends.tolist())}
    longest = max(map(len, sample))

    def variety(end: int) -> float:
        return len({key[:end] for key in sample}) / len(sample)

    def last_with_few_stems(ends: range) -> int:
        return ends[max(0, bisect_left(ends, FEW_STEMS, key=variety) - 1)]

    if variety(shared + TELLING) > FEW_STEMS:
        return
    end = last_with_few_stems(range(shared, longest))
    if variety(end + TELLING) > NEARLY_ALL:
        yield end
    # Stems of several lengths may come before endings of one length.
    end = last_with_few_stems(range(shared - longest, 0))
    if variety(min(end + TELLING, 0) or longest) > NEARLY_ALL:
        yield end


class Found(NamedTuple):
    """The stems of some keys."""

    different: Slices
    which: Ints  # for each key
    go_on: Mask  # for each stem, whether a key is longer

    @staticmethod
    def of(keys: Slices, lengths: Ints, shared: int = 0) -> "Found":
        different, which = distinct(Slices(keys.data, keys.starts + shared, keys.starts + lengths))
        go_on = np.zeros(different.size, np.bool_)
        go_on[which[lengths < keys.lengths]] = True
        return Found(different, which, go_on)

    @staticmethod
    def over(parts: Sequence["Found"]) -> "Found":
        """Join the parts' stems. Here `which` is for each stem of each part."""
        sizes = running_total(np.concatenate([part.different.lengths for part in parts]))
        different, which = distinct(Strings(np.concatenate([part.different.data for part in parts]), sizes))
        go_on = np.zeros(different.size, np.bool_)
        go_on[which[np.concatenate([part.go_on for part in parts])]] = True
        return Found(different, which, go_on)


def begins_next(stems: Strings) -> Mask:
    """Mark each stem, in order, that the next one begins with."""
    data, starts, ends = stems.slices
    cut = Slices(data, starts[1:], np.minimum(ends[1:], starts[1:] + stems.slices.lengths[:-1]))
    return ~differ(Slices(data, starts[:-1], ends[:-1]).take(), cut.take())
