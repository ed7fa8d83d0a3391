"""Runs a plan into a scratch folder, and reads output and expected files as lines."""

import io
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from streamkit.errors import StreamkitError
from streamkit.janitor import Janitor
from streamkit.plan import codecs
from streamkit.plan.model import Plan
from streamkit.plan.output import part_files
from streamkit.plan.result import Counters, Result, add_counters

Runner = Callable[[Plan], Result]


class Answer(NamedTuple):
    lines: list[str]
    result: Result

    @property
    def counters(self) -> Counters:
        """Summed over the steps."""
        total: Counters = {}
        for step in self.result.steps:
            add_counters(total, step.counters)
        return total


def answer(plan: Plan, runner: Runner) -> Answer:
    with Janitor(None) as janitor:
        output = janitor.folders[0] / "out"
        result = runner(plan._replace(output=str(output)))
        return Answer([line for path in part_files(output) for line in read_lines(path)], result)


def read_lines(path: Path) -> list[str]:
    with path.open("rb") as stream:
        data = b"".join(codecs.decompressed(stream, codecs.suffix_of_file(path.name), str(path)))
    return [line.removesuffix("\n") for line in io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape")]


def expected_lines(path: Path) -> list[str]:
    """Read an expected file, or a folder of part files such as an earlier run's output."""
    if not path.exists():
        raise StreamkitError(f"{path} does not exist", fix="write it, or record it with `streamkit test --update`")
    lines = [line for file in (part_files(path) if path.is_dir() else [path]) for line in read_lines(file)]
    if lines and lines[0].startswith(("\udcff\udcfe", "\udcfe\udcff")) and "\0" in lines[0]:
        raise StreamkitError("the file is UTF-16", where=str(path), fix="save it as UTF-8")
    return lines


def unquoted(lines: list[str], output: Collection[str], every_field: bool = False) -> list[str]:
    """Undo what a spreadsheet does to a field with a comma or a quote in it, on lines that the job did not write.

    Quotes round any other field are more likely the job's own, as round an MRJob's keys.
    """

    def bare(found: re.Match[str]) -> str:
        return found[1].replace('""', '"') if every_field or "," in found[1] or '"' in found[1] else found[0]

    field = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*+)"(?![^\t])')
    return [line if line in output else field.sub(bare, line) for line in lines if line.strip() or line in output]


def with_defaults(plan: Plan, env: Mapping[str, str]) -> Plan:
    """Give every task these variables, unless the job sets them itself."""
    return plan._replace(steps=tuple(step._replace(env={**env, **step.env}) for step in plan.steps))
