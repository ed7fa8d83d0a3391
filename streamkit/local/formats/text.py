"""Reads the lines that a split owns."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np

from streamkit.errors import StreamkitError
from streamkit.local.columns import Ints, Slices, find_all, view
from streamkit.local.formats import bzip
from streamkit.local.formats.splits import Piece, Split
from streamkit.plan import codecs
from streamkit.task.lines import BOM, MAX_LINE, unix_ends

CHUNK = 1 << 20
NO_LIMIT = (1 << 31) - 1


def _ends(delimiter: bytes) -> re.Pattern[bytes]:
    return re.compile(re.escape(delimiter) or rb"\r\n|\r|\n")


def _too_long() -> StreamkitError:
    return StreamkitError(f"an input record is longer than the limit of {MAX_LINE >> 20} MiB")


def _next_record(stream: BinaryIO, position: int, delimiter: bytes) -> int:
    """Return the end of the first delimiter at or after `position`, or the file's size."""
    pattern = _ends(delimiter)
    window, margin = 1 << 12, len(delimiter) + 1
    while data := os.pread(stream.fileno(), window + margin, position):
        if (found := pattern.search(data)) and found.start() < window:
            return position + found.end()
        position, window = position + min(window, len(data)), min(4 * window, CHUNK)
    return position


def _owned(piece: Piece, delimiter: bytes, max_length: int = NO_LIMIT) -> list[tuple[int, Iterator[bytes]]]:
    """Return the stretches of a piece's records, each with its offset.

    It owns the records that start after its own start and no later than its end; the first owns offset 0 too.
    """
    if (suffix := codecs.suffix_of_file(piece.path.name)) == ".bz2" and not piece.whole:
        return [_owned_blocks(piece, delimiter)]
    if suffix:
        return [(0, _whole_file(piece.path, suffix))]
    with piece.path.open("rb", buffering=0) as stream:
        start = piece.start and _next_record(stream, piece.start, delimiter)
        border = piece.start + piece.length
        cuts = [start, _next_record(stream, border, delimiter)]
        # Hadoop gives up on an overlong line at the border, and takes what follows for a record of its own.
        # After a CR it reads on, to see whether an LF follows.
        overlong = max_length <= piece.length and _next_record(stream, border - max_length, delimiter) > border
        if overlong and (delimiter or os.pread(stream.fileno(), 1, border - 1) != b"\r"):
            cuts = [min(start, border), border, cuts[1]]
    return [(low, read_range(piece.path, low, high)) for low, high in pairwise(cuts)]


def _first_record(chunks: Iterator[bytes], delimiter: bytes) -> tuple[bytes, bytes]:
    """Return a stream up to the end of its first delimiter, and what was read beyond that."""
    held = bytearray()
    for chunk in chunks:
        searched = max(0, len(held) - len(delimiter) - 2)
        held += chunk
        if (found := _ends(delimiter).search(held, searched)) and found.end() < len(held):  # a CR may be half a CRLF
            return bytes(held[: found.end()]), bytes(held[found.end() :])
        if len(held) > MAX_LINE:
            raise _too_long()
    return bytes(held), b""


def _owned_blocks(piece: Piece, delimiter: bytes) -> tuple[int, Iterator[bytes]]:
    """The same rule for bzip2, with the borders moved to where blocks begin. Offsets count on from the piece's."""
    path, border = piece.path, piece.start + piece.length

    def content() -> Iterator[bytes]:
        chunk = b""
        for chunk in bzip.unpacked(path, piece.start, border):
            yield chunk
        if chunk or not piece.start:
            yield _first_record(bzip.unpacked(path, border, path.stat().st_size), delimiter)[0]

    if not piece.start:
        return 0, content()
    skipped, rest = _first_record(chunks := content(), delimiter)
    return piece.start + len(skipped), chain([rest], chunks)


def _whole_file(path: Path, suffix: str) -> Iterator[bytes]:
    with path.open("rb") as stream:
        yield from codecs.decompressed(stream, suffix, str(path))


def read_range(path: Path, start: int, end: int) -> Iterator[bytes]:
    with path.open("rb", buffering=0) as stream:
        while start < end and (chunk := os.pread(stream.fileno(), min(CHUNK, end - start), start)):
            start += len(chunk)
            yield chunk


