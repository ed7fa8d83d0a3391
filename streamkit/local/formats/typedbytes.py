"""Typed bytes, the format of `-io typedbytes`: a type code, then big-endian data."""

import struct
from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple

from streamkit.errors import StreamkitError
from streamkit.local import writables
from streamkit.local.records import BYTES, NULL, TEXT, TYPED

RAW, STRING, VECTOR, LIST, MAP, WRITABLE, END = 0, 7, 8, 9, 10, 50, 255
MAX_DEPTH = 100

_LAYOUTS = {code: layout for layout, code in writables.FIXED.values()}

Read = Callable[[int], bytes]  # returns exactly that many bytes, or raises


def encode(item: bytes, kind: str) -> bytes:
    if kind == TYPED:
        return item
    if kind in writables.FIXED:
        return bytes([writables.FIXED[kind][1]]) + item
    if kind in writables.VARIABLE:
        value = writables.read_vint(BytesIO(item).read)
        return struct.pack(">bi", 3, value) if kind == "VIntWritable" else struct.pack(">bq", 4, value)
    if kind == NULL:
        name = writables.java_name(NULL).encode()
        item = len(name).to_bytes(4) + name
    elif kind == TEXT and not item.isascii():
        item = writables.java_string(item).encode()
    return struct.pack(">bi", {TEXT: STRING, BYTES: RAW, NULL: WRITABLE}[kind], len(item)) + item


def read_item(read: Read, depth: int = 0) -> bytes:
    """Return the next object still encoded, or b"" for the mark that ends a list."""
    code = read(1)
    if code[0] in _LAYOUTS:
        return code + read(struct.calcsize(_LAYOUTS[code[0]]))
    if code[0] == END:
        return b""
    if depth > MAX_DEPTH:
        raise StreamkitError(f"typed bytes are nested deeper than the limit of {MAX_DEPTH}")
    if code[0] == LIST:
        return code + b"".join(iter(lambda: read_item(read, depth + 1), b"")) + bytes([END])
    if code[0] not in (RAW, STRING, VECTOR, MAP) and not WRITABLE <= code[0] <= 200:
        raise StreamkitError(f"the output is not typed bytes: there is no type {code[0]}")
    size = read(4)
    if code[0] not in (VECTOR, MAP):
        return code + size + read(int.from_bytes(size))
    body = bytearray(code + size)
    for _ in range(int.from_bytes(size) * (2 if code[0] == MAP else 1)):
        if not (item := read_item(read, depth + 1)):
            raise StreamkitError("the output is not typed bytes: a list's end mark is inside a vector or a map")
        body += item
    return bytes(body)


class _Java(NamedTuple):
    text: str
    hash: int  # Java's hashCode, which decides the order in which a map prints


def to_string(item: bytes) -> str:
    return writables.java_string(item[5:]) if item[0] == STRING else _decode(item).text


def _fold(start: int, units: list[int]) -> int:
    for unit in units:
        start = (31 * start + unit) & 0xFFFFFFFF
    return start


def _decode(item: bytes) -> _Java:
    code = item[0]
    if code in _LAYOUTS:
        bits = int.from_bytes(item[1:], signed=code == 1)
        hashed = (1231 if bits else 1237) if code == 2 else (bits ^ bits >> 32 if len(item) == 9 else bits)
        return _Java(writables.fixed_string(item[1:], _LAYOUTS[code]), hashed & 0xFFFFFFFF)
    if code == STRING:
        text = writables.java_string(item[5:])
        return _Java(text, _fold(0, memoryview(text.encode("utf-16-le")).cast("H").tolist()))
    if code not in (VECTOR, LIST, MAP):
        return _Java(item[5:].hex(), _fold(1, memoryview(item[5:]).cast("b").tolist()))
    body = item[1:-1] if code == LIST else item[5:]
    stream, raw = BytesIO(body), []
    while stream.tell() < len(body):
        raw.append(read_item(stream.read))
    if code != MAP:
        items = [_decode(part) for part in raw]
        return _Java(f"[{', '.join(part.text for part in items)}]", _fold(1, [part.hash for part in items]))
    pairs = [(_decode(key), _decode(value)) for key, value in dict(zip(raw[::2], raw[1::2])).items()]
    buckets = 16
    while len(pairs) > buckets * 3 // 4:
        buckets *= 2
    pairs.sort(key=lambda pair: (pair[0].hash ^ pair[0].hash >> 16) % buckets)
    text = ", ".join(f"{key.text}={value.text}" for key, value in pairs)
    return _Java(f"{{{text}}}", sum(key.hash ^ value.hash for key, value in pairs) & 0xFFFFFFFF)
