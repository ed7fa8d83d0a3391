"""Typed keys as text. Equal keys give equal bytes, and byte order is the keys' natural order.

A str stands for itself. Control characters in it are escaped, which frees them to mark the other types.
No mark is a tab, so a tuple is one field to Hadoop and needs no key-field option.
"""

from __future__ import annotations

from operator import itemgetter

from .errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

TUPLE_END, FIELD_END, NONE, FALSE, TRUE, MINUS_INF, NEGATIVE, POSITIVE, INF, BYTES, TUPLE, REVERSED = map(
    chr, range(0x0F, 0x1B)
)
ESCAPE = "\x1f"
INFINITY = float("inf")

_ESCAPES = {code: ESCAPE + chr(code + 0x40) for code in range(0x20)}
_CONSTANTS = {NONE: None, FALSE: False, TRUE: True, MINUS_INF: -INFINITY, INF: INFINITY}
_FLIP_HEX = str.maketrans("0123456789abcdef", "fedcba9876543210")
# Mirrors the printable range, so that a larger magnitude sorts first. DEL ends it: -1 follows -1.5.
_FLIP_NUMBER = {code: 0x9E - code for code in range(0x20, 0x7F)}
_DIGITS = itemgetter(slice(2, None))
_LONG = 62  # digits from which the length is spelled out
_SHORT = 10 ** (_LONG - 1)
_LEADS = [POSITIVE + chr(0x40 + size) for size in range(_LONG)]


def encode(key: Any) -> str:
    kind = type(key)
    if kind is str:
        return key if key.isprintable() else key.translate(_ESCAPES)  # type: ignore[no-any-return]
    if kind is int:
        return _number(key < 0, str(abs(key)))
    if kind is tuple or isinstance(key, tuple):
        text = TUPLE
        for field in key:  # the two usual types need no call
            if type(field) is str and field.isprintable():
                text = f"{text}{field}{FIELD_END}"
            elif type(field) is int and 0 <= field < _SHORT:
                digits = f"{field}"
                text = f"{text}{_LEADS[len(digits)]}{digits}{FIELD_END}"
            else:
                text = f"{text}{encode(field)}{FIELD_END}"
        return text + TUPLE_END
    if isinstance(key, bytes):
        return BYTES + encode(key.decode("utf-8", "surrogateescape"))
    if key is None or kind is bool:
        return NONE if key is None else TRUE if key else FALSE
    if isinstance(key, float):
        return _float(float(key))
    if isinstance(key, str):
        return key.translate(_ESCAPES)
    if isinstance(key, int):
        return encode(int(key))
    if kind.__module__ == "numpy" and key.ndim == 0 and type(key.item()) is not kind:
        return encode(key.item())
    raise TaskError(
        f"a key cannot be a {kind.__name__}: {key!r:.200}\n"
        "  fix: use str, bytes, int, float, bool, None or a tuple of them"
    )


def encode_reversed(key: Any) -> str:
    """Encode a key so that it sorts in the opposite order."""
    return REVERSED + (encode(key) + FIELD_END).encode("utf-8", "surrogateescape").hex().translate(_FLIP_HEX)


def _float(key: float) -> str:
    if key != key:
        raise TaskError("a key cannot be NaN, since NaN equals nothing\n  fix: use None for a missing number")
    if abs(key) == INFINITY:
        return INF if key > 0 else MINUS_INF
    if key.is_integer():
        return encode(int(key))
    digits, _, exponent = repr(abs(key)).partition("e")
    if exponent:  # always negative, since a float that is large enough for an exponent is an integer
        digits = "0." + "0" * (-int(exponent) - 1) + digits.replace(".", "")
    whole, _, fraction = digits.partition(".")
    return _number(key < 0, whole, "." + fraction)


def _number(negative: bool, whole: str, fraction: str = "") -> str:
    size = len(whole)
    text = f"{chr(0x40 + size)}{whole}{fraction}" if size < _LONG else f"~{size:09}{whole}"
    return f"{NEGATIVE}{text.translate(_FLIP_NUMBER)}\x7f" if negative else POSITIVE + text


def decode(text: str) -> Any:
    mark = text[:1]
    if mark >= ESCAPE or not mark:
        if ESCAPE not in text:
            return text
        first, *rest = text.split(ESCAPE)
        return first + "".join([chr(ord(part[0]) - 0x40) + part[1:] for part in rest])
    if mark == POSITIVE:
        return float(text[2:]) if "." in text else int(text[11:] if text[1] == "~" else text[2:])
    if mark == TUPLE:
        return _tuple(text)
    if mark == NEGATIVE:
        return -decode(POSITIVE + text[1:-1].translate(_FLIP_NUMBER))
    if mark == BYTES:
        return decode(text[1:]).encode("utf-8", "surrogateescape")
    if mark == REVERSED:
        return decode(bytes.fromhex(text[1:].translate(_FLIP_HEX))[:-1].decode("utf-8", "surrogateescape"))
    return _CONSTANTS[text]


def decode_all(texts: list[str]) -> Iterable[Any]:
    """Decode many keys. Where all have one shape, as they usually do, a whole column is handled at once."""
    first, last, joined = min(texts)[:1], max(texts)[:1], "".join(texts)
    if first >= " " and ESCAPE not in joined:
        return texts
    if first == last == POSITIVE and "." not in joined and "~" not in joined:
        return map(int, map(_DIGITS, texts))
    if first == last == TUPLE and joined.count(TUPLE) == len(texts):
        width = texts[0].count(FIELD_END)
        # Each tuple's fields, and then a cell with its end mark.
        cells = joined[1:].replace(TUPLE, FIELD_END).split(FIELD_END)
        if width and cells[width :: width + 1] == [TUPLE_END] * len(texts) and len(cells) == len(texts) * (width + 1):
            return zip(*[decode_all(cells[column :: width + 1]) for column in range(width)])
    return map(decode, texts)


def _tuple(text: str) -> tuple[Any, ...]:
    fields = text[1:-1].split(FIELD_END)[:-1]
    if text.count(TUPLE) > 1:  # join the pieces of nested tuples again
        pieces, fields, depth = fields, [], 0
        for piece in pieces:
            fields.append(fields.pop() + FIELD_END + piece if depth else piece)
            depth += piece.count(TUPLE) - piece.count(TUPLE_END)
    return tuple([field if field >= " " and ESCAPE not in field else decode(field) for field in fields])
