"""Finds where keys that are alike for a long way begin to differ.

URLs, paths and times have few stems and many endings. A stem's rank and the next few bytes then order nearly all keys.
"""

from bisect import bisect_left

import numpy as np

from streamkit.local.columns import Ints, Mask, Slices, Strings, differ

SAMPLE = 256
MIN_KEYS = 16 * SAMPLE
TELLING = 4  # bytes that fit in a word beside a stem's rank and a row number
FEW_STEMS, NEARLY_ALL = 0.9, 0.98  # of the sample's different keys


def guess_lengths(keys: Slices, shared: int) -> Ints | None:
    """Return how long each key's stem is, if a sample shows that stems would help. All keys share `shared` bytes."""
    if keys.size < MIN_KEYS:
        return None
    sample = set(keys.sample(SAMPLE).take().slices.tolist())
    longest = max(map(len, sample))

    def variety(end: int) -> float:
        return len({key[:end] for key in sample}) / len(sample)

    def last_with_few_stems(ends: range) -> int:
        return ends[max(0, bisect_left(ends, FEW_STEMS, key=variety) - 1)]

    if variety(shared + TELLING) > FEW_STEMS:
        return None
    end = last_with_few_stems(range(shared, longest))
    if variety(end + TELLING) > NEARLY_ALL:
        return np.minimum(keys.lengths, end)
    # Stems of several lengths may come before endings of one length.
    end = last_with_few_stems(range(shared - longest, 0))
    if variety(min(end + TELLING, 0) or longest) > NEARLY_ALL:
        return np.maximum(keys.lengths + end, shared)
    return None


def begins_next(stems: Strings) -> Mask:
    """Mark each stem, in order, that the next one begins with."""
    data, starts, ends = stems.slices
    cut = Slices(data, starts[1:], np.minimum(ends[1:], starts[1:] + stems.slices.lengths[:-1]))
    return ~differ(Slices(data, starts[:-1], ends[:-1]).take(), cut.take())
