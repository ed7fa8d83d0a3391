"""Self-contained HTML reports. Whatever is not made by `tag` is escaped, so users' text stays text."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

STYLE = """
:root { color-scheme: light dark; --line: #8884; --good: #1a7f37; --bad: #cf222e; --main: #2f6fdb; --other: #d97706 }
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 64rem; padding: 0 1rem }
h1 { font-size: 1.6rem } h2 { font-size: 1.25rem; margin-top: 2rem } h3 { font-size: 1rem }
.scroll { overflow-x: auto }
table { border-collapse: collapse; width: 100% }
th, td { border-bottom: 1px solid var(--line); padding: .3rem .6rem; text-align: left; vertical-align: top }
.number { font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap }
pre { background: #8881; overflow-wrap: anywhere; padding: .6rem; white-space: pre-wrap }
.good { color: var(--good); font-weight: 600 } .bad { color: var(--bad); font-weight: 600 } .quiet { opacity: .7 }
"""


class Markup(str):
    """Text that is HTML already."""


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """Build an element. Write `class_` for the attribute `class`."""
    inside = "".join(child if isinstance(child, Markup) else escape(str(child)) for child in children)
    listed = "".join(f' {key.rstrip("_")}="{escape(str(value))}"' for key, value in attributes.items())
    return Markup(f"<{name}{listed}>{inside}</{name}>")


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> Markup:
    """A column of ints is set right, with thousands separators."""
    cells = [list(row) for row in rows]
    numeric = [all(type(cell) is int for cell in column) for column in zip(*cells)] or [False] * 100

    def line(name: str, row: Iterable[object]) -> Markup:
        shown = (f"{cell:,}" if type(cell) is int else cell for cell in row)
        return tag("tr", *(tag(name, cell, class_="number" * flag) for cell, flag in zip(shown, numeric)))

    return tag("div", tag("table", line("th", headings), *(line("td", row) for row in cells)), class_="scroll")


def write_page(path: Path, title: str, *body: Markup, style: str = "") -> None:
    head = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
    )
    text = f"{head}{tag('title', title)}<style>{STYLE}{style}</style>{tag('body', tag('h1', title), *body)}</html>\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="backslashreplace")
