"""Whatever a function returns, as JSON rows. Even the asking node's own go through JSON, so all nodes' are alike."""

import dataclasses
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from itertools import chain, islice, repeat
from pathlib import PurePath
from typing import Any

import msgspec

from streamkit.mesh.errors import Refusal

Row = dict[str, Any]
BATCH = 2000
_NULL, _PRIVATE = re.compile(b"null"), re.compile(b'_(?<="_)')  # both faster than `in`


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
    if hasattr(item, "isoformat"):  # subclasses of datetime, such as pandas', whose missing time differs from itself
        return item.isoformat() if item == item else None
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


def batches(result: Any) -> Iterator[list[Any]]:
    """Yield a result's rows as lists of dicts or of dataclasses; short ones, so that an endless result can be cut."""
    if hasattr(result, "to_pylist"):  # Arrow
        result = result.to_pylist()
    elif hasattr(result, "to_dicts"):  # Polars
        result = result.to_dicts()
    elif hasattr(result, "iterrows"):  # pandas, which would iterate over the columns' names
        result = result.to_dict("records")
    several = type(result) is list or (
        isinstance(result, Iterable) and not isinstance(result, (str, bytes)) and _fields(result) is None
    )
    items = iter(result if several else () if result is None else [result])
    while batch := list(islice(items, BATCH)):
        kinds = set(map(type, batch))
        yield batch if kinds == {dict} or all(map(dataclasses.is_dataclass, kinds)) else list(map(_row, batch))


def as_dicts(batch: list[Any]) -> list[Row]:
    """Return rows whose keys, if not yet their values, are as JSON has them."""
    if type(batch[0]) is dict and set(map(type, batch[0])) <= {str}:
        return batch
    return decode(encode(batch))


def as_json_values(values: list[Any], field: str) -> tuple[list[Any], int]:
    """Return a field's values as another node would read them, and roughly their size. Most are so already."""
    kinds = set(map(type, values))
    if kinds == {str}:
        return values, len("".join(values).encode()) + len(values)
    if kinds == {int} or (kinds == {float} and math.isfinite(sum(values))):
        return values, 8 * len(values)
    data = encode(values, field)
    return msgspec.json.decode(data), len(data)


def encode(items: list[Any], field: str | None = None) -> bytes:
    """Encode rows, or the values of one `field`."""
    data = _encode(items)
    if _PRIVATE.search(data):
        data = _encode(_public(items))
    # JSON has only null for both. That suits NaN, which marks a missing number, but would hide the largest one.
    if _NULL.search(data):
        pairs = chain.from_iterable(map(dict.items, map(_row, items))) if field is None else zip(repeat(field), items)
        for name in (name for name, value in pairs if isinstance(value, float) and math.isinf(value)):
            raise Refusal(500, f'the field "{name}" is infinite, which JSON cannot say')
    return data


def joined(lists: Iterable[bytes | msgspec.Raw]) -> bytes:
    """Join JSON lists, none of which is empty, without reading them."""
    pieces = [piece for data in lists for piece in (b",", memoryview(data)[1:-1])]
    return b"".join([b"[", *pieces[1:], b"]"])
