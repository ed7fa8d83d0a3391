"""Sorts the lines that the launcher tagged into one log for each attempt at a task."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from streamkit.hadoop.launcher import EVENT
from streamkit.hadoop.transcript import ATTEMPT
from streamkit.plan.result import TaskName
from streamkit.plan.tasklog import TaskLog

TAGGED = re.compile(rf"\[({ATTEMPT})\] ".encode())


def task_of(step: int, hadoop_id: str) -> TaskName:
    """Name the task behind a task's or an attempt's id."""
    kind, number = re.findall(r"_([mr])_(\d+)", hadoop_id)[-1]
    return TaskName(step, "map" if kind == "m" else "reduce", int(number))


class Attempt:
    def __init__(self, name: str, task: TaskName) -> None:
        self.name, self.task, self.log = name, task, TaskLog()
        self.events: list[dict[str, Any]] = []

    def first(self, kind: str) -> dict[str, Any]:
        return next((event for event in self.events if event["kind"] == kind), {})

    @property
    def fault(self) -> dict[str, Any]:
        """The event that says why a program of this attempt failed, if one did."""
        return self.first("refused") or next((event for event in self.events if event.get("status")), {})

    @property
    def succeeded(self) -> bool:
        return not self.fault and any(e["kind"] == "ended" and e["role"] != "combiner" for e in self.events)


def tagged(path: Path) -> Iterator[tuple[str, bytes]]:
    with path.open("rb") as lines:
        for line in lines:
            if found := TAGGED.match(line):
                yield found[1].decode(), line[found.end() :]


def read(path: Path, step: int) -> list[Attempt]:
    """Return the attempts by task, and each task's in the order in which they began."""
    attempts: dict[str, Attempt] = {}
    for name, line in tagged(path):
        if name not in attempts:
            attempts[name] = Attempt(name, task_of(step, name))
        if line.startswith(EVENT.encode()):
            with suppress(ValueError):  # the log was cut short
                attempts[name].events.append(json.loads(line[len(EVENT) :]))
        else:
            attempts[name].log.feed(line)
    return sorted(attempts.values(), key=lambda attempt: (attempt.task, int(attempt.name.rpartition("_")[2])))


def counted(attempts: list[Attempt]) -> dict[TaskName, Attempt]:
    """Pick one attempt for each task that succeeded. One that was killed may end well on part of its input."""
    by_notes = sorted(attempts, key=lambda attempt: (attempt.task, len(attempt.log.notes)))
    return {attempt.task: attempt for attempt in by_notes if attempt.succeeded}
