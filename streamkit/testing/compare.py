"""Compares two outputs as unordered lines, and describes their difference key by key."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

ROUNDING = 1e-12  # of a number's size; allowed on top of any tolerance above zero
SHOWN_KEYS, SHOWN_LINES, SHOWN_CHARS = 10, 3, 200
LOOK_AHEAD = 50  # among one key's lines in numeric order, for the one that matches

_NUMBER = re.compile(r"(?<![\w.])(-?[0-9]{1,300}(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)(?![\w.])")


class Difference(NamedTuple):
    """The values of one key's lines that only one side has."""

    key: str
    left: list[str]
    right: list[str]

    @property
    def size(self) -> tuple[bool, int]:
        """A value that changed says more than a key that came or went, so it counts as smaller."""
        return not (self.left and self.right), sum(map(len, (self.key, *self.left, *self.right)))


def differences(left: Iterable[str], right: Iterable[str], tolerance: float = 0) -> list[Difference]:
    ours, theirs = Counter(map(_trimmed, left)), Counter(map(_trimmed, right))
    alike: defaultdict[tuple[str, ...], tuple[list[_Line], list[_Line]]] = defaultdict(lambda: ([], []))
    for side, lines in enumerate((ours - theirs, theirs - ours)):
        for text in filter(None, lines.elements()):
            shape, line = _parsed(text, tolerance)
            alike[shape][side].append(line)
    found: dict[str, Difference] = {}
    for sides in alike.values():
        for side, unmatched in enumerate(_unmatched(*sides, tolerance)):
            for line in unmatched:
                key, _, value = line.text.partition("\t")
                difference = found.setdefault(key, Difference(key, [], []))
                (difference.right if side else difference.left).append(value)
    return [Difference(key, sorted(one), sorted(other)) for key, one, other in sorted(found.values())]


def _trimmed(line: str) -> str:
    """Hadoop ends a line that has no value with a tab, which editors remove and spreadsheets add."""
    return line.rstrip("\t")


class _Line(NamedTuple):
    numbers: list[int | float]
    text: str


def _parsed(text: str, tolerance: float) -> tuple[tuple[str, ...], _Line]:
    """Return what must match exactly, and the numbers that need only be near."""
    fields = list(map(_canonical, text.split("\t")))
    if not tolerance:
        return tuple(fields), _Line([], text)
    # A key is exact, unless it is itself a computed number.
    key = fields.pop(0) if len(fields) > 1 and not (_NUMBER.fullmatch(fields[0]) and "." in fields[0]) else ""
    pieces = _NUMBER.split("\t".join(fields))
    numbers = [int(piece) if piece.lstrip("-").isdigit() else float(piece) for piece in pieces[1::2]]
    padded = [piece if re.match("-?0[0-9]", piece) else "" for piece in pieces[1::2]]  # 007 is a name
    return (key, *pieces[::2], *padded), _Line(numbers, text)


def _canonical(field: str) -> str:
    """The members of a JSON object have no order."""
    if "{" in field and field[0] in "[{":
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(field), sort_keys=True, ensure_ascii=False)
    return field


def _unmatched(left: list[_Line], right: list[_Line], tolerance: float) -> tuple[list[_Line], list[_Line]]:
    def near(one: float, other: float) -> bool:
        if isinstance(one, int) and isinstance(other, int):
            return one == other
        return math.isclose(one, other, rel_tol=ROUNDING, abs_tol=tolerance * (1 + 1e-9))

    waiting, alone, passed = sorted(right, reverse=True), [], []
    for line in sorted(left):
        while len(waiting) > LOOK_AHEAD and waiting[-LOOK_AHEAD // 2] < line:
            if all(map(near, line.numbers, waiting[-1].numbers)):
                break
            passed.append(waiting.pop())
        for place in range(1, min(len(waiting), LOOK_AHEAD) + 1):
            if all(map(near, line.numbers, waiting[-place].numbers)):
                del waiting[-place]
                break
        else:
            alone.append(line)
    return alone, passed + waiting


def described(found: Sequence[Difference], left: str, right: str, limit: int = SHOWN_KEYS) -> list[str]:
    """`left` and `right` label the two sides."""
    width = max(len(left), len(right)) + 1
    lines = []
    for key, *sides in found[:limit]:
        lines.append(f"key {key[:SHOWN_CHARS]!r}")
        values = [value for side in sides for value in side[:SHOWN_LINES]]
        # Of long values, show the place where they part.
        long = all(sides) and max(map(len, values)) > SHOWN_CHARS
        same = sum(1 for _ in takewhile(lambda chars: len(set(chars)) == 1, zip(*values))) if long else 0
        for label, side in zip((left, right), sides):
            shown = [_shown(value, max(0, same - 40)) for value in side[:SHOWN_LINES]] or ["(no such line)"]
            shown += [f"(and {len(side) - SHOWN_LINES:,} more lines)"] * (len(side) > SHOWN_LINES)
            lines += [f"  {'' if row else label + ':':<{width}} {text}" for row, text in enumerate(shown)]
    return lines


def _shown(value: str, start: int) -> str:
    text = "..." * bool(start) + value[start : start + SHOWN_CHARS] + "..." * (len(value) > start + SHOWN_CHARS)
    plain = text and text == text.strip() and text.replace("\t", "").isprintable()
    return text.replace("\t", "\\t") if plain else repr(text)
