"""Stable sorts of byte strings and of integer columns.

NumPy sorts uint64 words ten times faster than anything sorts strings. So a word holds a key's leading bytes above its
row number, repeated keys and stems are ranked once, and only the rows that are still tied are compared as strings.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamkit.local.columns import FEW, Ints, Mask, Slices, Strings, changes, distinct, sorted_rows, windows
from streamkit.local.shuffle import stems

SAMPLE = 1024
TIED = 0.15  # of a sample: with fewer left undecided by their words, nothing else is worth trying
REPEATED = 0.95  # with fewer different keys than this part of it, each is ranked once
# With the bit above these set, a word is a normal positive float64. Floats sort alike, and twice as fast.
WORD_BITS = 61
MASKS = np.array([(1 << 64) - (1 << 64 - 8 * size) for size in range(9)], np.uint64)  # keep that many bytes


class Order(NamedTuple):
    rows: Ints
    firsts: Mask  # by sorted position: where a run of equal keys begins


class Ranks(NamedTuple):
    """Integers from 0 to below `bound` that sort as the items that they stand for."""

    codes: Ints
    bound: int

    def take(self, rows: NDArray[np.integer]) -> "Ranks":
        return Ranks(self.codes.take(rows), self.bound)


def bits_for(count: int) -> int:
    return max(count - 1, 1).bit_length()


def _sort_words(words: NDArray[Any]) -> tuple[Order, NDArray[np.uint64]]:
    """Sort words whose high bits leave room for a row number. Return their low bits too. Overwrites its input."""
    bits = np.uint64(bits_for(len(words)))
    packed = words.view(np.uint64)
    packed <<= bits
    packed |= np.arange(1 << WORD_BITS, (1 << WORD_BITS) + len(words), dtype=np.uint64)
    packed.view(np.float64).sort()
    rows = (packed & ((np.uint64(1) << bits) - np.uint64(1))).view(np.int64)
    packed >>= bits
    return Order(rows, firsts_of(packed)), packed


def firsts_of(values: NDArray[Any]) -> Mask:
    firsts = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=firsts[1:])
    return firsts


def load(keys: Slices, depth: int | Ints) -> NDArray[np.uint64]:
    """Return eight bytes of each key from `depth` on. Those past a key's end are arbitrary."""
    data, starts = keys.data, keys.starts + depth
    if len(data) < 8:
        data = np.concatenate([data, np.zeros(8, np.uint8)])
    last = len(data) - 8
    late = np.searchsorted(starts, last, "right")  # these would read past the buffer
    excess = (starts[late:] - last).astype(np.uint64)
    starts[late:] = last
    words: NDArray[np.uint64] = np.ndarray((last + 1,), "<u8", data, strides=(1,))[starts].byteswap(inplace=True)
    words[late:] <<= np.minimum(excess, 7) * np.uint64(8)
    return words


