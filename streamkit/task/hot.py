"""Tells the runner about a reducer's largest groups, where the runner cannot see them itself."""

from __future__ import annotations

import os

from . import failure
from .context import setting
from .wire import WIRE_VARIABLE, Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .reading import Source

LARGE, KEPT = 1000, 3


def watched(groups: Iterator[tuple[Any, Any]], source: Source, wire: Wire) -> Iterator[tuple[Any, Any]]:
    """The emulator counts the records of each key, but the keys of one group in a secondary sort all differ."""
    unseen = wire.descending or setting("mapreduce.framework.name", "local") != "local"
    return _measured(groups, source) if unseen and WIRE_VARIABLE in os.environ else groups


def _measured(groups: Iterator[tuple[Any, Any]], source: Source) -> Iterator[tuple[Any, Any]]:
    largest: list[tuple[int, str]] = []
    position, start, key = source.position, 1, None

    def keep(size: int) -> None:
        largest[:] = sorted([*largest, (size, str(key)[:200])])[-KEPT:]

    for group in groups:
        if (now := position()) - start >= LARGE:  # the record in hand is the new group's first
            keep(now - start)
        start, key = now, group[0]
        yield group
    if position() + 1 - start >= LARGE:
        keep(position() + 1 - start)
    for size, shown in largest:
        failure.note("hot", error="", number=size, key=shown)
