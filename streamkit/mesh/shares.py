"""A node's share of an answer: how it is made from rows, checked on arrival, and merged with the others."""

import functools
from collections.abc import Sequence
from itertools import islice
from operator import iadd
from typing import Any

import msgspec

from streamkit.mesh import reduce, rows
from streamkit.mesh.bodies import too_large
from streamkit.mesh.errors import Refusal, unknown
from streamkit.mesh.query import Query
from streamkit.mesh.reduce import Columns
from streamkit.mesh.rows import Row
from streamkit.plan.result import Counters

BAD_JSON = (ValueError, msgspec.DecodeError, RecursionError)
NO_ROWS = msgspec.Raw(b"[]")


class Share(msgspec.Struct, omit_defaults=True):
    """Holds `rows`, or subtotals in `columns`, or a job's map output in `parts`."""

    count: int  # of rows or records, before any reducing
    node: str = ""
    instance: str = ""
    size: int = 0  # in bytes, roughly
    rows: msgspec.Raw = NO_ROWS
    columns: Columns = {}
    fields: list[str] = []  # of the first row, and any other that the query names and some row has
    parts: list[bytes] = []
    counters: Counters = {}


class Earlier(msgspec.Struct):
    """The body of a chained request."""

    rows: list[Row]
    nodes: list[dict[str, Any]] = []


class Builder:
    """Takes one node's rows, up to a size, and reduces them as far as is safe."""

    def __init__(self, query: Query, limit: int) -> None:
        self._query = query.plain() if query.reducer else query
        self._limit, self.size, self._count = limit, 0, 0
        self._lists: list[bytes] = []
        self._columns: Columns = {name: [] for name in self._query.columns}
        self._fields: dict[str, None] = {}

    def add(self, result: Any) -> "Builder":
        for batch in rows.batches(result):
            self._count += len(batch)
            if self._query.totals:
                self._add_columns(rows.as_dicts(batch))
            else:
                self._lists.append(rows.encode(batch))
                self.size += len(self._lists[-1])
            if self.size > self._limit:
                raise too_large("the function's result", self._limit, 500)
        return self

    def _add_columns(self, batch: list[Row]) -> None:
        """Totals need only some fields, so the rest are never encoded."""
        self._fields |= dict.fromkeys(_fields(batch, self._query))
        for name, values in reduce.as_columns(batch, self._query).items():
            values, size = rows.as_json_values(values, name)
            self._columns[name] += values
            self.size += size

    def share(self) -> Share:
        query, data = self._query, rows.joined(self._lists)
        share = Share(self._count, size=self.size, rows=msgspec.Raw(data))
        if query.totals:
            share.columns, share.fields = reduce.folded(self._columns, query, last=False), list(self._fields)
        elif not query.keeps_all:
            found = rows.decode(data)
            share.fields, kept = _fields(found, query), reduce.distinct(found, query.keys)
            # With keys, another node's row may displace one of our best, and so bring the next one into the result.
            if query.limit is not None and not (query.keys and query.sort):
                kept = reduce.ordered(kept, query)
            if len(kept) < len(found):
                share.rows = msgspec.Raw(msgspec.json.encode(kept))
        return share


def _fields(found: list[Row], query: Query) -> list[str]:
    named = (field for field in query.needed if any(field in row for row in found))
    return [*map(str, islice(found[0], 200)), *named] if found else []


def received(data: bytes, query: Query, of_job: bool) -> Share:
    """Decode another node's share. Whatever is wrong with it must show now, while we can say whose it is."""
    try:
        share = msgspec.json.decode(data, type=Share)
        if not rows.count(share.rows):
            share.rows = NO_ROWS
        if query.totals and not (query.reducer or of_job):
            share.columns = reduce.received(share.columns, query)
    except (*BAD_JSON, ArithmeticError):
        share = Share(0)
    if not (share.node and share.instance):
        raise Refusal(502, "its answer is not a mesh node's")
    share.size = len(data)
    return share


def earlier(body: bytes) -> Earlier:
    try:
        found = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=Earlier | list[Row])
    except BAD_JSON as error:
        raise Refusal(400, f"the body is not an earlier result: {error}", 'send JSON with a list of "rows"') from None
    return found if isinstance(found, Earlier) else Earlier(found)


def merged(shares: Sequence[Share], before: list[Row], query: Query) -> bytes:
    """Return the result's rows as JSON. `before` are an earlier result's, which come first."""
    if query.keeps_all:
        lists = (msgspec.Raw(msgspec.json.encode(before)), *(share.rows for share in shares))
        return rows.joined(data for data in lists if data != NO_ROWS)
    _check_fields(shares, before, query)
    if query.totals:
        parts = [reduce.as_columns(before, query, earlier=True), *(share.columns for share in shares)]
        columns = {name: functools.reduce(iadd, (part[name] for part in parts)) for name in query.columns}
        return reduce.as_json(reduce.rounded(reduce.folded(columns, query, last=True), query), query)
    found = reduce.distinct([*before, *(row for share in shares for row in rows.decode(share.rows))], query.keys)
    return msgspec.json.encode(reduce.ordered(found, query))


def _check_fields(shares: Sequence[Share], before: list[Row], query: Query) -> None:
    """A field is unknown if there are rows and none has it."""
    new = dict.fromkeys(field for share in shares for field in share.fields)
    old = dict.fromkeys(_fields(before, query))
    carried = {total.field for total in query.totals if total.name in old or total.long_name in old}
    for field in query.needed if before or any(share.count for share in shares) else ():
        if field not in new and field not in old and field not in carried:
            raise unknown("field", field, new | old)
    for name in (total.name for total in query.totals if total.kind == "count"):
        if name in new and name in old:
            cause = f'"{name}" in the earlier result may be a count to carry on, or the route\'s own field'
            raise Refusal(400, cause, "name the count otherwise, as in count=rows")
