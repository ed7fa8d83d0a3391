"""Hadoop's key and value classes: how each is serialised, and how Java prints it.

A record holds each item in its serialised form, less the length that precedes a Text or a BytesWritable.
"""

import re
import struct
from collections.abc import Callable

import numpy as np

from streamkit.errors import StreamkitError
from streamkit.local.columns import Ints, Slices, Strings, cast, to_arrow
from streamkit.local.records import BYTES, LONG, NULL, TEXT, TYPED, Records

# The fixed-width classes: their layout, and their code in typed bytes.
FIXED = {
    "ByteWritable": (">b", 1),
    "BooleanWritable": (">?", 2),
    "IntWritable": (">i", 3),
    LONG: (">q", 4),
    "FloatWritable": (">f", 5),
    "DoubleWritable": (">d", 6),
}
VARIABLE = ("VIntWritable", "VLongWritable")


def java_name(kind: str) -> str:
    return f"org.apache.hadoop.{'typedbytes' if kind == TYPED else 'io'}.{kind}"


def kind_of(name: str) -> str:
    kind = name.strip().rpartition(".")[2]
    if kind not in (TEXT, BYTES, TYPED, NULL, *FIXED, *VARIABLE) or java_name(kind) != name.strip():
        raise StreamkitError(f"the key or value class {name} is not supported", fix="run the job on Hadoop")
    return kind


def vint(value: int) -> bytes:
    """Hadoop's variable-length integer."""
    if -112 <= value <= 127:
        return value.to_bytes(1, signed=True)
    magnitude = ~value if value < 0 else value
    size = (magnitude.bit_length() + 7) // 8
    return ((-120 if value < 0 else -112) - size).to_bytes(1, signed=True) + magnitude.to_bytes(size)


def read_vint(read: Callable[[int], bytes]) -> int:
    first = int.from_bytes(read(1), signed=True)
    if first >= -112:
        return first
    return ~int.from_bytes(read(-120 - first)) if first < -120 else int.from_bytes(read(-112 - first))


def serialised(item: bytes, kind: str) -> bytes:
    return vint(len(item)) + item if kind == TEXT else len(item).to_bytes(4) + item if kind in (BYTES, TYPED) else item


def from_serialised(data: bytes, kind: str) -> bytes:
    if kind == TEXT:
        return data[1:] if data[:1] < b"\x80" else data[1 + 0x90 - data[0] :]
    return data[4:] if kind in (BYTES, TYPED) else data


def serialised_size(records: Records) -> int:
    total, sizes = len(records.data) - 2 * records.size, np.diff(records.offsets)
    longest = int(sizes.max(initial=0))
    for column, kind in enumerate(records.kinds):
        if kind != TEXT:
            total += 4 * records.size * (kind in (BYTES, TYPED))
            continue
        total += records.size
        if longest > 127:
            lengths = sizes - records.key_lengths - 2 if column else records.key_lengths
            total += sum(int(np.count_nonzero(lengths >= 1 << bits)) for bits in (7, 8, 16, 24) if longest >> bits)
    return total


def java_string(data: bytes) -> str:
    """Decode as Hadoop's Text does. Java replaces an encoded surrogate once, where Python replaces each byte."""
    if b"\xed" in data:
        data = re.sub(rb"\xed[\xa0-\xbf][\x80-\xbf]?", "\ufffd".encode(), data)
    return data.decode(errors="replace")


def java_number(value: float | np.float32) -> str:
    """Format as Double.toString or Float.toString."""
    if not np.isfinite(value):
        return "NaN" if value != value else "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(float(value)) < 1e7:
        return np.format_float_positional(value, trim="0")
    digits, _, exponent = np.format_float_scientific(value, trim="0").partition("e")
    return f"{digits}E{int(exponent)}"


def fixed_string(item: bytes, layout: str) -> str:
    (value,) = struct.unpack(layout, item)
    return java_number(np.float32(value) if layout == ">f" else value) if layout in ">f >d" else str(value).lower()


def to_string(item: bytes, kind: str) -> bytes:
    """Java's toString, as UTF-8."""
    if kind == TYPED:
        from streamkit.local.formats import typedbytes

        return typedbytes.to_string(item).encode()
    if kind in FIXED:
        return fixed_string(item, FIXED[kind][0]).encode()
    if kind in VARIABLE:
        from io import BytesIO

        return b"%d" % read_vint(BytesIO(item).read)
    return item.hex(" ").encode() if kind == BYTES else b"(null)" if kind == NULL else item


def strings_of(items: Slices, kind: str) -> Slices:
    """`to_string` for a column."""
    if kind == TEXT:
        return items
    if kind == LONG:
        return Strings.from_arrow(cast(to_arrow(items.take().data.view(">i8")), "large_string")).slices
    return Strings.of([to_string(item, kind) for item in items.tolist()]).slices


def longs(values: Ints) -> Slices:
    """A column of LongWritable."""
    return Strings(values.astype(">i8").view(np.uint8), np.arange(0, 8 * len(values) + 1, 8)).slices
