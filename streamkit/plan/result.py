"""What a run reports, on either runner: progress while it lasts, then a result or a task's failure."""

from typing import NamedTuple

from streamkit.errors import StreamkitError
from streamkit.plan.model import Step
from streamkit.task import report

FRAMEWORK = "Map-Reduce Framework"

Counters = dict[str, dict[str, int]]


def add_counters(total: Counters, more: Counters) -> Counters:
    for group, counters in more.items():
        for name, amount in counters.items():
            amount += total.get(group, {}).get(name, 0)
            total.setdefault(group, {})[name] = (amount + (1 << 63)) % (1 << 64) - (1 << 63)  # a Java long
    return total


class TaskName(NamedTuple):
    step: int  # from 1
    kind: str  # "map" or "reduce"
    number: int

    def __str__(self) -> str:
        return f"{self.step}/{self.kind}/{self.number}"


class TaskResult(NamedTuple):
    name: TaskName
    input: str
    start: float  # seconds since the job began
    end: float
    records_in: int
    records_out: int
    log: str = ""  # the start and end of its stderr, which includes stray output


class HotKey(NamedTuple):
    key: str
    records: int


class StepResult(NamedTuple):
    name: str
    counters: Counters
    tasks: tuple[TaskResult, ...] = ()
    hot_keys: tuple[HotKey, ...] = ()  # the keys with the most records, most first

    @property
    def partitions(self) -> list[int]:
        """The number of records that each reducer got."""
        return [task.records_in for task in self.tasks if task.name.kind == "reduce"]


class Result(NamedTuple):
    name: str
    output: str
    seconds: float
    steps: tuple[StepResult, ...]


class Observer:
    """Hears about a run while it lasts, from any thread. This one ignores everything."""

    def phase(self, label: str, total: int) -> None:
        """A phase begins, with `total` units of work."""

    def advance(self, amount: int) -> None:
        """More of the current phase is done."""

    def log(self, task: TaskName, text: bytes) -> None:
        """A task wrote whole lines to its log."""

    def say(self, message: str) -> None:
        """The runner has a line for the user, such as a tracking URL."""

    def warn(self, message: str) -> None:
        """Something needs the user's attention, though the run goes on."""


class TaskFailed(StreamkitError):
    """`details` are labelled lines, such as the record; `log` is the user's traceback or the end of stderr."""

    def __init__(self, task: TaskName, cause: str, details: dict[str, str], log: str = "", fix: str = "") -> None:
        super().__init__(cause, fix=fix, where=f"task {task}")
        self.task, self.details, self.log = task, details, log

    def __str__(self) -> str:
        lines = [f"{self.where}: {self.cause}", *(f"  | {line}" for line in self.log.splitlines())]
        details = self.details | ({"fix": self.fix} if self.fix else {})
        return "\n".join(lines + [f"  {label}: {text}" for label, text in details.items()])


def check_counters(step: Step, counters: Counters, skipped_before: int, skip_budget: int) -> int:
    """Fail a step that lost records or overspent the skip budget, and return the records skipped so far."""
    ours = counters.get(report.GROUP, {})
    written, accepted = ours.get(report.WRITTEN, 0), ours.get(report.ACCEPTED, 0)
    if step.typed_shuffle and step.reducers and not step.combiner and written != accepted:
        raise StreamkitError(
            f"step {step.name}: the mappers wrote {written} records, but the reducers accepted {accepted}",
            fix="look for code that ends the process early, forks, or writes to descriptors that it does not own",
        )
    skipped = skipped_before + ours.get(report.SKIPPED, 0)
    if skipped > skip_budget and ours.get(report.SKIPPED):
        raise StreamkitError(
            f"{skipped} bad records are more than the job's skip_bad_records budget of {skip_budget}",
            fix="raise the budget to see them all, or set it to 0 to stop at the first",
        )
    return skipped
