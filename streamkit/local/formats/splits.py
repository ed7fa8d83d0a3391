"""Cuts the input files into the splits that map tasks read."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from streamkit.plan import codecs
from streamkit.plan.settings import MAPS, MIN_SPLIT, Settings

BLOCK_SIZE = "fs.local.block.size"
CLUSTER_BLOCK = 128 << 20
SLOP = 1.1  # a file's last split may be this much larger


class Piece(NamedTuple):
    path: Path
    start: int
    length: int

    @property
    def whole(self) -> bool:
        return self.start == 0 and self.length >= self.path.stat().st_size

    def __str__(self) -> str:
        return str(self.path) if self.whole else f"{self.path}, bytes {self.start} to {self.start + self.length}"


Split = tuple[Piece, ...]  # several only for CombineTextInputFormat


def length(split: Split) -> int:
    return sum(piece.length for piece in split)


def _splittable(path: Path) -> bool:
    return codecs.suffix_of_file(path.name) in ("", ".bz2")


def _wanted_maps(total: int) -> int:
    """A count from the size alone. Each task costs a start-up and a combiner table, so it grows with the root."""
    return 1 if total < 1 << 20 else 2 ** max(1, math.ceil(math.log2(total / (4 << 20)) / 2))


def by_size(files: list[Path], settings: Settings) -> Iterator[Split]:
    """FileInputFormat's rule."""
    sizes = [path.stat().st_size for path in files]
    goal = sum(sizes) // max(1, settings.number(MAPS, _wanted_maps(sum(sizes))))
    size = max(1, settings.number(MIN_SPLIT, 0), min(goal, settings.number(BLOCK_SIZE, CLUSTER_BLOCK)))
    for path, total in zip(files, sizes):
        start = 0
        while (total - start) / size > SLOP and _splittable(path):
            yield (Piece(path, start, size),)
            start += size
        if start < total or not total:
            yield (Piece(path, start, total - start),)


def combined(files: list[Path], settings: Settings) -> Iterator[Split]:
    """CombineTextInputFormat's rule on one node: fill each split up to the maximum size."""
    limit = settings.number("mapreduce.input.fileinputformat.split.maxsize", 0)
    split: list[Piece] = []
    filled = 0
    for path in files:
        start, total = 0, path.stat().st_size
        while not start or start < total:
            left = total - start
            whole = not limit or left <= limit or not _splittable(path)
            size = left if whole else left // 2 if left < 2 * limit else limit
            split.append(Piece(path, start, size))
            start, filled = start + max(size, 1), filled + size
            if limit and filled >= limit:
                yield tuple(split)
                split, filled = [], 0
    if split:
        yield tuple(split)
