"""Gives each of a step's keys a code that never falls as keys rise: its stem's rank, if that helps, then its digits."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np

from streamkit.local.columns import Ints, Slices
from streamkit.local.records import Records
from streamkit.local.shuffle import stems
from streamkit.local.shuffle.digits import Scale, Spread, planes_of
from streamkit.local.shuffle.ordering import Ranks, bits_for, firsts_of, rank_stems

SAMPLE = 1 << 14
USUAL_BITS = 38  # what a word has left for the code, with some millions of records
TIED = 0.4  # if more than this part of the keys share a code with another key, a merge is quicker


class Unsuited(Exception):
    """These keys are better sorted in runs."""


def _keys(records: Records, rows: range) -> Slices:
    span = slice(rows.start, rows.stop, rows.step)
    return Slices(records.data, records.offsets[span], records.offsets[span] + records.key_lengths[span])


def _sample(records: Records) -> Slices:
    return _keys(records, range(0, records.size, records.size // SAMPLE + 1))


def _tails(keys: Slices, end: int) -> Slices:
    return keys._replace(starts=keys.starts + stems.lengths(keys, end)) if end else keys


def _stems(keys: Slices, end: int) -> stems.Found:
    return stems.Found.of(keys, stems.lengths(keys, end))


def stem_end(records: Records) -> int:
    """Return where to cut stems off the keys, or 0 for nowhere, so that a sample's codes leave few ties."""
    sample = _sample(records)

    def serves(tails: Slices, heads: Ranks) -> bool:
        planes, bits = planes_of(tails, int(tails.lengths.max())), USUAL_BITS - bits_for(heads.bound)
        scale = Scale.of(Spread.of(tails, planes), bits)
        pairs = sample.size - np.count_nonzero(firsts_of(np.sort(heads.codes << bits | scale.codes(planes))))
        return scale.exact or bool(pairs <= 2 + TIED / 2 * sample.size**2 / records.size)

    if serves(sample, Ranks(np.zeros(sample.size, np.int64), 1)):
        return 0
    for end in stems.guess_ends(sample):
        heads = rank_stems(_stems(sample, end))
        if heads and heads.bound <= sample.size // 4 and serves(_tails(sample, end), heads):
            return end
    raise Unsuited


def code(
    records: Records, runs: Sequence[range], bits: int, pool: Executor, keep: Callable[[int, Slices, Ints], None]
) -> bool:
    """Pass `keep` each run's number, keys and codes, anew if they prove wrong. Return whether they are exact."""
    end, longest = stem_end(records), int(records.key_lengths.max())
    if end:
        found = list(pool.map(lambda run: _stems(_keys(records, run), end), runs))
        if not (heads := rank_stems(stems.Found.over(found))) or heads.bound >> bits:
            raise Unsuited
        bits, longest = bits - bits_for(heads.bound), -end if end < 0 else longest - end
        tables = np.split(heads.codes << bits, np.cumsum([one.different.size for one in found]))

    def code_run(scale: Scale, number: int) -> Spread:
        tails = _tails(keys := _keys(records, runs[number]), end)
        codes = scale.codes(planes := planes_of(tails, longest))
        if end:
            codes |= tables[number].take(found[number].which)
        keep(number, keys, codes)
        return Spread.of(tails, planes)

    sample = _tails(_sample(records), end)
    used, needed = None, Scale.of(Spread.of(sample, planes_of(sample, longest)), bits)
    while used != needed:  # twice, if the sample missed something
        used = needed
        needed = Scale.of(Spread.over(pool.map(partial(code_run, used), range(len(runs)))), bits)
    return needed.exact
