"""Adds up the ints of str keys in bounded memory, without a cache miss for each rare key.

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
    from typing import Any

KEY_COST = 160  # a dict entry, with its key's and its value's objects
MANY = 20_000  # keys in the table when piling may begin: just before a dict next doubles
SHORT = 32  # the mean length of keys that are worth piling
RARE = 2  # the highest total that gets no countdown
LARGE = maxsize // 2  # a total that is too high to begin a countdown with
SCATTERED = 0.95  # different keys for each occurrence of a new one
MIN_PILES = 8
CHECK_EVERY = 128  # strides between looks at whether piling still pays

_NOTHING = object()


class Tally:
    """Takes pairs of a str and an int. The first other pair ends up in `refused`.

    While piling, a key that counts as 1 takes the `next` of its countdown, which needs no second lookup and no new int.
    If it has none, it goes to the strangers of its last character. The empty key always has one.
    """

    def __init__(self, budget: int) -> None:
        self.refused: list[tuple[Any, Any]] = []
        self._budget = budget
        self._totals: dict[str, int] = {}
        self._countdowns: dict[str, repeat[None]] = {}
        self._strangers: dict[str, list[str]] = defaultdict(list)
        self._piles: dict[str, list[str]] = defaultdict(list)
        self._piling = False
        self._size = 0  # estimated bytes
        self._known = self._settled = 0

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
        totals, strangers = self._totals, self._strangers
        find, countdown_of = totals.get, self._countdowns.get
        one, advance, kind, text, number = 1, next, type, str, int  # locals are quicker than builtins
        piled = one if self._piling else _NOTHING
        value: Any = _NOTHING
        for key, value in pairs:
            try:
                if value is piled:
                    countdown = countdown_of(key)
                    if countdown is not None:
                        advance(countdown)
                        continue
                    if kind(key) is text:
                        strangers[key[-1]].append(key)
                        continue
                elif value is one or kind(value) is number:  # each such call is a twentieth of a word count
                    total = find(key)
                    if total is not None:
                        totals[key] = total + value
                        continue
                    if kind(key) is text:
                        totals[key] = value
                        continue
            except TypeError:  # the key has no hash
                pass
            self.refused.append((key, value))
            return False
        return value is not _NOTHING

    def _settle(self) -> int:
        """Return the bytes that were added since the last call."""
        totals, before = self._totals, self._size
        self._settled += 1
        if self._piling:
            if not self._settled % CHECK_EVERY:
                found = list(chain.from_iterable(self._strangers.values()))
                self._piling = _worth_piling(set(found), len(found))
            self._pile()
        new = len(totals) - self._known
        self._size += sum(map(len, islice(reversed(totals), new))) + KEY_COST * new
        if self._known < MANY <= len(totals) and not self._countdowns:  # just once, so no piled key has a countdown
            newest = dict(islice(reversed(totals.items()), new))
            self._piling = _worth_piling(newest, sum(newest.values()))
            if self._piling:
                self._thin()
        self._known = len(totals)
        return self._size - before

    def _thin(self) -> None:
        """Turn frequent keys into countdowns and rare ones into strangers, which leaves few to merge at the end."""
        frequent, odd = {"": 0}, {}
        for key, total in self._totals.items():
            if not (0 < total < LARGE and len(key) <= SHORT):
                odd[key] = total
            elif total > RARE or not key:
                frequent[key] = total
            else:
                self._strangers[key[-1]].extend([key] * total)
        self._totals.clear()
        self._totals.update(odd)
        for key, total in marshal.loads(marshal.dumps(frequent)).items():  # copies lie side by side in memory
            self._countdowns[key] = repeat(None, maxsize - total)
        self._pile()

    def _pile(self) -> None:
        for end, found in self._strangers.items():
            packed = "\n".join(found)
            if packed.count("\n") < len(found):
                self._piles[end].append(packed)
                self._size += 2 * packed.__sizeof__()  # half the budget is for counting a pile
            else:  # a key holds a line break
                _count_elements(self._totals, found)
        self._strangers.clear()

    def _drained(self) -> Iterator[dict[str, int]]:
        """Yield all totals and forget them. A key comes twice only if its pile's table outgrows half the budget."""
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
        while self._countdowns:
            key, countdown = self._countdowns.popitem()
            if ones := maxsize - countdown.__length_hint__():
                totals[key] = totals.get(key, 0) + ones
        yield totals
        totals.clear()
        self._size, self._known, self._piling = 0, 0, False


def _worth_piling(different: Collection[str], occurrences: int) -> bool:
    return (
        len(different) > SCATTERED * occurrences
        and sum(map(len, different)) <= SHORT * len(different)
        and len({key[-1:] for key in different}) >= MIN_PILES
    )
