"""Reads a stretch of a bzip2 file, the one kind of compressed file that Hadoop splits.

Each block begins with a mark of 48 bits, at any bit of the file, and another mark ends each stream. A block belongs to
the split that holds the first byte of its mark. To be unpacked, it is made into a stream of its own.
"""

import os
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, pairwise
from pathlib import Path

from streamkit.plan import codecs

BLOCK, END, NO_MARK = 0x314159265359, 0x177245385090, 0
HEADER, MARK, CRC = 32, 48, 32  # bits
WINDOW = 1 << 18
MAX_BLOCK = 8 * (4 << 20)  # bits; 900 kB of data never grow to that

# Whichever bit a mark starts at, the five bytes after its first are all its own.
_PATTERNS = [(mark, bit, (mark << 8 - bit).to_bytes(7)[1:6]) for mark in (BLOCK, END) for bit in range(8)]


def _bits(file: int, start: int, end: int) -> int:
    data = os.pread(file, -(-end // 8) - start // 8, start // 8)
    return int.from_bytes(data) >> -end % 8 & (1 << end - start) - 1


def _marks(file: int, start: int) -> Iterator[tuple[int, int]]:
    """Yield each mark from the byte `start` on, after the bit at which it begins."""
    while data := os.pread(file, WINDOW + 5, start):
        found = []
        for mark, bit, pattern in _PATTERNS:
            at = 0
            while (at := data.find(pattern, at + 1)) > 0:
                if _bits(file, place := 8 * (start + at - 1) + bit, place + MARK) == mark:
                    found.append((place, mark))
        yield from sorted(found)
        start += WINDOW


def _as_stream(file: int, start: int, end: int) -> BytesIO:
    """A stream of one block has that block's checksum."""
    bits = (_bits(file, start, end) << MARK | END) << CRC | _bits(file, start + MARK, start + MARK + CRC)
    size = end - start + MARK + CRC
    return BytesIO(b"BZh9" + (bits << -size % 8).to_bytes(-(-size // 8)))


def unpacked(path: Path, start: int, end: int) -> Iterator[bytes]:
    """Yield the content of the blocks that belong to the bytes from `start` to `end`."""
    # The first block is always the first split's, however short that is.
    start, end = (border and max(border, HEADER // 8 + 1) for border in (start, end))
    with path.open("rb", buffering=0) as stream:
        file = stream.fileno()
        marks = chain([(0, NO_MARK)] * (not start), _marks(file, start), [(8 * os.fstat(file).st_size, NO_MARK)])
        for (place, mark), (next_place, next_mark) in pairwise(marks):
            if place // 8 >= end:
                return
            if mark == BLOCK and next_mark and MARK + CRC < next_place - place < MAX_BLOCK:
                yield from codecs.decompressed(_as_stream(file, place, next_place), ".bz2", str(path))
                continue
            # Only a header may lie between blocks. Anything more could be a block whose mark is damaged.
            stream_end = -(-(place + MARK + CRC) // 8) * 8 if mark else 0
            if mark == BLOCK or next_place != stream_end + HEADER * bool(next_mark):
                raise codecs.damaged(str(path), ".bz2", f"it is cut short or damaged after byte {place // 8}")
