"""StreamXmlRecordReader: each record runs from a begin mark through an end mark."""

import mmap
from collections.abc import Iterator

from streamkit.errors import StreamkitError
from streamkit.local.formats.splits import Piece
from streamkit.task.lines import MAX_LINE


def _find(data: mmap.mmap, mark: bytes, position: int) -> int:
    """Search as Hadoop does, which never retries the byte that broke a partial match."""
    while (found := data.find(mark, position)) >= 0:
        # Only a partial match that reaches `found` can hide it, and it starts with the mark's first byte.
        while (start := data.find(mark[:1], position, found)) >= 0:
            near = data[start : start + len(mark)]
            position = start + 1 + next(index for index, byte in enumerate(near) if byte != mark[index])
        if position <= found:
            return found
    return -1


def records(piece: Piece, begin: bytes, end: bytes) -> Iterator[tuple[bytes, bytes]]:
    if not piece.length:
        return
    with piece.path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        position = piece.start
        while 0 <= (start := _find(data, begin, position)) < piece.start + piece.length:
            if (stop := _find(data, end, start)) < 0:
                return
            position = stop + len(end)
            if position - start > MAX_LINE:
                raise StreamkitError(f"{piece.path} has a record longer than the limit of {MAX_LINE >> 20} MiB")
            yield data[start:position], b""
