"""One attempt at a task: its private folder, the commands that it starts, its log and its counters."""

import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from streamkit.janitor import Janitor
from streamkit.local import process
from streamkit.local.conf import Conf
from streamkit.local.formats.splits import Split
from streamkit.local.formats.text import lines_before
from streamkit.local.options import Options
from streamkit.plan.interpreters import first_line_problem
from streamkit.plan.model import RUNTIME, Command
from streamkit.plan.result import FRAMEWORK, Counters, Observer, TaskFailed, TaskName
from streamkit.plan.tasklog import Note, TaskLog, exit_meaning
from streamkit.task.failure import DEBUG_VARIABLE
from streamkit.task.guard import INPUT_VARIABLE


class Job(NamedTuple):
    """What all the tasks of a run share."""

    options: Options
    observer: Observer
    janitor: Janitor
    cancel: threading.Event
    began: float  # by time.monotonic
    programs: dict[tuple[str, str], str | None]  # those that `which` has looked for

    def which(self, program: str, path: str) -> str | None:
        if (program, path) not in self.programs:
            self.programs[program, path] = shutil.which(program, path=path)
        return self.programs[program, path]


class Replayed(Exception):
    """The task that was asked for has run on the terminal, and nothing more is to be done."""

    def __init__(self, status: int) -> None:
        self.status = status


class Task:
    def __init__(self, job: Job, conf: Conf, name: TaskName, split: Split, env: dict[str, str], folder: Path) -> None:
        self.job, self.conf, self.name, self.split, self.env, self.folder = job, conf, name, split, env, folder
        self.log = TaskLog(conf.step.settings.raw("stream.stderr.reporter.prefix", "reporter:"))
        self.counters: Counters = {FRAMEWORK: {}}
        self._lines_before: int | None = None

    @property
    def input(self) -> str:
        more = f" and {len(self.split) - 1} more" if self.split[1:] else ""
        return f"{self.split[0]}{more}" if self.split else f"partition {self.name.number}"

    def link(self, links: Mapping[str, Path]) -> None:
        self.folder.mkdir()
        for name, target in links.items():
            (self.folder / name).symlink_to(target)

    def count(self, name: str, amount: int) -> None:
        self.counters[FRAMEWORK][name] = self.counters[FRAMEWORK].get(name, 0) + amount
        if self.job.cancel.is_set():
            raise process.Cancelled

    def locate(self, note: Note) -> str:
        if len(self.split) != 1 or not self.conf.input.plain_lines:
            return f"record {note.number} of {self.input}"
        if self._lines_before is None:
            self._lines_before = lines_before(self.split[0])
        return f"{self.split[0].path}:{self._lines_before + note.number}"

    def failure(self, cause: str, fix: str = "") -> TaskFailed:
        return self.log.failure(self.name, cause, self.input, self.locate, fix)

    def _heard(self, chunk: bytes) -> None:
        if text := self.log.feed(chunk):
            self.job.observer.log(self.name, text)

    def _argv(self, command: Command, role: str) -> list[str]:
        """Find the program as Hadoop does: in the task's folder, then on the PATH."""
        program, *arguments = command.on(sys.executable)
        shipped = self.folder / program
        found = str(shipped) if shipped.is_file() else self.job.which(program, self.env.get("PATH", os.defpath))
        if not found or not os.path.isabs(found):
            fix = "install it, or ship it with the job: a task's folder holds only what is shipped"
            raise self.failure(f"the {role} could not start: there is no program {program!r}", fix)
        return [found, *arguments]

    def _failed_to_start(self, program: str, role: str) -> TaskFailed | None:
        if not (problem := first_line_problem(Path(program), self.env.get("PATH"))):
            return None
        return self.failure(f"the {role} could not start: {problem.where}: {problem.cause}", problem.fix)

    def pipe(self, role: str, command: Command, blocks: Iterable[process.Block]) -> Iterator[bytes]:
        """Run a command on these blocks of input, and yield its output."""
        argv, job = self._argv(command, role), self.job
        if job.options.replay == self.name and role != "combiner":
            raise Replayed(self._replay(command, argv, blocks))
        try:
            child = process.Process(argv, self.env, self.folder, job.janitor)
        except OSError as error:
            cause = f"the {role} could not start: {argv[0]}: {error.strerror}"
            raise self._failed_to_start(argv[0], role) or self.failure(cause) from None
        with child, closing(child.output(iter(blocks), self._heard, self.conf.timeout, job.cancel)) as output:
            try:
                yield from output
            except process.Stalled as stall:
                self._heard(b"")
                raise self.failure(f"the {role} {stall.cause}", stall.fix) from None
        if child.status and self.conf.step.settings.flag("stream.non.zero.exit.is.failure", True):
            wrapped = command.runtime and command.argv[0] == RUNTIME + ".wrap"
            program = str(self.folder / argv[argv.index("--") + 1]) if wrapped else argv[0]
            unstarted = self._failed_to_start(program, role) if child.status in (2, 126, 127) else None
            raise unstarted or self.failure(f"the {role} {exit_meaning(child.status)}")
        if child.abandoned_input:
            raise self.failure(
                f"the {role} ended without reading all of its input, which Hadoop takes for a broken pipe",
                "read to the end, as with `cat > /dev/null` after `head`",
            )

    def _replay(self, command: Command, argv: list[str], blocks: Iterable[process.Block]) -> int:
        path = self.folder.with_suffix(".input")
        with path.open("wb") as saved:
            saved.writelines(block.data for block in blocks)
        debugger = command.runtime and command.argv[0] == RUNTIME
        env = {INPUT_VARIABLE: str(path), DEBUG_VARIABLE: "1" if os.isatty(0) else ""} if debugger else {}
        env |= {name: os.environ[name] for name in ("TERM", "PYTHONBREAKPOINT") if name in os.environ}
        with path.open("rb") as saved_input:
            streams = (None if debugger else saved_input.fileno(), None, None)
            return process.start(argv, self.env | env, self.folder, streams, own_group=False).wait()
