"""Finds the copies in output such as `word TAB 1`, so that only one record of each key need be sorted."""

import numpy as np

from streamkit.local.columns import Ints, Strings, distinct
from streamkit.local.records import Records
from streamkit.local.shuffle.ordering import SAMPLE

MIN_ROWS = 16 * SAMPLE
MOSTLY_COPIES = 0.8  # at most this part of a sample is different records


def counted(records: Records) -> tuple[Records, Ints] | None:
    """Return the different records and how often each occurs, if a sample shows many copies and one value for a key."""
    if records.size < MIN_ROWS:
        return None
    lines = Strings(records.data, records.offsets)
    sample = lines.slices.sample(SAMPLE)
    if (different := distinct(sample)[0].size) > MOSTLY_COPIES * sample.size:
        return None
    if different != distinct(records.keys.sample(SAMPLE))[0].size:
        return None
    (data, starts, _), which = distinct(lines)
    key_lengths = np.empty(len(starts), np.int64)
    key_lengths[which] = records.key_lengths
    if (key_lengths.take(which) != records.key_lengths).any():  # a tab is in one record's key and in another's value
        return None
    return Records(data, np.append(starts, len(data)), key_lengths, records.kinds), np.bincount(which)