def _shared(keys: Slices) -> int:
    """Return the number of bytes with which all keys begin. A few keys give a guess, and all of them confirm it."""
    shortest = int(keys.lengths.min())
    for starts in (keys.starts[:: keys.size // 16 + 1], keys.starts):
        if shortest:
            heads = windows(keys.data, starts, shortest).ravel()
            differs = heads[shortest:] != heads[:-shortest]  # from the key before
            if differs.any():
                shortest = int((np.flatnonzero(differs) % shortest).min())
    return shortest


def _words(keys: Slices, depth: int | Ints, bits: int) -> tuple[NDArray[np.uint64], int]:
    """Pack each key's bytes from `depth` on into at most `bits`. Return the number of bytes that fit too.

    The lowest three bits say how many the key has, which tells "a" from "a\\0". One more means that it goes on.
    """
    words, width = load(keys, depth), min(6, (bits - 3) // 8)
    left = np.minimum(keys.lengths - depth, width + 1)
    words &= MASKS[: width + 1].take(left, mode="clip")
    words >>= np.uint64(61 - 8 * width)
    words |= left.view(np.uint64)
    return words, width


def tied(firsts: Mask) -> Ints:
    """Return the places that are not alone in their group."""
    marks = ~firsts
    marks[:-1] |= marks[1:]
    return np.flatnonzero(marks)


def _undecided(firsts: Mask, words: NDArray[np.uint64], width: int) -> Ints:
    """Return the places of the sorted words that are tied, and whose keys go on."""
    places = tied(firsts)
    return places[words.take(places) & np.uint64(7) > width]


def _by_words(keys: Slices, shared: int, stem: tuple[Ranks, Ints] | None = None) -> Order:
    """Sort on the bytes that follow the shared ones, or on each stem's rank and the bytes that follow its length."""
    bits = WORD_BITS - bits_for(keys.size)
    if stem:
        (codes, bound), lengths = stem
        words, width = _words(keys, lengths, bits - bits_for(bound))
        words |= (codes << 8 * width + 3).view(np.uint64)
    else:
        words, width = _words(keys, shared, bits)
    order, words = _sort_words(words)
    if len(places := _undecided(order.firsts, words, width)):
        _break_ties(order, places, Slices(keys.data, keys.starts + shared, keys.ends).take(order.rows[places]))
    return order


def _break_ties(order: Order, places: Ints, keys: Strings) -> None:
    """Sort the `keys` at these places as strings, but for the ties in which all are equal."""
    firsts = order.firsts[places]
    ties = np.cumsum(firsts)
    unequal = np.zeros(ties[-1] + 1, np.bool_)
    unequal[ties[changes(keys) > firsts]] = True
    if len(unsettled := np.flatnonzero(unequal[ties])):
        if len(unsettled) < len(places):
            places, keys = places[unsettled], keys.take(unsettled)
        rows = sorted_rows(keys)
        order.rows[places], order.firsts[places] = order.rows[places[rows]], changes(keys.take(rows))


def dense(order: Order) -> Ranks:
    codes = np.empty(len(order.rows), np.int64)
    codes[order.rows] = np.cumsum(order.firsts) - 1
    return Ranks(codes, int(np.count_nonzero(order.firsts)))


def rank_stems(found: stems.Found) -> Ranks | None:
    """Rank each key's stem, unless stems do not decide the keys' order."""
    order = _by_words(found.different, 0)
    # If one stem begins another, a key that goes on after it may belong on either side of that one.
    short = order.rows[:-1][stems.begins_next(found.different.take(order.rows))]
    return None if found.go_on[short].any() else dense(order).take(found.which)


def _ranked_stems(keys: Slices, shared: int) -> tuple[Ranks, Ints] | None:
    if (end := next(stems.guess_ends(keys, shared), None)) is None:
        return None
    ranks = rank_stems(stems.Found.of(keys, lengths := stems.lengths(keys, end, shared), shared))
    return ranks and (ranks, lengths)


def _sorted_or_ranked(keys: Slices) -> Order | Ranks:
    """Take the way that a sample shows to be quickest."""
    shared, sample = _shared(keys), keys.sample(SAMPLE)
    if keys.size > FEW:
        words, width = _words(sample, shared, WORD_BITS - bits_for(keys.size))
        words.sort()
        if len(_undecided(firsts_of(words), words, width)) > TIED * sample.size:
            if distinct(sample)[0].size > REPEATED * sample.size:
                return _by_words(keys, shared, _ranked_stems(keys, shared))
            different, which = distinct(Slices(keys.data, keys.starts + shared, keys.ends))
            return dense(_by_words(different, 0, _ranked_stems(different, 0))).take(which)
    return _by_words(keys, shared)


def rank_bytes(keys: Slices) -> Ranks:
    found = _sorted_or_ranked(keys)
    return found if isinstance(found, Ranks) else dense(found)


def sort_bytes(keys: Slices) -> Order:
    """Order by unsigned bytes."""
    found = _sorted_or_ranked(keys)
    return found if isinstance(found, Order) else _sort_words(found.codes)[0]


def rank_integers(values: Ints) -> Ranks:
    low, high = int(values.min()), int(values.max())
    if high - low < 1 << WORD_BITS - 1 - 2 * bits_for(len(values)):
        return Ranks(values - low, high - low + 1)
    if high - low < 1 << WORD_BITS - bits_for(len(values)):
        return dense(_sort_words(values - low)[0])
    rows = np.argsort(values)
    return dense(Order(rows, firsts_of(values[rows])))


def sort_columns(columns: list[Ranks]) -> Order:
    """Order by the first column, then by the second, and so on."""
    codes, bound = columns[0]
    for column in columns[1:]:
        if bound * column.bound > 1 << WORD_BITS - bits_for(len(codes)):
            codes, bound = dense(_sort_words(codes)[0])
        codes, bound = codes * column.bound + column.codes, bound * column.bound
    return _sort_words(codes)[0]


def scrambled(order: Order, seed: int) -> Ints:
    """Permute each run of equal keys, since a job that passes on input order fails on a cluster.

    With seed 0 a run becomes its odd places backwards, then its even ones: never the input order, and never with
    the same first or last value.
    """
    count, starts = len(order.rows), np.flatnonzero(order.firsts)
    if len(starts) == count:
        return order.rows
    if seed:
        shuffled = np.random.default_rng([seed, count]).permutation(count)
        return order.rows[shuffled[_sort_words(np.cumsum(order.firsts)[shuffled] - 1)[0].rows]]
    sizes = np.diff(starts, append=count)
    halves = sizes // 2
    tops = np.stack([3 * starts + 2 * halves - 1, 3 * starts + 2 * sizes - 2], 1).ravel()
    places = np.repeat(tops, np.stack([halves, sizes - halves], 1).ravel())
    places -= np.arange(0, 2 * count, 2)
    return order.rows.take(places)
