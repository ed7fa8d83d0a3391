"""Adds up the ints of str keys in bounded memory, without a cache miss for each key.

A table of many keys outgrows the processor's cache. From then on, short keys that count as 1 wait as text, in a pile
for each size, and each pile is counted by itself at the end. Its table is small, and with keys of one length the
processor foresees the branches of cutting and hashing them.
"""

from __future__ import annotations

from _collections import _count_elements, defaultdict  # type: ignore[import-not-found]
from itertools import compress, count, cycle, islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

KEY_COST = 160  # a dict entry, with its key's and its value's objects
MANY = 10_000  # piling may begin at each multiple of this many keys in the table
SAMPLE = 1000  # the newest keys, which decide that
SHORT = 32  # the mean length of keys that are worth piling
BURST = 4  # new keys that come this often at once find their entries in the cache anyway
SIZES = 256  # a key's object that is this large is never piled
CROWDED = 0.25  # a size with this part of the keys, as that of ids, gets several piles
HANDS = 32  # that many, among which the last characters are dealt
FEWEST_ENDS = 8  # different last characters that repay dealing

_NOTHING = object()


class Tally:
    """Takes pairs of a str and an int. The first other pair ends up in `refused`."""

    def __init__(self, budget: int) -> None:
        self.refused: list[tuple[Any, Any]] = []
        self._budget = budget
        self._totals: dict[str, int] = {}
        self._waiting: list[list[str]] = [[] for _ in range(SIZES)]
        self._hands: list[list[str]] = [[] for _ in range(HANDS)]
        self._hand_of: dict[str, list[str]] = defaultdict(cycle(self._hands).__next__)
        self._piles: dict[tuple[int, int], list[str]] = defaultdict(list)  # by size and hand
        self._piling = False
        self._crowded: set[int] = set()
        self._size = 0  # estimated bytes
        self._known = 0

    def batches(self, pairs: Iterator[tuple[Any, Any]], longest_stride: int) -> Iterator[dict[str, int]]:
        """Yield the totals whenever they exceed the budget, and at the end. Each dict is valid until the next."""
        stride = 4
        while self._add(islice(pairs, stride)):
            stride = min(2 * stride, longest_stride) if self._settle() < self._budget // 16 else max(stride // 2, 1)
            if self._size > self._budget:
                yield from self._drained()
        yield from self._drained()

    def _add(self, pairs: Iterator[tuple[Any, Any]]) -> bool:
        """Return whether there were pairs, and none was refused."""
        totals, find, waiting = self._totals, self._totals.get, self._waiting
        one, kind, text, number = 1, type, str, int  # locals are quicker than builtins
        size_of = str.__sizeof__  # unlike `len`, it refuses other types
        piled = one if self._piling else _NOTHING
        value: Any = _NOTHING
        for key, value in pairs:
            if value is piled:
                try:
                    waiting[size_of(key)].append(key)
                    continue
                except (TypeError, IndexError):
                    pass
            if value is one or kind(value) is number:  # each such call is a twentieth of a word count
                try:
                    total = find(key)
                except TypeError:  # the key has no hash
                    total = None
                if total is not None:
                    totals[key] = total + value
                    continue
                if kind(key) is text:
                    totals[key] = value
                    continue
            self.refused.append((key, value))
            return False
        return value is not _NOTHING

    def _settle(self) -> int:
        """Return the bytes that were added since the last call."""
        totals, before = self._totals, self._size
        self._pile()
        new = len(totals) - self._known
        self._size += sum(map(len, islice(reversed(totals), new))) + KEY_COST * new
        if not self._piling and len(totals) // MANY > self._known // MANY:
            newest = dict(islice(reversed(totals.items()), SAMPLE))
            if _worth_piling(newest):
                self._piling, self._crowded = True, _crowded(newest)
        self._known = len(totals)
        return self._size - before

    def _pile(self) -> None:
        for size in compress(count(), self._waiting):
            for hand, keys in enumerate(self._dealt(size)):
                packed = "\n".join(keys)
                if packed.count("\n") < len(keys):
                    self._piles[size, hand].append(packed)
                    self._size += 2 * packed.__sizeof__()  # half the budget is for counting a pile
                else:  # a key holds a line break, or there are none
                    _count_elements(self._totals, keys)
                keys.clear()

    def _dealt(self, size: int) -> list[list[str]]:
        keys, hand_of = self._waiting[size], self._hand_of
        if size not in self._crowded:
            return [keys]
        for key in keys:
            hand_of[key and key[-1]].append(key)
        keys.clear()
        return self._hands

    def _drained(self) -> Iterator[dict[str, int]]:
        """Yield all totals and forget them.

        A key comes twice if its pile's table outgrows half the budget, or if its objects differ in size, as when
        one holds its UTF-8 too.
        """
        totals, most = self._totals, self._budget // 2 // KEY_COST
        self._pile()
        while self._piles:
            pile = self._piles.popitem()[1]
            while pile:
                counts: dict[str, int] = {}
                while pile and len(counts) <= most:
                    _count_elements(counts, pile.pop().split("\n"))
                for key in counts.keys() & totals.keys():
                    totals[key] += counts.pop(key)
                yield counts
                counts.clear()  # the next table reuses its memory
        yield totals
        totals.clear()
        self._size, self._known, self._piling = 0, 0, False


def _worth_piling(newest: dict[str, int]) -> bool:
    return sum(map(len, newest)) < SHORT * len(newest) and sum(newest.values()) < BURST * len(newest)


def _crowded(newest: dict[str, int]) -> set[int]:
    if len({key[-1:] for key in newest}) < FEWEST_ENDS:
        return set()
    sizes: dict[int, int] = {}
    _count_elements(sizes, map(str.__sizeof__, newest))
    return {size for size, keys in sizes.items() if keys > CROWDED * len(newest)}
