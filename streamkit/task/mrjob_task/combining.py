"""Runs an MRJob's combiner inside its mapper, in bounded memory, on what it would have read through JSONProtocol."""

from __future__ import annotations

import os
from collections import defaultdict
from itertools import chain, repeat

from .. import combine
from ..shaking import COMBINE_VARIABLE
from ..tally import KEY_COST, Tally
from .records import dumps, loads_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from .records import Pairs

    Groups = Iterable[tuple[Any, Iterator[Any]]]

TEXT_COST = 60  # a str's header and its place in a list
DECODED_AT_ONCE = 1024


def passes() -> int:
    """How often the combiner runs. Only `streamkit test` asks for anything but once."""
    return int(os.environ.get(COMBINE_VARIABLE, "1"))


def combined(pairs: Pairs, apply: Callable[[Groups], Pairs]) -> Pairs:
    """`apply` calls the combiner on each group."""
    for later in reversed(range(passes())):
        # A budget that holds a few keys makes the next pass combine partial results.
        pairs = apply(chain.from_iterable(_counts(iter(pairs), 4 * KEY_COST if later else combine.BUDGET)))
    return pairs


def _counts(pairs: Iterator[tuple[Any, Any]], budget: int) -> Iterator[Groups]:
    """While every pair is (str, 1), counting the keys says all. The first other pair hands over to `_texts`."""
    other: list[tuple[Any, Any]] = []

    def ones() -> Iterator[tuple[Any, Any]]:
        one, text = 1, str
        for key, value in pairs:
            if value is not one or type(key) is not text:  # the tally would take a key that merely equals a str
                other.append((key, value))
                return
            yield key, value

    for counts in Tally(budget).batches(ones(), combine.STRIDE):
        yield zip(counts, map(repeat, repeat(1), counts.values()))
    if other:
        yield from _texts(chain(other, pairs), budget)


def _texts(pairs: Pairs, budget: int) -> Iterator[Groups]:
    """Hold keys and values as JSON, so that the mapper may go on to change what it has yielded."""
    table: defaultdict[str, list[str]] = defaultdict(list)
    size, key_cost = 0, KEY_COST
    for key, value in pairs:
        key, value = dumps(key), dumps(value)
        held = table[key]
        size += len(value) + TEXT_COST if held else len(value) + len(key) + key_cost + TEXT_COST
        held.append(value)
        if size > budget:
            yield _decoded(table)
            table.clear()
            size = 0
    yield _decoded(table)


def _decoded(table: dict[str, list[str]]) -> Groups:
    return zip(_lazily(list(table)), map(_lazily, table.values()))


def _lazily(texts: list[str]) -> Iterator[Any]:
    if len(texts) <= DECODED_AT_ONCE:
        return iter(loads_all(texts))
    starts = range(0, len(texts), DECODED_AT_ONCE)
    return chain.from_iterable(loads_all(texts[start : start + DECODED_AT_ONCE]) for start in starts)
