"""Reads a stretch of a bzip2 file, the one kind of compressed file that Hadoop splits.

Each block begins with a mark of 48 bits, at any bit of the file, and another mark ends each stream. A block belongs to
the split that holds the first byte of its mark. To be unpacked, it is made into a stream of its own.
"""

import os
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from streamkit.plan import codecs

BLOCK, END, NO_MARK = 0x314159265359, 0x177245385090, 0
HEADER, MARK, CRC = 32, 48, 32  # bits
WINDOW = 1 << 18
MAX_BLOCK = 8 * (4 << 20)  # bits; 900 kB of data never grow to that

# A mark covers the first 16 bits of one of the file's 32-bit words. These are those bits, by how far before it begins.
_PARTS = [(mark >> 32 - before & 0xFFFF, before, mark) for before in reversed(range(32)) for mark in (BLOCK, END)]
_IS_PART = np.zeros(1 << 16, np.bool_)
_IS_PART[[part for part, _, _ in _PARTS]] = True


def _bits(file: int, start: int, end: int) -> int:
    data = os.pread(file, -(-end // 8) - start // 8, start // 8)
    return int.from_bytes(data) >> -end % 8 & (1 << end - start) - 1


def _marks(file: int, start: int) -> Iterator[tuple[int, int]]:
    """Yield the bit at which each mark begins, and the mark, from the byte `start` on."""
    for position in range(start, os.fstat(file).st_size, WINDOW):
        data = os.pread(file, WINDOW, position)
        words = np.frombuffer(data, ">u2", len(data) // 2)[::2]
        likely = np.flatnonzero(_IS_PART.take(words))
        for index, word in zip(likely.tolist(), words[likely].tolist()):
            for part, before, mark in _PARTS:
                if part != word:
                    continue
                place = 8 * position + 32 * index - before
                if place >= 8 * start and _bits(file, place, place + MARK) == mark:
                    yield place, mark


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
