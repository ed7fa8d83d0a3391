"""Stable sorts of byte strings and of integer columns.

NumPy sorts uint64 words several times faster than anything sorts strings. So a word holds a key's leading bytes
above its row number, repeated keys are ranked once, and only the rows that are still tied are compared as strings.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamkit.local.columns import FEW, Ints, Mask, Slices, Strings, call, changes, numbers

SAMPLE = 1024
# With the bit above these set, a word is a normal positive float64. Floats sort alike, and twice as fast.
WORD_BITS = 61


class Order(NamedTuple):
    rows: Ints
    firsts: Mask  # by sorted position: where a run of equal keys begins


class Ranks(NamedTuple):
    """Integers from 0 to below `bound` that sort as the items that they stand for."""

    codes: Ints
    bound: int


def _row_bits(count: int) -> int:
    return max(count - 1, 1).bit_length()


def _sort_words(words: NDArray[Any]) -> tuple[Order, NDArray[np.uint64]]:
    """Sort words whose high bits leave room for a row number. Return their low bits too. Overwrites its input."""
    bits = np.uint64(_row_bits(len(words)))
    packed = words.view(np.uint64)
    packed <<= bits
    packed |= np.arange(1 << WORD_BITS, (1 << WORD_BITS) + len(words), dtype=np.uint64)
    packed.view(np.float64).sort()
    rows = (packed & ((np.uint64(1) << bits) - np.uint64(1))).view(np.int64)
    packed >>= bits
    return Order(rows, _firsts(packed)), packed


def _firsts(values: NDArray[Any]) -> Mask:
    firsts = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=firsts[1:])
    return firsts


def _load(keys: Slices, depth: int) -> NDArray[np.uint64]:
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


def _shared(keys: Slices, shortest: int) -> int:
    """Return the number of bytes with which all keys begin. A few keys give a guess, and all of them confirm it."""
    for starts in (keys.starts[:: keys.size // 16 + 1], keys.starts):
        if shortest:
            windows = np.ndarray((len(keys.data) - shortest + 1,), f"V{shortest}", keys.data, strides=(1,))
            heads = windows[starts].view(np.uint8)
            differs = heads[shortest:] != heads[:-shortest]  # from the key before
            if differs.any():
                shortest = int((np.flatnonzero(differs) % shortest).min())
    return shortest


def _by_leading_bytes(keys: Slices) -> Order:
    lengths = keys.lengths
    depth = _shared(keys, int(lengths.min()))
    words = _load(keys, depth)
    width = min(6, (WORD_BITS - 3 - _row_bits(keys.size)) // 8)
    # Three more bits tell "a" from "a\0", and mark the keys that go on.
    left = np.minimum(lengths - depth, width + 1)
    masks = np.array([(1 << 64) - (1 << 8 * (8 - min(size, width))) for size in range(width + 2)], np.uint64)
    words &= masks[left]
    words >>= np.uint64(61 - 8 * width)
    words |= left.view(np.uint64)
    order, words = _sort_words(words)
    tied = ~order.firsts
    tied[:-1] |= tied[1:]
    places = np.flatnonzero(tied)
    places = places[words[places] & np.uint64(7) > width]
    if len(places):
        rows = order.rows[places]
        rest = Slices(keys.data, keys.starts + depth, keys.ends).take(rows)
        by_string = numbers(call("sort_indices", rest.arrow()), np.int64)
        order.rows[places], order.firsts[places] = rows[by_string], changes(rest.take(by_string))
    return order


def dense(order: Order) -> Ranks:
    codes = np.empty(len(order.rows), np.int64)
    codes[order.rows] = np.cumsum(order.firsts) - 1
    return Ranks(codes, int(np.count_nonzero(order.firsts)))


def distinct(keys: Slices) -> tuple[Slices, NDArray[np.int32]]:
    """Return the different keys, and for each row the number of its key."""
    encoded = call("dictionary_encode", keys.take().arrow())
    return Strings.from_arrow(encoded.dictionary).slices, numbers(encoded.indices, np.int32)


def _repetitive(keys: Slices) -> bool:
    if keys.size <= FEW:
        return False
    stride = max(1, keys.size // SAMPLE)
    sample = Slices(keys.data, keys.starts[::stride], keys.ends[::stride])
    return distinct(sample)[0].size < 0.95 * sample.size


def _rank_repeated(keys: Slices) -> Ranks:
    different, which = distinct(keys)
    ranks = dense(_by_leading_bytes(different))
    return Ranks(ranks.codes.take(which), ranks.bound)


def rank_bytes(keys: Slices) -> Ranks:
    return _rank_repeated(keys) if _repetitive(keys) else dense(_by_leading_bytes(keys))


def sort_bytes(keys: Slices) -> Order:
    """Order by unsigned bytes."""
    return _sort_words(_rank_repeated(keys).codes)[0] if _repetitive(keys) else _by_leading_bytes(keys)


def rank_integers(values: Ints) -> Ranks:
    low, high = int(values.min()), int(values.max())
    if high - low < 1 << WORD_BITS - 1 - 2 * _row_bits(len(values)):
        return Ranks(values - low, high - low + 1)
    if high - low < 1 << WORD_BITS - _row_bits(len(values)):
        return dense(_sort_words(values - low)[0])
    rows = np.argsort(values)
    return dense(Order(rows, _firsts(values[rows])))


def sort_columns(columns: list[Ranks]) -> Order:
    """Order by the first column, then by the second, and so on."""
    codes, bound = columns[0]
    for column in columns[1:]:
        if bound * column.bound > 1 << WORD_BITS - _row_bits(len(codes)):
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
