"""A request's query string: which nodes to ask, how to reduce, and what is left for the function."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import parse_qsl

from streamkit.mesh.errors import Refusal

OPTIONS = ("distributednodes", "union", "sum", "min", "max", "count", "sort", "limit", "reduce", "partial", "timeout")
ARGUMENT = "arg."  # before the name of a function's parameter that is also an option's
MAX_QUERY = 32 << 10
MAX_FIELDS = 100
FLAGS = dict.fromkeys(("", "1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


class Total(NamedTuple):
    kind: str  # sum, min, max or count
    field: str
    name: str  # of its column in the result

    @property
    def long_name(self) -> str:
        """Its name in a result where the field has other uses too."""
        return f"{self.kind}_{self.field}" if self.field else self.name


class Query(NamedTuple):
    nodes: list[str]
    keys: list[str]
    totals: list[Total]
    sort: list[tuple[str, bool]]  # a field, and whether it is descending
    limit: int | None
    reducer: str
    partial: bool
    timeout: float | None
    arguments: dict[str, list[str]]

    @property
    def columns(self) -> list[str]:
        """The fields of the result, if it has totals."""
        return [*self.keys, *(total.name for total in self.totals)]

    @property
    def needed(self) -> list[str]:
        """The fields that the function's rows must have."""
        if self.totals:
            return [*self.keys, *(total.field for total in self.totals if total.kind != "count")]
        return [*self.keys, *(field for field, _ in self.sort)]

    @property
    def keeps_all(self) -> bool:
        return not (self.keys or self.totals or self.sort) and self.limit is None

    def plain(self) -> "Query":
        return self._replace(keys=[], totals=[], sort=[], limit=None)


def parse(text: bytes, parameters: Collection[str] = ()) -> Query:
    """Options match in any case, unless the function has a parameter that is spelled that way."""
    if len(text) > MAX_QUERY:
        raise Refusal(414, f"the query is longer than the limit of {MAX_QUERY:,} bytes")
    try:
        pairs = parse_qsl(text.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise Refusal(400, "the query is not UTF-8") from None
    options: dict[str, list[str]] = {}
    arguments: dict[str, list[str]] = {}
    for name, value in pairs:
        if name in OPTIONS or (name.lower() in OPTIONS and name not in parameters):
            options.setdefault(name.lower(), []).append(value.strip())
        else:
            arguments.setdefault(name.removeprefix(ARGUMENT), []).append(value)

    def several(option: str) -> list[str]:
        items = (item.strip() for value in options.get(option, ()) for item in value.split(","))
        found = list(dict.fromkeys(filter(None, items)))
        if len(found) > MAX_FIELDS and option != "distributednodes":
            raise Refusal(400, f"{option}= names more than the limit of {MAX_FIELDS} fields")
        return found

    def one(option: str, pattern: str = ".*", expected: str = "on one line", default: str = "") -> str:
        value, *others = options.get(option, [default])
        if set(others) - {value}:
            raise Refusal(400, f"{option}= is given twice", "keep one")
        if value and not re.fullmatch(pattern, value, re.I):
            raise Refusal(400, f'{option}= must be {expected}, not "{value[:100]}"')
        return value

    keys, counter = several("union"), one("count", default="no")
    asked = [(kind, field) for kind in ("sum", "min", "max") for field in several(kind)]
    counter = {True: "count", False: "", None: counter}[FLAGS.get(counter.lower())]
    limit = one("limit", "[0-9]{1,18}", "a whole number")
    timeout = one("timeout", r"(?=.*[1-9])[0-9]{0,9}\.?[0-9]{1,9}", "a number of seconds above 0")
    query = Query(
        nodes=several("distributednodes"),
        keys=keys,
        totals=_totals(keys, asked, counter),
        sort=list(map(_direction, several("sort"))),
        limit=int(limit) if limit else None,
        reducer=one("reduce"),
        partial=one("partial", "allow|deny", "allow or deny").lower() == "allow",
        timeout=float(timeout) if timeout else None,
        arguments=arguments,
    )
    for field, _ in query.sort if query.totals else ():
        if field not in query.columns:
            fix = f"sort by one of: {', '.join(query.columns)}; or add it to union=, sum=, min= or max="
            raise Refusal(400, f'unknown field "{field[:200]}" in sort=', fix)
    return query


def _totals(keys: list[str], asked: list[tuple[str, str]], counter: str) -> list[Total]:
    """A total keeps its field's name where nothing else needs that name."""
    if not (asked or counter):
        return []
    uses = Counter([*keys, *(field for _, field in asked), counter])
    totals = [Total(kind, field, field) for kind, field in asked]
    totals = [total if uses[total.field] == 1 else total._replace(name=total.long_name) for total in totals]
    totals += [Total("count", "", counter)] if counter else []
    name, times = Counter([*keys, *(total.name for total in totals)]).most_common(1)[0]
    if times > 1:
        fix = "name the count otherwise, as in count=rows" if name == counter else "ask for one of them"
        raise Refusal(400, f'the result would have two fields named "{name}"', fix)
    return totals


def _direction(text: str) -> tuple[str, bool]:
    if found := re.fullmatch(r"(.+)[: ](asc|desc)", text, re.I):
        return found[1], found[2].lower() == "desc"
    return text.removeprefix("-"), text.startswith("-")
