"""Typed values as JSON, plus `b"..."` for a value that is bytes.

The standard library encodes, because ujson rounds a Decimal without a word. ujson decodes where a node has it.
"""

from __future__ import annotations

import _json

from .errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_loads: Callable[[str], Any] | None = None


def _convert(value: Any) -> Any:
    if type(value).__module__ == "numpy" and type(value.tolist()) is not type(value):
        return value.tolist()
    fix = "yield str(value), which is exact" if type(value).__name__ == "Decimal" else "convert it to a JSON type"
    raise TaskError(f"JSON cannot hold a {type(value).__name__}: {value!r:.200}\n  fix: {fix}")


def json_encoder(quote: Callable[[str], str], colon: str, comma: str) -> Callable[[Any], str]:
    """Keep the encoder that `json.dumps` builds anew for each call, which costs more than encoding a small value."""
    chunks = _json.make_encoder(None, _convert, quote, None, colon, comma, False, False, True)

    def dumps(value: Any) -> str:
        if type(value) is str:
            return quote(value)
        if value is None:
            return "null"
        if isinstance(value, bytes):
            return "b" + quote(value.decode("latin-1"))
        try:
            return "".join(chunks(value, 0))
        except (TypeError, ValueError, RecursionError) as error:
            raise TaskError(f"JSON cannot hold this value: {error}") from None

    return dumps


encode = json_encoder(_json.encode_basestring_ascii, ":", ",")


def _parser() -> Callable[[str], Any]:
    try:
        import ujson

        # Earlier releases lose precision or refuse large integers.
        if tuple(map(int, ujson.__version__.split(".")[:2])) >= (5, 10):
            return ujson.loads
    except ImportError:
        pass
    import json

    return json.loads


def decode(text: str) -> Any:
    global _loads
    if _loads is None:
        _loads = _parser()
    return _loads(text[1:]).encode("latin-1") if text[:1] == "b" else _loads(text)


def decode_all(texts: list[str]) -> list[Any]:
    """Decode many values in one call to the parser."""
    try:
        values: list[Any] = decode(f"[{','.join(texts)}]")
        if len(values) == len(texts):
            return values
    except ValueError:  # bytes are among them, or one is damaged
        pass
    return list(map(decode, texts))
