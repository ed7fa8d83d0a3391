"""Folds the values of equal keys inside the mapper, in bounded memory."""

from __future__ import annotations

from itertools import chain, islice
from sys import getsizeof

from . import keys, values
from .tally import KEY_COST, Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from .writing import Batch

BUDGET = 96 << 20  # estimated bytes held before the values are folded
VALUE_COST = 24  # a list slot, and the share of ints that are objects of their own
STRIDE = 1 << 12  # pairs between looks at the budget, and few enough for their keys to stay in the cache

_NOTHING = object()
_ZERO, _ONE = keys.encode(0), keys.encode(1)
_TEXT, _NUMBERS = frozenset({str, bytes}), frozenset({int, float, bool, type(None)})
_ATOMS = _TEXT | _NUMBERS


class _Exact:
    """A key that Python would confuse with another: True equals 1, but is another key on the wire."""

    __slots__ = ("key", "text")

    def __init__(self, key: Any, text: str) -> None:
        self.key, self.text = key, text

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Exact) and self.text == other.text


def _admitted(key: Any) -> tuple[Any, int]:
    """Return what stands for a key in the table, and its size."""
    if type(key) is tuple and _TEXT.issuperset(map(type, key)):
        return key, sum(map(len, key)) + 60 * len(key) + 40
    text = keys.encode(key)
    ambiguous = keys.TRUE in text or keys.FALSE in text or _ZERO in text or _ONE in text
    return _Exact(key, text) if ambiguous else key, 4 * len(text) + 100


def frozen(value: Any) -> tuple[Any, int]:
    """Return a value that the mapper cannot change after yielding it, and its size."""
    kind = type(value)
    if kind in _ATOMS:
        return value, 50 + (len(value) if kind in _TEXT else 0)
    if kind is tuple or kind is list:
        if _NUMBERS.issuperset(map(type, value)):
            return value[:], 60 + 40 * len(value)
        if _ATOMS.issuperset(map(type, value)):
            return value[:], 60 + sum(map(getsizeof, value))
    text = values.encode(value)
    copy = values.decode(text)
    return tuple(copy) if isinstance(value, tuple) else copy, 200 + 8 * len(text)


def combined(pairs: Iterable[tuple[Any, Any]], fold: Callable[[list[Any]], Any]) -> Iterator[Batch]:
    """Yield the folded pairs in batches. Each is valid only until the next is asked for."""
    return _sums(pairs) if fold is sum else _tables(pairs, fold)


def _sums(pairs: Iterable[tuple[Any, Any]]) -> Iterator[Batch]:
    """Counting is the usual case, and needs no lists. The first pair of another type hands over to `_tables`."""
    tally, pairs = Tally(BUDGET), iter(pairs)
    yield from tally.batches(pairs, STRIDE)
    if tally.refused:
        yield from _tables(chain(tally.refused, pairs), sum)


def _tables(pairs: Iterable[tuple[Any, Any]], fold: Callable[[list[Any]], Any]) -> Iterator[Batch]:
    table: dict[Any, list[Any]] = {}
    find = table.get
    key_bytes = value_bytes = 0
    pairs, ended = iter(pairs), False
    while not ended:
        value: Any = _NOTHING
        for key, value in islice(pairs, STRIDE):
            try:
                held = find(key)
            except TypeError:
                keys.encode(key)  # says what is wrong with it
                raise
            if held is None:
                if type(key) is str:
                    size = len(key) + 50
                else:
                    key, size = _admitted(key)
                    held = find(key) if type(key) is _Exact else None
                if held is None:
                    held = table[key] = []
                    key_bytes += KEY_COST + size
                    if key_bytes > BUDGET:
                        held.append(frozen(value)[0])
                        break
            if type(value) is int:
                held.append(value)
            else:
                value, size = frozen(value)
                held.append(value)
                value_bytes += size
                if value_bytes > BUDGET:
                    break
        ended = value is _NOTHING
        value_bytes += STRIDE * VALUE_COST
        if ended or key_bytes + value_bytes > BUDGET:
            if not ended and key_bytes < BUDGET // 2:
                value_bytes = _fold_in_place(table, fold)
            if ended or key_bytes + value_bytes > BUDGET * 3 // 4:
                yield zip(
                    [key.key if type(key) is _Exact else key for key in table],
                    [fold(held) if len(held) > 1 else held[0] for held in table.values()],
                )
                table.clear()
                key_bytes = value_bytes = 0


def _fold_in_place(table: dict[Any, list[Any]], fold: Callable[[list[Any]], Any]) -> int:
    """Leave one value for each key, and return the bytes that they take."""
    total = 0
    for key, held in table.items():
        if len(held) > 1:
            held = table[key] = [fold(held)]
        if type(held[0]) is not int:
            held[0], size = frozen(held[0])
            total += size
    return total
