"""Keys and values as plain text, for final output and for every program that is not a streamkit task."""

from __future__ import annotations

import _json

from .errors import TaskError
from .values import json_encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_dumps = json_encoder(_json.encode_basestring, ": ", ", ")


def encode(item: Any) -> str:
    """A str stays as it is, a tuple becomes columns, and anything else JSON."""
    if isinstance(item, str):
        if "\n" in item or "\r" in item:
            raise TaskError(
                f"plain output cannot hold a line break: {item!r:.200}\n"
                "  fix: replace it, or yield the text inside a list or dict, which is written as JSON"
            )
        return str.__str__(item)
    if isinstance(item, tuple):
        columns = []
        for field in item:  # the two usual types need no call
            if type(field) is str and field.isprintable():
                columns.append(field)
            else:
                columns.append(f"{field}" if type(field) is int else _column(field))
        return "\t".join(columns)
    if isinstance(item, bytes):
        return encode(item.decode("utf-8", "surrogateescape"))
    return _dumps(item)


def _column(item: Any) -> str:
    text = encode(item)
    if "\t" in text and not isinstance(item, tuple):
        raise TaskError(
            f"a tab inside a tuple's field would shift the columns: {item!r:.200}\n"
            "  fix: replace it, or yield a list, which is written as JSON"
        )
    return text
