"""The regression cases that a job.yaml declares under `tests:`."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from streamkit import local
from streamkit.errors import StreamkitError
from streamkit.local.options import cores
from streamkit.plan import codecs, inputs
from streamkit.plan.jobfile import JobFile
from streamkit.plan.model import Plan
from streamkit.plan.preflight import check_before_run
from streamkit.plan.result import Counters, Result, TaskFailed
from streamkit.plan.schema import TestSpec, listed
from streamkit.testing import compare
from streamkit.testing.answers import Answer, Runner, answer, expected_lines, unquoted, with_defaults
from streamkit.testing.shaking import Outcome, Shaker


def run_locally(plan: Plan) -> Result:
    check_before_run(plan)
    return local.run(with_defaults(plan, {"PYTHONHASHSEED": "0"}))  # so that no test passes only now and then


class Verdict(NamedTuple):
    """A case passed if it has no `problems` and no `error`."""

    seconds: float
    problems: list[str]
    error: StreamkitError | None = None  # why the job did not finish
    recorded: bool = False

    @property
    def message(self) -> str:
        return "\n".join(([str(self.error)] if self.error else []) + self.problems)


class Case(NamedTuple):
    job: JobFile
    number: int  # in the list, from 0

    @property
    def spec(self) -> TestSpec:
        return self.job.spec.tests[self.number]

    @property
    def name(self) -> str:
        return self.spec.name or self.spec.expected

    def plan(self) -> Plan:
        patterns = tuple(inputs.pattern(text, self.job.folder) for text in listed(self.spec.input))
        return self.job.plan(params=self.spec.params)._replace(inputs=patterns)

    def run(self, runner: Runner = run_locally, shake: bool = True, update: bool = False, workers: int = 0) -> Verdict:
        """Shaking is always local, and uses up to `workers` runs at once."""
        began, problems, error, recorded = time.monotonic(), [], None, False
        try:
            plan = self.plan()
            outcome = _attempt(plan, runner)
            if isinstance(outcome, Answer):
                recorded = update and self._record(plan, outcome.lines)
                problems += [*self._output_problems(outcome.lines), *self._counter_problems(outcome.counters)]
            else:
                error = outcome
            # What goes wrong in the first mappers cannot be due to anything that is shaken later.
            if shake and not (isinstance(error, TaskFailed) and error.task[:2] == (1, "map")):
                usual = outcome if runner is run_locally else _emulated(plan)
                shaker = Shaker(plan, self._one_reducer(plan), self.spec.tolerance, usual, workers or cores())
                if finding := shaker.finding():
                    problems += finding.lines
        except StreamkitError as refusal:
            error = refusal if refusal.where else self._error("", refusal)
        except OSError as failure:
            error = StreamkitError(failure.strerror or str(failure), where=str(failure.filename or ""))
        return Verdict(time.monotonic() - began, problems, error, recorded)

    def _error(self, key: str, error: StreamkitError) -> StreamkitError:
        return error if error.where else self.job.source.error(("tests", self.number, key), error.cause, error.fix)

    def _one_reducer(self, plan: Plan) -> set[int]:
        """An MRJob's steps are named after the entry that they came from."""
        names = [spec.name or str(number) for number, spec in enumerate(self.job.spec.steps, 1) if spec.one_reducer]
        owners = tuple(f"{name}." for name in names)
        return {number for number, step in enumerate(plan.steps, 1) if f"{step.name}.".startswith(owners)}

    def _output_problems(self, lines: list[str]) -> list[str]:
        try:
            expected = expected_lines(self.job.folder / self.spec.expected)
        except StreamkitError as error:
            return str(self._error("expected", error)).splitlines()
        tolerance, written = self.spec.tolerance, set(lines)
        found = compare.differences(expected, lines, tolerance)
        if not (found and compare.differences(unquoted(expected, written), lines, tolerance)):
            return []
        details = compare.described(found, "expected", "actual")
        details += [f"(and {len(found) - compare.SHOWN_KEYS:,} more keys)"] * (len(found) > compare.SHOWN_KEYS)
        if not compare.differences(unquoted(expected, written, every_field=True), lines, tolerance):
            details.append("fix: only quotes differ; if a spreadsheet added them, record the file with --update")
        count = f"{len(found):,} key{'s' * (len(found) > 1)}"
        return [f"the output differs from {self.spec.expected} in {count}", *(f"  {line}" for line in details)]

    def _counter_problems(self, counters: Counters) -> Iterator[str]:
        for label, wanted in self.spec.counters.items():
            if isinstance(wanted, dict):
                checks = [(f"{label}: {name}", n, counters.get(label, {}).get(name, 0)) for name, n in wanted.items()]
            else:
                checks = [(label, wanted, sum(group.get(label, 0) for group in counters.values()))]
            for name, expected, actual in checks:
                if expected != actual:
                    yield f"the counter {name!r} is {actual:,}, but {expected:,} is expected"

    def _record(self, plan: Plan, lines: list[str]) -> bool:
        """Write the expected file, unless it passes as it is."""
        if not self._output_problems(lines):
            return False
        path = Path(os.path.realpath(self.job.folder / self.spec.expected))
        if path.is_dir() or codecs.suffix_of_file(path.name):
            raise StreamkitError(f"--update writes only plain files, not {self.spec.expected}", fix="name a .tsv file")
        if any(path.is_relative_to(os.path.realpath(used)) for used in self._used(plan)):
            fix = "keep expected files apart from the job's input and code"
            raise self._error("expected", StreamkitError(f"the job itself reads {self.spec.expected}", fix=fix))
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = path.with_name(f"_{path.name}.{os.urandom(4).hex()}")
        staged.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8", "surrogateescape")
        staged.replace(path)
        return True

    def _used(self, plan: Plan) -> Iterator[Path]:
        yield self.job.source.path
        yield from (item.source for step in plan.steps for item in (*step.files, *step.archives))
        for paths in (self.job.spec.input, *(case.input for case in self.job.spec.tests)):
            yield from (self.job.folder / text for text in listed(paths) if (self.job.folder / text).is_file())
        yield from (self.job.folder / text for text in listed(self.spec.input))
        yield from inputs.local_files(
            [text for text in plan.inputs if not inputs.is_remote(text)], plan.steps[0].settings
        )


def _attempt(plan: Plan, runner: Runner) -> Outcome:
    try:
        return answer(plan, runner)
    except TaskFailed as failure:
        return failure


def _emulated(plan: Plan) -> Outcome:
    try:
        return _attempt(plan, run_locally)
    except StreamkitError as error:
        raise StreamkitError(
            f"the job cannot be shaken on this machine: {error.cause}", fix="pass --no-shake"
        ) from None


def cases(path: Path) -> list[Case]:
    job = JobFile(path)
    return [Case(job, number) for number in range(len(job.spec.tests))]
