"""Reads what `hadoop jar` prints while a job runs. Only messages are matched, since a site chooses their prefix."""

import re
from collections import deque

from streamkit.plan.result import Counters, Observer

KEPT_LINES = 400
ATTEMPT = r"attempt_\w+_([mr])_(\d+)_\d+"


class Transcript:
    def __init__(self, label: str, reducers: int, observer: Observer) -> None:
        self._label, self._observer = label, observer
        self._phases = ("map", "reduce") if reducers else ("map",)
        self._phase, self._percent = -1, 0
        self.job = ""  # known a moment before the job is submitted
        self.url = ""
        self.staging = ""  # the folder in which the client put the job's files
        self.started: list[str] = []  # attempts; only local mode prints these
        self.running = False
        self.state = ""  # SUCCEEDED, FAILED or KILLED, once it has ended
        self.verdict: list[str] = []  # why it did not succeed
        self.counters: Counters = {}
        self.failed: dict[str, list[str]] = {}  # Java's account of each attempt that failed
        self.finished: dict[str, Counters] = {}  # by attempt; only local mode prints these
        self.recent: deque[str] = deque(maxlen=KEPT_LINES)
        self._dump: Counters | None = None
        self._group: dict[str, int] = {}
        self._account: list[str] | None = None
        self._said: set[str] = set()

    @property
    def local(self) -> bool:
        return self.job.startswith("job_local")

    @property
    def application(self) -> str:
        return self.job.replace("job", "application", 1)

    def feed(self, line: str) -> None:
        if self._dump is not None and line.startswith("\t"):
            name, _, amount = line[2:].rpartition("=")
            if not line.startswith("\t\t"):
                self._group = self._dump.setdefault(line[1:].strip(), {})
            elif re.fullmatch(r"-?\d+", amount):
                self._group[name] = int(amount)
            return
        self._dump = None
        if not line.startswith("\tat "):
            self.recent.append(line)
        if not self._understand(line) and self._account is not None and len(self._account) < KEPT_LINES:
            self._account.append(line)

    def _understand(self, line: str) -> bool:
        if found := re.search(r"(Submitting tokens for job|Running job): (job_\w+)$", line):
            self.job, self.running = found[2], found[1] == "Running job"
            if self.running:
                where = "Hadoop's local mode, on this machine" if self.local else self.url
                self._observer.say(f"{self._label}: {self.job}: {where}")
                self._progress(0, 0)
        elif found := re.search(r"The url to track the job: (\S+)", line):
            self.url = found[1]
        elif found := re.search(r"Disabling Erasure Coding for path: (.*/\.staging/job_\w+)$", line):
            self.staging = found[1]
        elif found := re.search(rf"Starting task: ({ATTEMPT})", line):
            self.started.append(found[1])
        elif found := re.search(r" map (\d+)% reduce (\d+)%$", line):
            self._progress(int(found[1]), int(found[2]))
        elif found := re.search(rf"Task Id : ({ATTEMPT}), Status : FAILED", line):
            self._account = self.failed.setdefault(found[1], [])
            self._say(f"{self._label}: an attempt at {'map' if found[2] == 'm' else 'reduce'} {int(found[3])} failed")
        elif found := re.search(r"Job job_\w+ (?:completed successfully|failed with state (\w+) due to: (.*))", line):
            self.state, self.verdict = found[1] or "SUCCEEDED", [found[2] or ""]
            self._account = self.verdict
        elif found := re.search(rf"(?:Final Counters for ({ATTEMPT}): )?Counters: \d+$", line):
            self._dump, self._account = self.finished.setdefault(found[1], {}) if found[1] else self.counters, None
        elif found := re.search(r"Retrying connect to server: (\S+?)\.? Already", line):
            self._say(f"{self._label}: {found[1]} does not answer, and Hadoop keeps trying")
        else:
            return False
        return True

    def _say(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._observer.say(message)

    def _progress(self, *percents: int) -> None:
        phase = max(self._phase, min(int(percents[0] == 100), len(self._phases) - 1))
        if self.failed and percents == (100, 100):  # what a job that has failed reports too
            return
        if phase != self._phase:
            self._phase, self._percent = phase, 0
            self._observer.phase(f"{self._label}: {self._phases[phase]}", 100)
        self._observer.advance(max(0, percents[phase] - self._percent))
        self._percent = max(self._percent, percents[phase])
