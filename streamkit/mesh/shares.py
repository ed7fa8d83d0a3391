"""A node's share of an answer: how it is made from rows, checked on arrival, and merged with the others."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

import msgspec

from streamkit.mesh import reduce, rows
from streamkit.mesh.errors import Refusal, unknown
from streamkit.mesh.query import Query
from streamkit.mesh.reduce import Columns
from streamkit.mesh.rows import Row
from streamkit.plan.result import Counters

BAD_JSON = (ValueError, msgspec.DecodeError, RecursionError)


class Share(msgspec.Struct, omit_defaults=True):
    """Holds `rows`, or subtotals in `columns`, or a job's map output in `parts`."""

    count: int  # of rows or records, before any reducing
    node: str = ""
    instance: str = ""
    size: int = 0  # in bytes, roughly
    rows: msgspec.Raw = msgspec.Raw(b"[]")
    columns: Columns = {}
    fields: list[str] = []  # of the first row, and any other that the query names and some row has
    parts: list[bytes] = []
    counters: Counters = {}


class Earlier(msgspec.Struct):
    """The body of a chained request."""

    rows: list[Row]
    nodes: list[dict[str, Any]] = []


def of_rows(data: bytes, query: Query) -> Share:
    """Reduce one node's rows as far as is safe."""
    if query.keeps_all or query.reducer:
        return Share(rows.count(data), size=len(data), rows=msgspec.Raw(data))
    found = rows.decode(data)
    share = Share(len(found), size=len(data), fields=_fields(found, query))
    if query.totals:
        share.columns = reduce.folded(reduce.as_columns(found, query), query)
        return share
    kept = reduce.distinct(found, query.keys)
    # With keys, another node's row may displace one of our best, and so bring the next one into the result.
    if query.limit is not None and not (query.keys and query.sort):
        kept = reduce.ordered(kept, query)
    share.rows = msgspec.Raw(data if len(kept) == len(found) else msgspec.json.encode(kept))
    return share


def _fields(found: list[Row], query: Query) -> list[str]:
    named = (field for field in query.needed if any(field in row for row in found))
    return [*islice(found[0], 200), *named] if found else []


def received(data: bytes, query: Query, of_job: bool) -> Share:
    """Decode another node's share. Whatever is wrong with it must show now, while we can say whose it is."""
    try:
        share = msgspec.json.decode(data, type=Share)
        rows.count(share.rows)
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
        lists = (msgspec.json.encode(before), *(bytes(share.rows) for share in shares))
        return b"[%b]" % b",".join(filter(None, (text[1:-1].strip() for text in lists)))
    _check_fields(shares, before, query)
    if query.totals:
        parts = [reduce.as_columns(before, query, earlier=True), *(share.columns for share in shares)]
        columns = {name: list(chain.from_iterable(part[name] for part in parts)) for name in query.columns}
        found = reduce.as_rows(reduce.folded(columns, query), query)
    else:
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
