"""Hadoop's SequenceFile, version 6: uncompressed, or compressed by record or by block."""

import os
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain

from streamkit.errors import StreamkitError
from streamkit.local import writables
from streamkit.local.formats.binary import Reader, batched
from streamkit.local.formats.splits import Piece
from streamkit.local.formats.text import read_range
from streamkit.local.records import Kinds, Records
from streamkit.plan import codecs

MAGIC = b"SEQ\x06"
ESCAPE = b"\xff" * 4  # in place of a record's length: a sync mark follows
SYNC_INTERVAL = 100 << 10
BLOCK_SIZE = 1_000_000


def _string(reader: Reader) -> bytes:
    return reader.read(writables.read_vint(reader.read))


def _next_sync(piece: Piece, mark: bytes, size: int) -> int:
    position, tail = piece.start, b""
    for chunk in read_range(piece.path, piece.start, size):
        if (found := (tail + chunk).find(mark)) >= 0:
            return position - len(tail) + found
        position, tail = position + len(chunk), (tail + chunk)[1 - len(mark) :]
    return size


def read(piece: Piece) -> Iterator[Records]:
    """Yield the records from the first sync mark in a piece to the first one after it."""
    name, size = str(piece.path), piece.path.stat().st_size
    reader = Reader(read_range(piece.path, 0, size), name)
    if size < len(MAGIC) or reader.read(len(MAGIC)) != MAGIC:
        raise StreamkitError(f"{name} is not a SequenceFile of version 6", fix="check the input format")
    key_kind, value_kind = (writables.kind_of(_string(reader).decode(errors="replace")) for _ in range(2))
    compressed, in_blocks = reader.read(2)
    suffix = codecs.suffix_of_codec(_string(reader).decode(errors="replace")) if compressed else ""
    for _ in range(2 * reader.int32()):
        _string(reader)
    mark = ESCAPE + reader.read(16)
    # Hadoop takes the header's own mark for the first one, even for a split that starts inside the header.
    start = reader.tell() if piece.start < reader.tell() else _next_sync(piece, mark, size)
    end = piece.start + piece.length
    if start >= end and piece.start:
        return

    def inflated(data: bytes) -> Reader:
        return Reader(codecs.decompressed(BytesIO(data), suffix, name), name)

    def pairs(reader: Reader) -> Iterator[tuple[bytes, bytes]]:
        while reader.more():
            position, length = start + reader.tell(), reader.int32()
            if length == -1:
                if reader.read(16) != mark[4:]:
                    raise StreamkitError(f"{name} is damaged at byte {position}: the sync mark is wrong")
                if position >= end:
                    return
                if in_blocks and reader.more():
                    count = writables.read_vint(reader.read)
                    key_sizes, keys, value_sizes, values = (inflated(_string(reader)) for _ in range(4))
                    for _ in range(count):
                        key = keys.read(writables.read_vint(key_sizes.read))
                        yield key, values.read(writables.read_vint(value_sizes.read))
            else:
                key = reader.read(reader.int32())
                value = reader.read(length - len(key))
                yield key, inflated(value).rest() if compressed else value

    found = pairs(Reader(read_range(piece.path, start, size), name))
    stripped = ((writables.from_serialised(k, key_kind), writables.from_serialised(v, value_kind)) for k, v in found)
    yield from batched(stripped, (key_kind, value_kind))


def write(batches: Iterable[Records], kinds: Kinds, codec: str, in_blocks: bool) -> Iterator[bytes]:
    """Yield a file's bytes. `codec` is a class name, or "" for no compression."""

    def string(data: bytes) -> bytes:
        return writables.vint(len(data)) + data

    def deflated(data: bytes) -> bytes:
        compressor = codecs.compressor(codecs.suffix_of_codec(codec))
        return compressor.compress(data) + compressor.flush()

    def block(pairs: list[tuple[bytes, bytes]]) -> bytes:
        columns = ((b"".join(map(writables.vint, map(len, items))), b"".join(items)) for items in zip(*pairs))
        return mark + writables.vint(len(pairs)) + b"".join(string(deflated(data)) for data in chain(*columns))

    mark, in_blocks = ESCAPE + os.urandom(16), in_blocks and bool(codec)
    classes = b"".join(string(writables.java_name(kind).encode()) for kind in kinds)
    compression = bytes([bool(codec), in_blocks]) + (string(codec.encode()) if codec else b"")
    yield MAGIC + classes + compression + bytes(4) + mark[4:]
    held, since = [], 0
    for batch in batches:
        if batch.kinds != kinds:
            raise StreamkitError(
                f"the SequenceFile is for {' and '.join(kinds)}, but the records are {' and '.join(batch.kinds)}",
                fix="set mapreduce.job.output.key.class and mapreduce.job.output.value.class",
            )
        out = []
        for key, value in zip(batch.keys.tolist(), batch.values.tolist()):
            key, value = writables.serialised(key, kinds[0]), writables.serialised(value, kinds[1])
            if in_blocks:
                held.append((key, value))
                if (since := since + len(key) + len(value)) >= BLOCK_SIZE:
                    out.append(block(held))
                    held, since = [], 0
                continue
            if since >= SYNC_INTERVAL:
                out.append(mark)
                since = 0
            value = deflated(value) if codec else value
            out.append((len(key) + len(value)).to_bytes(4) + len(key).to_bytes(4) + key + value)
            since += len(out[-1])
        yield b"".join(out)
    if held:
        yield block(held)