def _without_bom(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head = b""
    while len(head) < len(BOM) and (chunk := next(chunks, b"")):
        head += chunk
    yield head.removeprefix(BOM)
    yield from chunks


def stream(piece: Piece) -> Iterator[tuple[bytes, int | None]]:
    """Yield a piece's lines as a mapper reads them by default, in chunks that may end anywhere.

    Each comes with its offset if the file holds it just so.
    """
    ((start, chunks),) = _owned(piece, b"")
    latest, end, last = b"", start, b"\n"

    def noted() -> Iterator[bytes]:
        nonlocal latest, end
        for latest in chunks:
            end += len(latest)
            yield latest

    stored = not codecs.suffix_of_file(piece.path.name)
    for last in filter(None, unix_ends(noted() if start else _without_bom(noted()))):
        yield last, end - len(last) if stored and last is latest else None
    if not last.endswith(b"\n"):
        yield b"\n", None


def lines_before(piece: Piece) -> int:
    """Count the lines that a file's earlier splits own."""
    earlier = stream(Piece(piece.path, 0, piece.start)) if piece.start else ()
    return sum(chunk.count(b"\n") for chunk, _ in earlier)


def _cut(block: bytes, delimiter: bytes) -> tuple[Ints, Ints]:
    """Return where each whole record's content ends, and where the next record starts."""
    if delimiter or b"\r" not in block:
        ends = find_all(block, delimiter or b"\n")
        return ends, ends + max(len(delimiter), 1)
    data = view(block)
    marks = np.flatnonzero((data == 10) | (data == 13))
    paired = np.zeros(len(marks) + 1, np.bool_)  # paired[i]: mark i is the LF of a CRLF
    paired[1:-1] = (data[marks[:-1]] == 13) & (data[marks[1:]] == 10) & (np.diff(marks) == 1)
    return marks[~paired[:-1]], marks[~paired[1:]] + 1


def _blocks(chunks: Iterable[bytes], delimiter: bytes) -> Iterator[tuple[bytes, Ints, Ints]]:
    held, size, wanted = [], 0, 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size < wanted:
            continue
        block = b"".join(held)
        # A final CR may be half of a CRLF.
        ends, nexts = _cut(block if delimiter else block.removesuffix(b"\r"), delimiter)
        if len(ends):
            yield block, ends, nexts
        held = [block[nexts[-1] :] if len(ends) else block]
        size = len(held[0])
        wanted = 2 * size  # so that a long record is not scanned again for each chunk
        if size > MAX_LINE:
            raise _too_long()
    if block := b"".join(held):
        ends, nexts = _cut(block, delimiter)
        if not len(ends) or nexts[-1] < len(block):
            ends, nexts = np.append(ends, len(block)), np.append(nexts, len(block))
        yield block, ends, nexts


def records(piece: Piece, delimiter: bytes, max_length: int) -> Iterator[tuple[Ints, Slices]]:
    """Yield the byte offsets and the contents of a piece's records."""
    for offset, chunks in _owned(piece, delimiter, max_length):
        yield from _records(offset, chunks, delimiter, max_length)


def _records(offset: int, chunks: Iterable[bytes], delimiter: bytes, max_length: int) -> Iterator[tuple[Ints, Slices]]:
    for block, ends, nexts in _blocks(chunks, delimiter):
        starts = np.concatenate([[0], nexts[:-1]])
        offsets = starts + offset
        if not offset and ends[0] >= len(BOM) and block.startswith(BOM):
            starts[0] = len(BOM)
        keep = (nexts > starts) & (nexts - starts < max_length)
        if keep.any():
            yield offsets[keep], Slices(view(block), starts[keep], ends[keep])
        offset += int(nexts[-1])


def by_lines(files: list[Path], count: int) -> Iterator[Split]:
    """NLineInputFormat's splits. It moves each border back by a byte, since a split skips its first line."""
    for path in files:
        if codecs.suffix_of_file(path.name):
            raise StreamkitError(f"NLineInputFormat cannot split the compressed file {path}", fix="decompress it")
        size, borders, seen = path.stat().st_size, [], 0
        for offsets, _ in records(Piece(path, 0, size), b"", size + 1):
            borders += offsets[-seen % count :: count].tolist()
            seen += len(offsets)
        borders = borders or [0] * bool(size)  # a byte order mark alone is a line here, though not a record
        for start, end in zip(borders, [*borders[1:], size]):
            yield (Piece(path, max(start - 1, 0), end - max(start, 1)),)
