"""Cuts a byte stream into blocks of whole lines, by Hadoop's rule that LF, CRLF and a bare CR each end a line."""

from __future__ import annotations

from .errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

BOM = b"\xef\xbb\xbf"
MAX_LINE = 256 << 20


def unix_ends(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Turn every line end into LF."""
    after_cr = False
    for chunk in filter(None, chunks):
        rest = chunk[1:] if after_cr and chunk.startswith(b"\n") else chunk
        after_cr = chunk.endswith(b"\r")
        if b"\r" in rest:
            stripped = rest.replace(b"\r", b"")  # much quicker than replacing two bytes, and right if no CR is bare
            bare = len(rest) - len(stripped) > rest.count(b"\r\n")
            rest = rest.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if bare else stripped
        yield rest


def whole_lines(chunks: Iterable[bytes], size: int = 0) -> Iterator[bytes]:
    return map(b"".join, line_pieces(chunks, size))


def line_pieces(chunks: Iterable[bytes], size: int = 0) -> Iterator[list[bytes | memoryview]]:
    """Yield blocks that end in LF, in pieces, without waiting for more input unless a `size` is given.

    With one, a block ends at the first LF that gives it that many bytes, however the input was chunked.
    """
    held: list[bytes | memoryview] = []
    total = 0
    for chunk in chunks:
        start = 0
        while end := 1 + (chunk.find(b"\n", start + max(0, size - total - 1)) if size else chunk.rfind(b"\n", start)):
            yield [*held, chunk if end - start == len(chunk) else memoryview(chunk)[start:end]]
            held, total, start = [], 0, end
        if start < len(chunk):
            held.append(memoryview(chunk)[start:])
            total += len(chunk) - start
        if total > size + MAX_LINE:
            raise TaskError(
                f"a line is longer than the limit of {MAX_LINE >> 20} MiB\n"
                "  fix: end each record with a line break, or check that the data is text"
            )
    if total:
        yield held if held[-1][-1:] == b"\n" else [*held, b"\n"]


def without_bom(blocks: Iterable[bytes]) -> Iterator[bytes]:
    blocks = iter(blocks)
    for first in blocks:
        yield first.removeprefix(BOM)
        yield from blocks
