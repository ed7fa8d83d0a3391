"""Typed bytes, the format of `-io typedbytes`: a type code, then big-endian data."""

import struct
from collections.abc import Callable
from io import BytesIO
from typing import Any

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


def to_string(item: bytes) -> str:
    """Print an object as Java does."""
    code = item[0]
    if code in _LAYOUTS:
        return writables.fixed_string(item[1:], _LAYOUTS[code])
    if code not in (VECTOR, LIST, MAP):
        return writables.java_string(item[5:]) if code == STRING else item[5:].hex()
    body = item[1:-1] if code == LIST else item[5:]
    stream, parts = BytesIO(body), []
    while stream.tell() < len(body):
        parts.append(read_item(stream.read))
    if code != MAP:
        return f"[{', '.join(map(to_string, parts))}]"
    pairs = dict(zip(parts[::2], parts[1::2]))
    if len({key[0] for key in pairs}) > 1 or any(key[0] in (VECTOR, LIST, MAP) for key in pairs):
        raise StreamkitError("Hadoop cannot print a typed bytes map unless its keys are of one simple type")
    return "{" + ", ".join(f"{to_string(key)}={to_string(pairs[key])}" for key in sorted(pairs, key=_natural)) + "}"


def _natural(key: bytes) -> Any:
    if key[0] in _LAYOUTS:
        return struct.unpack(_LAYOUTS[key[0]], key[1:])
    return to_string(key).encode("utf-16-be") if key[0] == STRING else key[5:]
