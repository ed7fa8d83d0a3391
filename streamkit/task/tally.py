"""Holds the totals of str keys, without a cache miss for each rare one.

A table of many keys outgrows the processor's cache. So where short keys are many and scattered, as ids are, only the
frequent ones are counted as they come. The others wait in a pile for each last character, and each pile is counted by
itself at the end. Keys that come in bursts find their entries in the cache anyway, and are not piled.
"""

from __future__ import annotations

import marshal
from _collections import _count_elements, defaultdict  # type: ignore[import-not-found]
from itertools import chain, islice, repeat
from sys import maxsize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

KEY_COST = 160  # a dict entry, with its key's and its value's objects
MANY = 1 << 15  # keys in the table when piling may begin
SHORT = 32  # the mean length of keys that are worth piling
RARE = 3  # the highest total that leaves the table
LARGE = maxsize // 2  # a total that is too high to begin a countdown with
SCATTERED = 0.92  # different keys for each occurrence of a new one
MIN_PILES = 8
CHECK_EVERY = 32  # settlings between looks at whether piling still pays


def cost_of_newest(totals: dict[str, int], count: int) -> int:
    """Estimate the bytes that the last `count` keys take."""
    return sum(map(len, islice(reversed(totals), count))) + KEY_COST * count


class Tally:
    """Add to `totals`, and `settle` now and then.

    While `piling`, a key that counts as 1 takes the `next` of its countdown instead, which needs no second lookup and
    no new int. If it has none, it goes to the `strangers` of its last character. The empty key always has one.
    """

    def __init__(self) -> None:
        self.totals: dict[str, int] = {}
        self.countdowns: dict[str, repeat[None]] = {}
        self.strangers: dict[str, list[str]] = defaultdict(list)
        self.piling = False
        self.size = 0  # estimated bytes
        self._piles: dict[str, list[str]] = defaultdict(list)
        self._known = self._settled = 0

    def settle(self) -> int:
        """Return the bytes that were added since the last call."""
        totals, before = self.totals, self.size
        self._settled += 1
        if self.piling:
            if not self._settled % CHECK_EVERY:
                found = list(chain.from_iterable(self.strangers.values()))
                self.piling = _worth_piling(set(found), len(found))
            self._pile()
        new = len(totals) - self._known
        self.size += cost_of_newest(totals, new)
        if self._known < MANY <= len(totals) and not self.countdowns:  # so no piled key has a countdown
            newest = dict(islice(reversed(totals.items()), new))
            self.piling = _worth_piling(newest, sum(newest.values()))
            if self.piling:
                self._thin()
        self._known = len(totals)
        return self.size - before

    def _thin(self) -> None:
        """Turn frequent keys into countdowns and rare ones into strangers, which leaves few to merge at the end."""
        frequent, odd = {"": 0}, {}
        for key, total in self.totals.items():
            if not (0 < total < LARGE and len(key) <= SHORT):
                odd[key] = total
            elif total > RARE or not key:
                frequent[key] = total
            else:
                self.strangers[key[-1]].extend([key] * total)
        self.totals.clear()
        self.totals.update(odd)
        for key, total in marshal.loads(marshal.dumps(frequent)).items():  # copies lie side by side in memory
            self.countdowns[key] = repeat(None, maxsize - total)
        self._pile()

    def _pile(self) -> None:
        for end, found in self.strangers.items():
            packed = "\n".join(found)
            if packed.count("\n") < len(found):
                self._piles[end].append(packed)
                self.size += 2 * packed.__sizeof__()  # half the budget is for counting a pile
            else:  # a key holds a line break
                _count_elements(self.totals, found)
        self.strangers.clear()

    def drained(self, most: int) -> Iterator[dict[str, int]]:
        """Yield all totals and forget them. A key comes twice only if its pile has over `most` different keys."""
        totals = self.totals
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
        while self.countdowns:
            key, countdown = self.countdowns.popitem()
            if ones := maxsize - countdown.__length_hint__():
                totals[key] = totals.get(key, 0) + ones
        yield totals
        totals.clear()
        self.size, self._known, self.piling = 0, 0, False


def _worth_piling(different: Collection[str], occurrences: int) -> bool:
    return (
        len(different) > SCATTERED * occurrences
        and sum(map(len, different)) <= SHORT * len(different)
        and len({key[-1:] for key in different}) >= MIN_PILES
    )
