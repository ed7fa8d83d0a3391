"""Finds the copies in output such as `word TAB 1`, so that only one record of each key is sorted, kept and merged.

Such a record has its count after its LF, in four bytes of which the last is 0. So it can be told from any other.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from streamkit.local.columns import Ints, Mask, Slices, Strings, distinct, join, running_total
from streamkit.local.records import LF, Records
from streamkit.local.shuffle.merge import Sorted
from streamkit.local.shuffle.ordering import MASKS, SAMPLE, WORD_BITS, firsts_of, load
from streamkit.local.shuffle.store import ROW_WEIGHT

MIN_ROWS = 16 * SAMPLE
MOSTLY_COPIES = 0.8  # at most this part of a sample is different records
SHORT = 7  # bytes of a key, and of the rest of its record
BATCH = 4 << 20  # weight of the copies to make at once
COUNT = np.dtype("<u4")


def counted(records: Records) -> tuple[Records, Ints] | None:
    """Return the different records and how often each occurs, if a sample shows many copies and one value for a key."""
    if records.size < MIN_ROWS:
        return None
    sample = Strings(records.data, records.offsets).slices.sample(SAMPLE)
    if (different := distinct(sample)[0].size) > MOSTLY_COPIES * sample.size:
        return None
    keys, ending = records.keys, records.data[records.key_lengths[0] : records.offsets[1]]
    if different != distinct(keys.sample(SAMPLE))[0].size:
        return None
    short = (records.offsets[1:] - keys.ends == len(ending)) & (records.key_lengths <= SHORT)
    if len(ending) > SHORT or 2 * np.count_nonzero(short) < records.size:
        return _hashed(records)
    for place in range(1, len(ending) - 1):
        short &= records.data[place:].take(keys.ends, mode="clip") == ending[place]
    keys, counts = _sorted(keys, records.key_lengths, short)
    found = Records(*join(keys, ending.tobytes()), keys.lengths, records.kinds)
    if short.all():
        return found, counts
    rest = _hashed(records.take(np.flatnonzero(~short)))
    return rest and (Records.concatenated([found, rest[0]]), np.concatenate([counts, rest[1]]))


def _sorted(keys: Slices, lengths: Ints, chosen: Mask) -> tuple[Slices, Ints]:
    """Count keys that fit in a word with their length. Unlike a hash table, a sort has no cache misses."""
    words, spare = load(keys, 0), np.uint64(64 - WORD_BITS)
    words &= MASKS.take(lengths, mode="clip")
    words >>= spare
    words |= lengths.view(np.uint64)
    words |= np.uint64(1 << WORD_BITS)
    words *= chosen
    words.view(np.float64).sort()
    words = words[len(words) - np.count_nonzero(chosen) :]
    places = np.flatnonzero(firsts_of(words))
    different, starts = words.take(places), np.arange(0, 8 * len(places), 8)
    data, ends = (different << spare).astype(">u8").view(np.uint8), starts + (different.view(np.int64) & SHORT)
    return Slices(data, starts, ends), np.diff(places, append=len(words))


def _hashed(records: Records) -> tuple[Records, Ints] | None:
    (data, starts, _), which = distinct(Strings(records.data, records.offsets))
    key_lengths = np.empty(len(starts), np.int64)
    key_lengths[which] = records.key_lengths
    if (key_lengths.take(which) != records.key_lengths).any():  # a tab is in one record's key and in another's value
        return None
    return Records(data, np.append(starts, len(data)), key_lengths, records.kinds), np.bincount(which)


def packed(records: Records, counts: Ints) -> Records:
    tails = Strings(counts.astype(COUNT).view(np.uint8), np.arange(records.size + 1) * COUNT.itemsize)
    return Records(*join(Strings(records.data, records.offsets), tails), records.key_lengths, records.kinds)


def unpacked(batches: Iterable[Sorted]) -> Iterator[Sorted]:
    """Make the copies, of those records that have a count."""
    for (data, offsets, key_lengths, kinds), firsts in batches:
        has_count = data.take(offsets[1:] - 1) != LF
        ends, counts = offsets[1:] - COUNT.itemsize * has_count, np.ones(len(firsts), np.int64)
        counts[has_count] = Slices(data, ends, offsets[1:]).take().data.view(COUNT)
        records = Records(*Slices(data, offsets[:-1], ends).take(), key_lengths, kinds)
        weights = running_total(counts * (ends - offsets[:-1] + ROW_WEIGHT))
        cuts = np.searchsorted(weights, np.arange(0, weights[-1], BATCH))
        for start, end in pairwise(dict.fromkeys([*cuts.tolist(), records.size])):
            places = running_total(counts[start:end])
            marks = np.zeros(places[-1], np.bool_)
            marks[places[:-1]] = firsts[start:end]
            yield records.take(np.repeat(np.arange(start, end), counts[start:end])), marks
