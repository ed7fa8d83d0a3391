"""A mapper's lines as JSON values, or as the rows of a CSV file with a header."""

from __future__ import annotations

from itertools import islice, repeat

from .context import NEVER_SPLIT, setting, under_hadoop
from .errors import TaskError
from .skipping import skip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from .reading import Source

DELIMITERS = ",;\t|"
HEADER_WITHIN = 20  # lines; a title may stand above it
MAX_FIELD = 16 << 20  # characters; bounds what a quote that is never closed can swallow
WHOLE_FILES = "give the step `whole_files: true` in job.yaml"


def json_values(lines: Iterator[str], source: Source) -> Iterator[Any]:
    import json

    leading_value = json.JSONDecoder().raw_decode
    for line in lines:
        line = line.strip(" \t\r")
        if not line:
            continue
        try:
            value, end = leading_value(line)
            if end < len(line):
                raise json.JSONDecodeError("More follows the value", line, end)
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            skip(TaskError(f"the line is not JSON ({cause})\n  fix: put one whole JSON value on each line"), source)
        else:
            yield value


def csv_rows(lines: Iterator[str], source: Source, columns: Sequence[str]) -> Iterator[dict[str, str]]:
    """Yield a dict for each row. Only a file's first split has the header, so later ones rely on `columns`.

    If a split starts inside a quoted field, the one before it ends inside that field, and fails the job.
    """
    import csv

    whole = not under_hadoop() or int(setting("mapreduce.input.fileinputformat.split.minsize", "0")) >= NEVER_SPLIT
    header, delimiter, above = list(columns), ",", 0
    if setting("mapreduce.map.input.start", "0") == "0":
        above, header, delimiter = _find_header(lines, columns)
        if columns and header and not whole and (delimiter != "," or _folded(header) != _folded(columns)):
            raise TaskError(
                f"the header is not {','.join(columns)}, which is what the file's later splits must assume\n"
                f"  fix: {WHOLE_FILES}, so that the header decides"
            )
    elif not columns:
        raise TaskError(f"only a file's first split has the header\n  fix: pass columns=, or {WHOLE_FILES}")
    declared = dict(zip(_folded(columns), columns))
    names = [declared.get(folded, name.strip()) for folded, name in zip(_folded(header), header)]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise TaskError(f"the header has the column {twice[0]!r} twice\n  fix: rename one of them")
    csv.field_size_limit(MAX_FIELD)
    reader = csv.reader(map(str.__add__, lines, repeat("\n")), delimiter=delimiter, skipinitialspace=True, strict=True)
    width, done = len(names), 0
    fields: list[str] = []

    def record() -> tuple[int, Any]:
        if reader.line_num == done + 1 or source.finished:
            return above + done + 1, source.current()
        return above + done + 1, delimiter.join(map(_quoted, fields))

    source.record = record
    while True:
        try:
            for fields in reader:
                if len(fields) == width and (fields[0] or any(fields)):
                    if fields != header:  # files that were joined repeat it
                        yield dict(zip(names, fields))
                elif any(fields[width:]) or (len(fields) < width and any(fields)):
                    fix = f"quote the fields that hold {delimiter!r}"
                    fix += "" if whole else f"; if some hold line breaks, {WHOLE_FILES}"
                    skip(TaskError(f"the row has {len(fields)} fields, not {width}\n  fix: {fix}"), source)
                elif any(fields):
                    yield dict(zip(names, fields))
                done = reader.line_num
            return
        except csv.Error as error:
            fix = 'close the quote, and write a quote inside a quoted field as ""'
            if source.finished or reader.line_num > done + 1:  # nobody can say where the next row starts
                source.record = lambda first=above + done + 1: (first, "(a row that goes on over several lines)")  # type: ignore[misc]
                fix += "" if whole else f"; if fields may hold line breaks, {WHOLE_FILES}"
                raise TaskError(f"a quoted field in this row does not end properly ({error})\n  fix: {fix}") from None
            skip(TaskError(f"the row is not valid CSV ({error})\n  fix: {fix}"), source)
            done = reader.line_num


def _folded(names: Sequence[str]) -> list[str]:
    return ["_".join(name.casefold().split()) for name in names]


def _quoted(field: str) -> str:
    return '"' + field.replace('"', '""') + '"' if any(char in field for char in DELIMITERS + '"\n') else field


def _find_header(lines: Iterator[str], columns: Sequence[str]) -> tuple[int, list[str], str]:
    """Read up to the first line that has all the columns. Return its number, its fields and their delimiter."""
    import csv

    wanted, nearest = set(_folded(columns)), list[str]()
    for number, line in enumerate(islice(lines, HEADER_WITHIN), 1):
        if not line.strip(DELIMITERS + " "):
            continue
        for delimiter in DELIMITERS if columns else ",":
            fields = next(csv.reader([line[: 1 << 16]], delimiter=delimiter, skipinitialspace=True))
            if wanted <= set(_folded(fields)):
                return number, fields, delimiter
            nearest = max(nearest or fields, fields, key=lambda found: len(wanted.intersection(_folded(found))))
    if not nearest and not any(lines):
        return 0, [], ","
    missing = [name for name, folded in zip(columns, _folded(columns)) if folded not in _folded(nearest)]
    raise TaskError(
        f"none of the first {HEADER_WITHIN} lines is a header with the columns {', '.join(missing)};"
        f" the nearest has {nearest!r:.300}\n  fix: add or correct the header row"
    )
