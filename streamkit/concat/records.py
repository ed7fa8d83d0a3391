"""Which files can be joined, and what their records and ids are."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from io import BytesIO
from itertools import repeat
from operator import attrgetter
from types import SimpleNamespace
from typing import Annotated, Any, BinaryIO, cast

from streamkit.errors import StreamkitError
from streamkit.plan import codecs
from streamkit.task import TaskError, lines

LONGEST_ID = 200
SNIFFED = 1024

_BY_SUFFIX = {
    ".parquet": "Parquet",
    ".orc": "ORC",
    ".avro": "Avro",
    ".seq": "SequenceFile",
    ".arrow": "Arrow",
    ".zip": "ZIP",
    ".tar": "tar",
    ".tgz": "tar",
    ".xz": "xz",
    ".zst": "Zstandard",
    ".snappy": "Snappy",
    ".lz4": "LZ4",
    ".lzo": "LZO",
}
_BY_START = {
    b"PAR1\x15": "Parquet",
    b"Obj\x01": "Avro",
    b"SEQ\x06": "SequenceFile",
    b"ARROW1\0": "Arrow",
    b"PK\x03\x04": "ZIP",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"\x1f\x8b": "gzip without the suffix .gz",
    **{b"BZh%d1AY&SY" % level: "bzip2 without the suffix .bz2" for level in range(1, 10)},
    b"\xff\xfe": "UTF-16",
    b"\xfe\xff": "UTF-16",
    b"%PDF-": "PDF",
}
_STARTS = tuple(_BY_START)
_OPEN_DOCUMENT = re.compile(rb"\s*[{\[][ \t]*[\r\n]").match
_parse = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).decode


def _refusal(path: str, form: str) -> StreamkitError:
    cause = f"this is {form}, which cannot be joined line by line"
    return StreamkitError(cause, where=path, fix="move it out of the folder, or convert it to one record a line")


def check_name(path: str) -> None:
    if form := _BY_SUFFIX.get(path[path.rfind(".") :].lower()):
        raise _refusal(path, form)


def _check_start(path: str, start: bytes) -> None:
    if start.startswith(_STARTS):
        raise _refusal(path, next(form for magic, form in _BY_START.items() if start.startswith(magic)))
    if b"\0" in start:  # ORC's mark alone could be text, such as an HL7 segment
        raise _refusal(path, "ORC" if start.startswith(b"ORC") else "binary data")
    if _OPEN_DOCUMENT(start):
        raise _refusal(path, "JSON spread over several lines")


def decompressed(path: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Unpack a file if its suffix says so, as Hadoop would."""
    rest = iter(chunks)
    if not (suffix := codecs.suffix_of_file(path)):
        return rest
    return codecs.decompressed(cast(BinaryIO, SimpleNamespace(read=lambda size: next(rest, b""))), suffix, path)


def blocks(path: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield text in blocks of whole lines. The last line gets an end if it has none."""
    try:
        yield from lines.whole_lines(chunks)
    except TaskError as error:
        raise StreamkitError(str(error), where=path) from None


def source_blocks(path: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield what a source adds to a merged file. Its byte order mark would become part of a record there."""
    found = lines.without_bom(blocks(path, decompressed(path, chunks)))
    for first in found:
        _check_start(path, first[:SNIFFED])
        yield first
        yield from found


def split(block: bytes) -> list[bytes]:
    """A record is a line that is not blank. As in Hadoop, LF, CRLF and CR each end one."""
    found = block.splitlines() if b"\r" in block else map(bytes.removesuffix, BytesIO(block), repeat(b"\n"))
    return list(filter(bytes.strip, found))


def digest(record: bytes) -> bytes:
    return hashlib.sha256(record).digest()[:16]


def _id_of(record: bytes, id_field: str) -> str | bytes:
    try:
        value = _parse(record.decode("utf-8", "surrogateescape"))
        for step in (id_field,) if id_field in value else id_field.split("."):
            value = value[step]
    except (ValueError, KeyError, TypeError, RecursionError):
        return digest(record)
    if not value or not isinstance(value, str):
        return digest(record)
    return value if len(value) <= LONGEST_ID else f"{value[:LONGEST_ID]}...{digest(ascii(value).encode()).hex()}"


@cache
def _quick_parser(id_field: str) -> Callable[[bytes], Any] | None:
    """msgspec builds only the id, and raises unless it is a short string at the top level. Nodes may lack it."""
    try:
        import msgspec

        short = Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_ID)]
        return msgspec.json.Decoder(msgspec.defstruct("Record", [("id", short)], rename={"id": id_field})).decode
    except (ImportError, ValueError):
        return None


def ids(found: list[bytes], id_field: str) -> Sequence[str | bytes]:
    """Give each record's id as text, or its digest as bytes if it has no id."""
    if not id_field:
        return list(map(digest, found))
    if parse := _quick_parser(id_field):
        with suppress(Exception):  # a node may have any release, and before 0.21 its errors are no ValueErrors
            return list(map(attrgetter("id"), map(parse, found)))
    return [_id_of(record, id_field) for record in found]
