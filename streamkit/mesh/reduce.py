"""The built-in reduce options. Each gives the same result whether or not nodes apply it to their own rows first."""

import decimal
import math
import operator
from collections.abc import Hashable, Iterable
from decimal import Decimal
from itertools import repeat
from types import NoneType
from typing import Any

import msgspec

from streamkit.mesh.errors import Refusal
from streamkit.mesh.query import Query, Total
from streamkit.mesh.rows import Row

Columns = dict[str, list[Any]]

NUMBERS = {int, float, bool}
_EXACT = decimal.Context(prec=5000)  # more digits than lie between the largest and the smallest number
_RANKS = {bool: 0, int: 1, float: 1, str: 2, list: 3, dict: 4}
_WORDS: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


def column(rows: list[Row], field: str) -> list[Any]:
    return list(map(dict.get, rows, repeat(field)))


def _kinds(values: list[Any]) -> set[type]:
    return set(map(type, values)) - {NoneType}


def _comparable(value: Any) -> tuple[int, Any]:
    """Lists and objects cannot be hashed or ordered, and Python takes true for 1."""
    kind = type(value)
    return _RANKS.get(kind, 5), msgspec.json.encode(value, order="sorted") if kind in (list, dict) else value


def _group_keys(columns: list[list[Any]]) -> Iterable[Hashable]:
    safe = [values if _kinds(values) <= {str, int, float} else list(map(_comparable, values)) for values in columns]
    return safe[0] if len(safe) == 1 else zip(*safe)


def _groups(columns: list[list[Any]], size: int) -> tuple[list[int], list[int]]:
    """Return the first row of each row's group, and the first row of each group."""
    firsts: dict[Hashable, int] = {}
    return list(map(firsts.setdefault, _group_keys(columns) if columns else repeat(0), range(size))), [*firsts.values()]


def as_columns(rows: list[Row], query: Query, earlier: bool = False) -> Columns:
    """Make each row a group of its own. An `earlier` result's rows may hold totals already."""
    columns = {key: column(rows, key) for key in query.keys}
    for total in query.totals:
        values = [1] * len(rows) if total.kind == "count" else column(rows, total.field)
        if earlier:
            values = [row.get(total.long_name, row.get(total.name, value)) for row, value in zip(rows, values)]
        if total.kind in ("sum", "count"):
            if odd := _kinds(values) - NUMBERS:
                cause = f'cannot add up "{total.field or total.name}": it holds {min(map(_WORDS.__getitem__, odd))}'
                raise Refusal(400, cause, "have the function return it as a number")
            values = _exact(values)
        columns[total.name] = values
    return columns


def _exact(numbers: list[Any]) -> list[Any]:
    """Take floats as the decimals that JSON shows. Then sums do not depend on order, and 0.1 + 0.2 is 0.3."""
    if float not in _kinds(numbers):
        return numbers
    return [Decimal(repr(number)) if type(number) is float else number for number in numbers]


def received(columns: Columns, query: Query) -> Columns:
    """Check another node's subtotals, in which decimals are text."""
    if list(columns) != query.columns or len(set(map(len, columns.values()))) != 1:
        raise ValueError("the columns are not those asked for")
    for name in (total.name for total in query.totals if total.kind in ("sum", "count")):
        if not _kinds(columns[name]) <= {int}:
            columns[name] = [Decimal(n) if type(n) is str else n for n in columns[name]]
            if not all(type(n) in (int, NoneType) or (type(n) is Decimal and n.is_finite()) for n in columns[name]):
                raise ValueError("a sum is not a number")
    return columns


def folded(columns: Columns, query: Query) -> Columns:
    """Merge the groups that have equal keys, in the order of their first appearance."""
    size = len(columns[query.totals[0].name])
    groups, firsts = _groups([columns[key] for key in query.keys], size)
    result = {key: list(map(columns[key].__getitem__, firsts)) for key in query.keys}
    for total in query.totals:
        fold = _extremes if total.kind in ("min", "max") else _sums
        result[total.name] = list(map(fold(groups, columns[total.name], total).__getitem__, firsts))
    return result


def _sums(groups: list[int], values: list[Any], total: Total) -> list[Any]:
    sums: list[Any] = [None] * len(groups)
    with decimal.localcontext(_EXACT):
        for group, value in zip(groups, values):
            if value is not None:
                sums[group] = value + (0 if sums[group] is None else sums[group])
    return sums


def _extremes(groups: list[int], values: list[Any], total: Total) -> list[Any]:
    if not ((kinds := _kinds(values)) <= NUMBERS or kinds == {str}):
        raise Refusal(400, f'cannot find the {total.kind} of "{total.field}": it is neither all numbers nor all text')
    best: list[Any] = [None] * len(groups)
    beats = operator.lt if total.kind == "min" else operator.gt
    for group, value in zip(groups, values):
        if value is not None and (best[group] is None or beats(value, best[group])):
            best[group] = value
    return best


def as_rows(columns: Columns, query: Query) -> list[Row]:
    if not query.keys and not columns[query.totals[0].name]:
        return [{total.name: 0 if total.kind == "count" else None for total in query.totals}]
    rows: list[Row] = [{} for _ in columns[query.totals[0].name]]
    for name, values in columns.items():
        if Decimal in _kinds(values):
            values = [float(value) if type(value) is Decimal else value for value in values]
            if math.inf in values or -math.inf in values:
                raise Refusal(400, f'the sum of "{name}" is too large for a number')
        for row, value in zip(rows, values):
            row[name] = value
    return rows


def distinct(rows: list[Row], keys: list[str]) -> list[Row]:
    return list(map(rows.__getitem__, _groups([column(rows, key) for key in keys], len(rows))[1])) if keys else rows


def ordered(rows: list[Row], query: Query) -> list[Row]:
    """Sort and cut. Ties keep their order, and rows that lack the field come last in either direction."""
    for field, descending in reversed(query.sort):
        values = column(rows, field)
        present = [index for index, value in enumerate(values) if value is not None]
        absent = [row for row, value in zip(rows, values) if value is None] if len(present) < len(rows) else []
        if not ((kinds := _kinds(values)) <= {int, float} or kinds == {str}):
            values = list(map(_comparable, values))
        present.sort(key=values.__getitem__, reverse=descending)
        rows = [*map(rows.__getitem__, present), *absent]
    return rows[: query.limit]
