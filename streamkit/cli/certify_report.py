"""A certificate for the terminal, and as JSON, JUnit XML and an HTML page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import click

from streamkit.cli import junit
from streamkit.cli.page import Markup, table, tag, write_page
from streamkit.cli.progress import printable
from streamkit.hadoop.certify.model import Certificate, Finding

VERSION = 1  # of the JSON

_LABELS = {"passed": ("pass", "green"), "failed": ("FAIL", "red"), "skipped": ("skip", "yellow")}
_CLASSES = {"passed": "good", "failed": "bad", "skipped": "quiet"}
_OUTCOMES: dict[str, Literal["passed", "failure", "skipped"]]
_OUTCOMES = {"passed": "passed", "failed": "failure", "skipped": "skipped"}
_STYLE = """
td { overflow-wrap: break-word } td:first-child, dt { white-space: nowrap } td pre { margin: 0 0 .3rem }
dl { display: grid; gap: .1rem 1rem; grid-template-columns: max-content 1fr } dt { opacity: .7 }
dd { margin: 0; overflow-wrap: anywhere } .verdict { font-size: 1.2rem }
"""


def _account(finding: Finding) -> str:
    return finding.detail + (f"\n  fix: {finding.remedy}" if finding.remedy else "")


def line(finding: Finding, width: int) -> str:
    label, colour = _LABELS[finding.status]
    seconds = "" if finding.status == "skipped" else f"{finding.seconds:.1f} s"
    rest = f"{finding.name:{width}} {seconds:>8}  {_account(finding)}".replace("\n", "\n    ")
    return f"{click.style(label, fg=colour)}  {printable(rest)}"


def verdict(certificate: Certificate) -> str:
    counts = ", ".join(f"{certificate.count(status)} {status}" for status in _LABELS)
    return f"{'Certified' if certificate.passed else 'Not certified'}: {counts}"


def as_json(certificate: Certificate) -> dict[str, Any]:
    return {
        "version": VERSION,
        "status": "passed" if certificate.passed else "failed",
        "started": certificate.started,
        "facts": certificate.facts,
        "scenarios": [finding._asdict() for finding in certificate.findings],
        "nodes": [node._asdict() for node in certificate.nodes],
        "runs": [run._asdict() for run in certificate.rounds],
        "records_a_day": certificate.records_a_day,
    }


def write_junit(path: Path, certificate: Certificate) -> None:
    cases = [junit.Case("certify", f.name, f.seconds, _OUTCOMES[f.status], _account(f)) for f in certificate.findings]
    junit.write_junit(path, "streamkit certify", cases)


def write_html(path: Path, certificate: Certificate) -> None:
    write_page(path, "Cluster certification", *_sections(certificate), style=_STYLE)


def _sections(certificate: Certificate) -> Iterator[Markup]:
    yield tag("p", verdict(certificate), class_=f"verdict {'good' if certificate.passed else 'bad'}")
    facts = {"Started": certificate.started, **certificate.facts}
    if certificate.records_a_day is not None:
        facts["Capacity"] = f"{certificate.records_a_day:,} records a day"
    yield tag("dl", *(part for name, text in facts.items() for part in (tag("dt", name), tag("dd", text))))
    yield tag("h2", "Scenarios")
    yield table(("Scenario", "Result", "Time", "What was seen"), map(_row, certificate.findings))
    if certificate.nodes:
        yield tag("h2", "Nodes reached")
        rows = (node._replace(python=node.python or _marked("failed", "none")) for node in certificate.nodes)
        yield table(("Host", "CPU", "Cores", "Python", "Path"), rows)
    if certificate.rounds:
        yield tag("h2", "Repeated runs")
        runs = (
            (
                run.scenario,
                run.started,
                run.records,
                _time(run.seconds),
                _marked("failed", run.error) if run.error else _marked("passed", "exact"),
            )
            for run in certificate.rounds
        )
        yield table(("Scenario", "Started", "Records", "Time", "Result"), runs)


def _row(finding: Finding) -> tuple[str, ...]:
    seen = finding.detail
    if finding.status == "failed":
        seen = tag("div", tag("pre", printable(seen)), tag("b", "Remedy: "), finding.remedy)
    time = "" if finding.status == "skipped" else _time(finding.seconds)
    return finding.name, _marked(finding.status, finding.status), time, seen


def _marked(status: str, text: str) -> Markup:
    return tag("span", text, class_=_CLASSES[status])


def _time(seconds: float) -> Markup:
    return tag("span", f"{seconds:.1f} s", class_="number")
