"""Whatever a function returns, as JSON rows. Even the asking node's own go through JSON, so all nodes' are alike."""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from itertools import islice
from pathlib import PurePath
from typing import Any

import msgspec

from streamkit.mesh.bodies import too_large
from streamkit.mesh.errors import Refusal

Row = dict[str, Any]
BATCH = 2000


def _fields(item: Any) -> Row | None:
    """Return an object's public fields, or None if it is a bare value."""
    if isinstance(item, Mapping) or hasattr(item, "keys"):  # sqlite3.Row is no Mapping
        return dict(item)
    for method in ("_asdict", "model_dump"):
        if hasattr(item, method):
            return dict(getattr(item, method)())
    if isinstance(item, (Enum, PurePath, Iterable)) or callable(item) or type(item).__module__ == "uuid":
        return None
    if dataclasses.is_dataclass(item):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item) if field.name[0] != "_"}
    slots = (getattr(owner, "__slots__", ()) for owner in reversed(type(item).__mro__))
    names = [name for group in slots for name in ([group] if isinstance(group, str) else group)]
    names += getattr(item, "__dict__", ())
    return {name: getattr(item, name) for name in names if name[0] != "_" and hasattr(item, name)} or None


def _plain(item: Any) -> Any:
    if hasattr(item, "tolist"):  # NumPy
        return item.tolist()
    if hasattr(item, "isoformat"):  # subclasses of datetime, such as pandas'
        return item.isoformat()
    if isinstance(item, PurePath):
        return str(item)
    for kind in (str, int, float):
        if isinstance(item, kind):
            return kind(item)
    if (fields := _fields(item)) is None:
        raise TypeError(f"a row holds a {type(item).__name__}, which has no JSON form")
    return fields


_encode = msgspec.json.Encoder(enc_hook=_plain, decimal_format="number").encode
decode = msgspec.json.Decoder(list[Row]).decode


class _AnyRow(msgspec.Struct, gc=False):
    pass


def count(data: bytes | msgspec.Raw) -> int:
    """Check that JSON is a list of objects, several times faster than decoding them."""
    return len(msgspec.json.decode(data, type=list[_AnyRow]))


def _public(item: Any) -> Any:
    """msgspec would write a dataclass's private fields too."""
    if isinstance(item, (list, tuple, set, frozenset)):
        return list(map(_public, item))
    fields = None if type(item) in (str, int, float) else _fields(item)
    return item if fields is None else {name: _public(value) for name, value in fields.items()}


def _row(item: Any) -> Row:
    fields = item if type(item) is dict else _fields(item)
    return {"value": item} if fields is None else fields


def _items(result: Any) -> Iterator[Any]:
    if hasattr(result, "to_pylist"):  # Arrow
        result = result.to_pylist()
    elif hasattr(result, "to_dicts"):  # Polars
        result = result.to_dicts()
    elif hasattr(result, "iterrows"):  # pandas, which would iterate over the columns' names
        result = result.to_dict("records")
    if isinstance(result, Iterable) and not isinstance(result, (str, bytes)) and _fields(result) is None:
        return iter(result)
    return iter(() if result is None else [result])


class Writer:
    """Collects rows as JSON, up to a size, so that an endless generator ends."""

    def __init__(self, limit: int) -> None:
        self._limit, self._size, self._pieces = limit, 0, list[bytes]()

    def add(self, result: Any) -> "Writer":
        items = _items(result)
        while batch := list(islice(items, BATCH)):
            if not all(kind is dict or dataclasses.is_dataclass(kind) for kind in set(map(type, batch))):
                batch = list(map(_row, batch))
            data = _encode(batch)
            if b'"_' in data:
                data = _encode(_public(batch))
            if b"null" in data:
                _refuse_infinity(map(_row, batch))
            self._pieces.append(data[1:-1])
            self._size += len(data)
            if self._size > self._limit:
                raise too_large("the function's result", self._limit, 500)
        return self

    def json(self) -> bytes:
        return b"[%b]" % b",".join(self._pieces)


def _refuse_infinity(rows: Iterable[Row]) -> None:
    """JSON has null for it. That suits NaN, which marks a missing number, but would hide the largest one."""
    for name in (name for row in rows for name, value in row.items() if isinstance(value, float) and math.isinf(value)):
        raise Refusal(500, f'the field "{name}" is infinite, which JSON cannot say')
