"""JUnit XML, which CI servers read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from streamkit.cli.progress import printable


class Case(NamedTuple):
    group: str
    name: str
    seconds: float
    outcome: Literal["passed", "failure", "skipped"]
    message: str = ""


def _text(text: str) -> str:
    """XML cannot hold control characters or half a surrogate pair, even as entities."""
    return printable(text).encode(errors="backslashreplace").decode().translate({0xFFFE: "?", 0xFFFF: "?"})


def write_junit(path: Path, suite: str, cases: Sequence[Case]) -> None:
    outcomes = [case.outcome for case in cases]
    totals = {"tests": len(cases), "failures": outcomes.count("failure"), "skipped": outcomes.count("skipped")}
    root = ElementTree.Element("testsuite", {key: str(total) for key, total in totals.items()}, name=suite, errors="0")
    for case in cases:
        names = {"classname": _text(case.group), "name": _text(case.name)}
        element = ElementTree.SubElement(root, "testcase", names, time=f"{case.seconds:.3f}")
        if case.outcome != "passed":
            message = _text(case.message)
            ElementTree.SubElement(element, case.outcome, message=message.partition("\n")[0]).text = message
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
