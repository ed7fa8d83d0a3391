"""The report of `streamkit concat`, for the terminal, as JSON and as a page."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from streamkit.cli.page import table, tag, write_page
from streamkit.cli.progress import printable
from streamkit.concat.model import Outcome, counted
from streamkit.errors import StreamkitError

VERSION = 1
WORDS = 3  # the columns before the numbers

# Each figure's name in JSON, and its heading.
SIZES = {"files_before": "files", "files_after": "after", "bytes_before": "bytes", "bytes_after": "after"}
CHECKS = {
    "source_records": "records",
    "merged_records": "merged",
    "corrupted": "corrupted",
    "lost": "lost",
    "added": "added",
    "duplicates": "duplicates",
}
FIGURES = (*SIZES, *CHECKS, "without_id", "purged")


@contextmanager
def failure_as_json(wanted: bool) -> Iterator[None]:
    try:
        yield
    except (StreamkitError, OSError) as error:
        if wanted:
            click.echo(json.dumps({"version": VERSION, "status": "failed", "error": str(error)}))
        raise


def _figures(outcomes: Iterable[Outcome]) -> dict[str, int]:
    flat = [vars(outcome) | vars(outcome.proof) for outcome in outcomes]
    return {name: sum(row[name] for row in flat) for name in FIGURES}


def _remarks(outcome: Outcome) -> list[str]:
    proof = outcome.proof
    remarks = [*outcome.notes, *(f"ids of {name}: {', '.join(ids)}" for name, ids in proof.examples.items())]
    if proof.without_id:
        remarks.append(f"{counted(proof.without_id, 'record')} without an id, compared as whole lines")
    if outcome.purged:
        remarks.append(f"purged {counted(outcome.purged, 'retired file')}")
    return remarks


def _text(text: str) -> str:
    return printable(text).encode(errors="backslashreplace").decode()


class Report:
    def __init__(self, root: str, action: str, outcomes: Iterable[Outcome]) -> None:
        self.root, self.action = root, action
        told = (one for one in outcomes if one.folder.chosen or one.status != "unchanged" or _remarks(one))
        self.outcomes = sorted(told, key=lambda one: (one.folder.doc_type, one.folder.day, one.folder.path))
        self.ok = all(outcome.ok for outcome in self.outcomes)
        if action == "verify":
            self.ok &= any(outcome.status == "verified" for outcome in self.outcomes)

    def _by_type(self) -> dict[str, dict[str, int]]:
        groups: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            groups.setdefault(outcome.folder.doc_type, []).append(outcome)
        return {name: _figures(group) for name, group in groups.items()}

    def _table(self) -> tuple[list[str], list[list[Any]]]:
        # A dry run reads no records, and zeros would look like a proof.
        columns = dict(list(SIZES.items())[:3]) if self.action == "dry-run" else SIZES | CHECKS
        rows = [([one.folder.doc_type, one.folder.day, one.status], _figures([one])) for one in self.outcomes]
        if 1 < len(types := self._by_type()) < len(rows):
            rows += [([name, "all", ""], figures) for name, figures in types.items()]
        rows.append((["total", "", ""], _figures(self.outcomes)))
        cells: list[list[Any]] = [[*words, *(figures[name] for name in columns)] for words, figures in rows]
        return ["doc type", "day", "status", *columns.values()], cells

    def as_json(self) -> dict[str, Any]:
        folders = [
            {
                **{name: getattr(one.folder, name) for name in ("path", "doc_type", "day")},
                "status": one.status,
                **_figures([one]),
                "examples": one.proof.examples,
                "notes": one.notes,
                "error": one.error,
            }
            for one in self.outcomes
        ]
        return {
            "version": VERSION,
            "status": "succeeded" if self.ok else "failed",
            "root": self.root,
            "action": self.action,
            "total": _figures(self.outcomes),
            "doc_types": self._by_type(),
            "folders": folders,
        }

    def show(self, as_json: bool, quiet: bool) -> None:
        if as_json:
            click.echo(json.dumps(self.as_json()))
        elif self.outcomes and not quiet:
            headings, rows = self._table()
            cells = [headings, *([*map(_text, row[:WORDS]), *(f"{n:,}" for n in row[WORDS:])] for row in rows)]
            widths = [max(map(len, column)) for column in zip(*cells)]
            for row in cells:
                click.echo("  ".join((str.ljust if n < WORDS else str.rjust)(row[n], w) for n, w in enumerate(widths)))
        for outcome in self.outcomes:
            said = [outcome.error] * bool(outcome.error) + ([] if quiet or as_json else _remarks(outcome))
            if said:
                click.echo(_text(f"{outcome.folder.path}:\n" + textwrap.indent("\n".join(said), "  ")), err=True)

    def write_html(self, path: Path) -> None:
        headings, rows = self._table()
        for row, outcome in zip(rows, self.outcomes):
            row[2] = tag(
                "span", row[2], class_="bad" if not outcome.ok else "good" * (row[2] in ("merged", "verified"))
            )
        failed = sum(not outcome.ok for outcome in self.outcomes)
        if failed:
            verdict = f"{counted(failed, 'folder')} of {len(self.outcomes):,} did not succeed."
        elif self.action == "dry-run":
            verdict = "Dry run: nothing was read or changed."
        elif proved := sum(outcome.status != "unchanged" for outcome in self.outcomes):
            verdict = f"{counted(proved, 'folder')} validated: equal counts, and no record corrupted, lost or added."
        else:
            verdict = f"There was nothing to {self.action}."
        body = [tag("p", verdict, class_="good" if self.ok else "bad"), table(headings, rows)]
        for outcome in sorted(self.outcomes, key=lambda one: one.ok):
            if (remarks := _remarks(outcome)) or outcome.error:
                body.append(tag("h3", outcome.folder.path))
                body += [tag("pre", outcome.error)] * bool(outcome.error)
                body.append(tag("ul", *(tag("li", remark) for remark in remarks)))
        style = "body { max-width: 80rem; overflow-wrap: break-word } td { white-space: nowrap } "
        write_page(path, f"concat {self.root}", *body, style=style + "tr:last-child { font-weight: 600 }")
