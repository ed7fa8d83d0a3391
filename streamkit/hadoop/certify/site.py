"""The cluster under test as a scenario sees it: a client, a clock, a work folder and a way to run jobs."""

import json
import os
import re
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from streamkit.errors import StreamkitError
from streamkit.hadoop import runner
from streamkit.hadoop.certify.model import Certificate
from streamkit.hadoop.client import Client, TimedOut, defines, remedy
from streamkit.hadoop.kit import check_plain
from streamkit.hadoop.options import Options
from streamkit.hadoop.sweeper import UNDONE, Sweeper
from streamkit.janitor import Janitor
from streamkit.plan.jobfile import JobFile
from streamkit.plan.result import Counters, Observer

CLEAN_UP_SECONDS = 60.0  # for each command that undoes something, after the scenario's own time
HDFS = "check that the NameNode and the DataNodes are up, and read their logs"
YARN = "check that the ResourceManager is up, and its address in yarn-site.xml"

# By default a client tries a dead ResourceManager for 15 minutes, and says nothing.
IMPATIENT = {
    "yarn.resourcemanager.connect.max-wait.ms": "10000",
    "yarn.resourcemanager.connect.retry-interval.ms": "1000",
    "ipc.client.connect.max.retries": "1",
}


class Scenario(NamedTuple):
    name: str
    about: str
    check: Callable[["Site"], str]  # returns what it saw, or raises StreamkitError or Skip
    remedy: str  # for a failure that brings none of its own
    needs: tuple[str, ...] = ()  # it is skipped if one of these has failed


class Done(NamedTuple):
    """A job that succeeded on YARN."""

    job: str
    parts: dict[str, bytes]
    counters: Counters  # of its last step


class Watcher(Observer):
    """Notes the id of the latest job, and what could not be undone."""

    def __init__(self, undone: list[str]) -> None:
        self.job, self._undone = "", undone

    def warn(self, message: str) -> None:
        if message.startswith(UNDONE):
            self._undone.append(message)

    def say(self, message: str) -> None:
        if found := re.search(r": (job_\w+): ", message):
            self.job = found[1]
            if self.job.startswith("job_local"):
                raise StreamkitError(
                    "the job went to Hadoop's local mode, on this machine, and not to YARN",
                    fix="set mapreduce.framework.name to yarn in mapred-site.xml, and check HADOOP_CONF_DIR",
                )


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class Site:
    """Whatever it sets up is undone when `stack` unwinds, or by watchers of their own if this process is killed."""

    def __init__(
        self, stack: ExitStack, options: Options, limit: float, certificate: Certificate, say: Callable[[str], None]
    ) -> None:
        self.options = options._replace(command_limit=CLEAN_UP_SECONDS)
        self.limit, self.certificate, self.say = limit, certificate, say
        self.id = os.urandom(6).hex()
        self.janitor = stack.enter_context(Janitor(None))
        self.undone: list[str] = []
        self.touched = False  # whether anything was sent to the cluster
        self.kept: dict[str, Done] = {}  # jobs whose result serves several scenarios
        self._stack = stack
        self.restart_clock()

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + self.limit

    def left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimedOut(f"it did not finish within {self.limit:g} s")
        return left

    @cached_property
    def client(self) -> Client:
        return Client(self.options, self.janitor.folders[0], self.janitor)

    def fs(self, doing: str, *args: str) -> bytes:
        return self._ask(self.client.fs(*args), doing, HDFS)

    def yarn(self, doing: str, tool: str, *args: str) -> str:
        """Run a `yarn` command. `tool` is its class, and any word that must come before the settings."""
        settings = defines(IMPATIENT | dict(self.options.settings))
        command = [*f"org.apache.hadoop.yarn.client.cli.{tool}".split(), *settings]
        return self._ask([*command, *args], doing, YARN).decode(errors="replace")

    def _ask(self, args: list[str], doing: str, if_silent: str) -> bytes:
        try:
            return self.client.run(args, doing, self.left())
        except StreamkitError as error:
            # The client can only say that some daemon gave no answer. Here it is known which.
            if isinstance(error, TimedOut) or error.fix == remedy("Connection refused"):
                error.fix = if_silent
            raise

    @cached_property
    def work(self) -> str:
        """A new folder on the cluster's file system."""
        parent = check_plain(self.options.scratch, "the scratch folder") or "."
        system = self.fs("reach the file system", "-df", parent if "://" in parent else "/").decode().splitlines()[-1]
        self.certificate.facts["File system"] = system.split()[0]
        if system.startswith("file:"):
            fix = "set fs.defaultFS in core-site.xml, and check HADOOP_CONF_DIR"
            raise StreamkitError("Hadoop's file system is this machine's own disk, and not HDFS", fix=fix)
        work = f"{parent.rstrip('/')}/_streamkit-certify-{self.id}"
        sweeper = self._stack.enter_context(Sweeper(self.client.hadoop, CLEAN_UP_SECONDS, Watcher(self.undone)))
        chore = f"remove {work}"
        sweeper.plan(chore, self.client.fs("-rm", "-r", "-f", "-skipTrash", work))
        try:
            self.fs(f"make a folder in {self.options.scratch or 'your home folder'}", "-mkdir", work)
        except TimedOut:
            raise
        except StreamkitError as error:
            sweeper.plan(chore, None)
            error.fix = error.fix or "have your home folder made, or name one that you can write in with --scratch"
            raise
        self.touched = True
        return work

    def folder(self, files: Mapping[str, str | bytes]) -> Path:
        """Write files in a new folder on this machine."""
        folder = Path(mkdtemp(dir=self.janitor.folders[0]))
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    def run(
        self, name: str, folder: Path, job: Mapping[str, Any], watcher: Watcher | None = None, python: str = ""
    ) -> Done:
        """Run a job as `run-hadoop` would. `job` is its job.yaml, and its input is in `folder/in`."""
        spec = {"name": f"streamkit certify {name}", "input": "in", "output": "out", **job}
        (folder / "job.yaml").write_text(json.dumps(spec, ensure_ascii=False), encoding="utf-8")
        options = self.options._replace(time_limit=self.left(), python=python or self.options.python)
        watcher, self.touched = watcher or Watcher(self.undone), True
        try:
            result = runner.run(JobFile(folder).plan(), options, watcher)
        except TimedOut as error:  # the runner's limit was what remained of ours
            error.cause = re.sub(r"time limit of \S+", f"time limit of {self.limit:g}", error.cause)
            raise
        parts = {path.name: path.read_bytes() for path in sorted(folder.glob("out/part-*"))}
        return Done(watcher.job, parts, result.steps[-1].counters)


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise StreamkitError(f"{what}: expected {expected!r:.300}, but found {found!r:.300}")


def expect_lines(what: str, found: list[str], expected: list[str]) -> None:
    """Fail with the first line that differs."""
    for number, pair in enumerate(zip_longest(found, expected), 1):
        if pair[0] != pair[1]:
            seen, wanted = ("no more lines" if line is None else f"{line!r:.300}" for line in pair)
            raise StreamkitError(f"{what}, line {number}: expected {wanted}, but found {seen}")


def lines_of(*parts: bytes) -> list[str]:
    return b"".join(parts).decode(errors="replace").splitlines()
