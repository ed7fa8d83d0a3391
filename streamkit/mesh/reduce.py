"""The built-in reduce options. Each gives the same result whether or not nodes apply it to their own rows first."""

import math
import operator
from collections.abc import Callable, Hashable
from decimal import Decimal
from functools import partial
from itertools import repeat
from types import NoneType
from typing import Any

import msgspec

from streamkit.mesh import sums
from streamkit.mesh.errors import Refusal
from streamkit.mesh.query import Query, Total
from streamkit.mesh.rows import Row

Columns = dict[str, list[Any]]

NUMBERS = {int, float, bool}
SAMPLE = 200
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


def _groups(columns: list[list[Any]], size: int) -> tuple[list[int], list[int]]:
    """Return the first row of each row's group, and the first row of each group."""
    safe = [values if _kinds(values) <= {str, int, float} else list(map(_comparable, values)) for values in columns]
    keys = safe[0] if len(safe) == 1 else zip(*safe) if safe else repeat(0)
    firsts: dict[Hashable, int] = {}
    return list(map(firsts.setdefault, keys, range(size))), list(firsts.values())


def as_columns(rows: list[Row], query: Query, earlier: bool = False) -> Columns:
    """Make each row a group of its own. An `earlier` result's rows may hold totals already."""
    columns = {key: column(rows, key) for key in query.keys}
    for total in query.totals:
        values = [1] * len(rows) if total.kind == "count" else column(rows, total.field)
        if earlier:
            values = [row.get(total.long_name, row.get(total.name, value)) for row, value in zip(rows, values)]
        columns[total.name] = values
    return columns


def received(columns: Columns, query: Query) -> Columns:
    """Check another node's subtotals, in which sums too fine for a float are text."""
    if list(columns) != query.columns or len(set(map(len, columns.values()))) != 1:
        raise ValueError("the columns are not those asked for")
    for name in (total.name for total in query.totals if total.kind in ("sum", "count")):
        if not _kinds(columns[name]) <= NUMBERS:
            columns[name] = msgspec.convert(columns[name], list[Decimal | None])
            if not all(number.is_finite() for number in filter(None, columns[name])):
                raise ValueError("a sum is not a number")
    return columns


def folded(columns: Columns, query: Query, last: bool) -> Columns:
    """Merge the groups that have equal keys, in the order of their first appearance."""
    kinds = {total: set(map(type, columns[total.name])) for total in query.totals}
    for total in query.totals:
        _check(total, kinds[total] - {NoneType})
    keys, size = [columns[key] for key in query.keys], len(columns[query.totals[0].name])
    if not last and any(map(_all_differ, keys)):
        return columns
    groups, firsts = _groups(keys, size)
    result = {key: list(map(columns[key].__getitem__, firsts)) for key in query.keys}
    for total in query.totals:
        if total.kind in ("min", "max"):
            result[total.name] = list(map(_extremes(groups, columns[total.name], total).__getitem__, firsts))
        else:
            result[total.name] = sums.by_group(groups, columns[total.name], kinds[total], firsts)
    return result


def _all_differ(keys: list[Any]) -> bool:
    """Then a node gains nothing by merging its own rows. Repeats usually show early."""
    try:
        return len(set(keys[:SAMPLE])) == SAMPLE and len(set(keys)) == len(keys)
    except TypeError:
        return False


def _check(total: Total, kinds: set[type]) -> None:
    if total.kind in ("min", "max"):
        if not (kinds <= NUMBERS or kinds == {str}):
            cause = f'cannot find the {total.kind} of "{total.field}": it is neither all numbers nor all text'
            raise Refusal(400, cause)
    elif odd := kinds - NUMBERS - {Decimal}:
        cause = f'cannot add up "{total.field or total.name}": it holds {min(map(_WORDS.__getitem__, odd))}'
        raise Refusal(400, cause, "have the function return it as a number")


def _extremes(groups: list[int], values: list[Any], total: Total) -> list[Any]:
    best: list[Any] = [None] * len(groups)
    beats = operator.lt if total.kind == "min" else operator.gt
    for group, value in zip(groups, values):
        if value is not None and (best[group] is None or beats(value, best[group])):
            best[group] = value
    return best


def rounded(columns: Columns, query: Query) -> Columns:
    """Turn exact sums into floats. With no keys there is one row, even of no rows."""
    if not query.keys and not columns[query.totals[0].name]:
        return {total.name: [0 if total.kind == "count" else None] for total in query.totals}
    for name in (total.name for total in query.totals):
        if not isinstance(next((value for value in columns[name] if value is not None), None), Decimal):
            continue
        columns[name] = [None if value is None else float(value) for value in columns[name]]
        if math.inf in columns[name] or -math.inf in columns[name]:
            raise Refusal(400, f'the sum of "{name}" is too large for a number')
    return columns


def as_json(columns: Columns, query: Query) -> bytes:
    """Sort, cut and encode rows that are held as columns."""
    if query.sort or query.limit is not None:
        kept = _order(columns.__getitem__, len(columns[query.totals[0].name]), query)
        columns = {name: list(map(values.__getitem__, kept)) for name, values in columns.items()}
    names = {f"f{number}": name for number, name in enumerate(columns)}
    try:
        row = msgspec.defstruct("Row", list(names), rename=names, gc=False)  # several times faster than a dict
    except ValueError:  # a name that needs escaping
        return msgspec.json.encode([dict(zip(columns, values)) for values in zip(*columns.values())])
    return msgspec.json.encode(list(map(row, *columns.values())))


def distinct(rows: list[Row], keys: list[str]) -> list[Row]:
    return list(map(rows.__getitem__, _groups([column(rows, key) for key in keys], len(rows))[1])) if keys else rows


def ordered(rows: list[Row], query: Query) -> list[Row]:
    return list(map(rows.__getitem__, _order(partial(column, rows), len(rows), query)))


def _order(values_of: Callable[[str], list[Any]], size: int, query: Query) -> list[int]:
    """Sort and cut. Ties keep their order, and rows that lack the field come last in either direction."""
    order = list(range(size))
    for field, descending in reversed(query.sort):
        values = values_of(field)
        present, absent = [n for n in order if values[n] is not None], [n for n in order if values[n] is None]
        if not ((kinds := _kinds(values)) <= {int, float} or kinds == {str}):
            values = list(map(_comparable, values))
        order = sorted(present, key=values.__getitem__, reverse=descending) + absent
    return order[: query.limit]
