#!/usr/bin/env -S python3 -m streamkit.task
import hashlib
import json
from decimal import Decimal

from streamkit import task


def side_of(path):
    marks = {side: f"/{task.param(side).strip('/')}/" for side in ("source", "copy")}
    found = sorted((side for side in marks if marks[side] in f"/{path}/"), key=lambda side: len(marks[side]))
    # With `lake` and `backup/lake`, the longer one decides.
    if len(found) == 1 or (found and marks["source"] != marks["copy"] and marks[found[0]] in marks[found[1]]):
        return found[-1]
    raise task.TaskError(
        f"{path} has {'both' if found else 'neither'} of {marks['source']} and {marks['copy']} in its path\n"
        "  fix: set --param source=... and --param copy=... to folders that only that side's files are under"
    )


def digest(text):
    return hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()[:32]


def identified(line, field):
    """Return a record's id and a digest that ignores spacing and the order of keys, but no digit of a number."""
    try:
        document = json.loads(line, parse_float=Decimal)
        if type(document[field]) in (str, int):
            content = json.dumps(document, sort_keys=True, default=lambda number: {"\0": str(number)})
            return json.dumps(str(document[field]))[1:-1], digest(content)  # escaped, so it fits in a column
    except (ValueError, KeyError, TypeError, ArithmeticError, RecursionError):
        pass
    task.count("records without an id")
    return f"line:{digest(line)}", ""


def fingerprints(lines):
    side, field = side_of(task.input_file()), task.param("id")
    for line in filter(str.strip, lines):
        key, content = identified(line, field)
        task.count(f"{side} records")
        yield key, [side, content]


if __name__ == "__main__":
    task.run_mapper(fingerprints, stream=True)
