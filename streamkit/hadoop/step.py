"""Runs one step as one Hadoop job, and finds out what its tasks did."""

import re
import subprocess
import time
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any

from streamkit.errors import StreamkitError
from streamkit.hadoop import attempts, diagnosis, history, logs
from streamkit.hadoop.attempts import TAGGED, Attempt, task_of
from streamkit.hadoop.client import gist, remedy
from streamkit.hadoop.history import PastTask
from streamkit.hadoop.launcher import EVENT
from streamkit.hadoop.origins import Origins
from streamkit.hadoop.session import Session
from streamkit.hadoop.transcript import Transcript
from streamkit.plan.model import Command, Step
from streamkit.plan.programs import is_script
from streamkit.plan.result import FRAMEWORK, HotKey, StepResult, TaskName, TaskResult
from streamkit.plan.tasklog import TaskLog, exit_meaning
from streamkit.task import report

# YARN gathers the logs only after the job has ended. These are the seconds to wait for them, if they are needed or not.
LOG_PATIENCE, LOG_COURTESY = 60.0, 15.0
LOG_TRANSFER = 1800.0  # seconds to read them, which for a large job is a lot of data
HOT_KEYS, LOPSIDED, MANY_RECORDS = 3, 1.5, 1000


class StepRun:
    def __init__(self, session: Session, step: Step, number: int) -> None:
        self._session, self._step, self._number = session, step, number
        self._label = f"step {step.name}"
        self.heard = Transcript(self._label, step.reducers, session.observer)
        self._origins = Origins(session, step)
        self._log = session.kit.folder / f"step-{number}.log"
        self._attempts: list[Attempt] = []

    def run(self, options: list[str]) -> None:
        """Submit the job and wait for it to succeed."""
        session, heard = self._session, self.heard
        args, job = ["jar", session.client.jar, *options], ""
        with session.client.started(args, session.left(), subprocess.STDOUT) as running, self._log.open("wb") as log:
            for line in running.stdout:
                if TAGGED.match(line):  # local mode has no containers, so its tasks log here
                    log.write(line)
                    continue
                heard.feed(line.decode(errors="replace").rstrip("\r\n"))
                if heard.job != job and not heard.local:
                    job = heard.job
                    if heard.staging:  # a job that is killed before it starts leaves it behind
                        session.remove_later(heard.staging)
                    session.sweeper.plan(f"kill {job}", session.client.job("-kill", job))
            status = running.wait()
        output = "\n".join(heard.recent)
        if running.expired:
            raise self._overdue(output)
        if heard.state or not heard.running:
            session.sweeper.plan(f"kill {job}", None)
        if heard.state == "SUCCEEDED" and heard.staging:
            session.remove_later(heard.staging, needed=False)
        if not heard.running:
            raise diagnosis.not_submitted(self._label, output)
        if heard.state != "SUCCEEDED" or status:
            raise self._failure(output)
        if FRAMEWORK not in heard.counters and self._step.reducers:
            raise StreamkitError(
                f"{self._label}: Hadoop gave no counters for {heard.job}, so lost records would go unnoticed",
                fix="check that the job history server is up",
            )

    def _overdue(self, output: str) -> StreamkitError:
        if not self.heard.running:
            return self._session.overdue("before Hadoop had accepted it", remedy(output))
        if not self.heard.local and "uber mode" not in output and " map " not in output:
            fix = remedy(output) or "check that a NodeManager is up, and that the queue has room"
            return self._session.overdue(f"while {self.heard.job} still waited to start", fix)
        return self._session.overdue(f"in {self._label}")

    def _fetch_logs(self, enough: Callable[[], bool], only: TaskName | None = None, needed: bool = True) -> bool:
        """Read the attempts' logs until they are `enough`, or YARN has had its time."""
        session, heard = self._session, self.heard
        if heard.local:
            self._attempts = attempts.read(self._log, self._number)
            return enough()
        session.observer.say(f"{self._label}: fetching the tasks' logs")
        deadline = time.monotonic() + min(LOG_PATIENCE if needed else LOG_COURTESY, session.brief())
        while True:
            with self._log.open("wb") as log:
                limit = min(session.left(), LOG_TRANSFER) if needed else session.brief()
                log.writelines(filter(TAGGED.match, logs.gathered(session.client, heard.application, limit)))
                if not log.tell():
                    kept = logs.left_on_nodes(heard.url, heard.application, partial(self._is_of, only))
                    log.writelines(filter(TAGGED.match, kept))
            self._attempts = attempts.read(self._log, self._number)
            if enough() or time.monotonic() > deadline:
                return enough()
            time.sleep(0.5)

    def _is_of(self, task: TaskName | None, hadoop_id: str) -> bool:
        return task in (None, task_of(self._number, hadoop_id))

    def _show_logs(self, chosen: list[Attempt]) -> None:
        shown = {attempt.name: (attempt.task, TaskLog()) for attempt in chosen}
        for name, line in attempts.tagged(self._log):
            if name in shown and not line.startswith(EVENT.encode()) and (text := shown[name][1].feed(line)):
                self._session.observer.log(shown[name][0], text)

    def _failure(self, output: str) -> StreamkitError:
        heard, verdict = self.heard, "\n".join(self.heard.verdict)
        if heard.local:
            self._fetch_logs(lambda: True)
            blamed = [attempt for attempt in heard.started if attempt not in heard.finished]
        else:
            blamed = re.findall(r"Task failed (task_\w+)", verdict)
        if not blamed or heard.state != "FAILED":
            state = {"FAILED": "failed", "KILLED": "was killed"}.get(heard.state, "was lost by Hadoop's client")
            why = diagnosis.root_cause(output) if heard.local or not heard.state else gist(heard.verdict)
            return StreamkitError(f"{self._label}: {heard.job} {state}: {why}", fix=remedy(why))
        task = task_of(self._number, blamed[0])
        java = output if heard.local else self._account(task)
        known = diagnosis.known_fault(java)
        exited = not known and "subprocess failed" in java

        def own() -> list[Attempt]:
            return [attempt for attempt in self._attempts if attempt.task == task and (attempt.fault or not exited)]

        if not heard.local and not (known and "could not start" in known[0]):
            self._fetch_logs(lambda: bool(own() or (self._attempts and not exited)), task, exited)
        attempt = max(reversed(own()), key=lambda attempt: bool(attempt.fault), default=Attempt("", task))
        self._show_logs([attempt])
        role, fault = "mapper" if task.kind == "map" else "reducer", attempt.fault
        if "cause" in fault:
            cause, fix = fault["cause"], fault["fix"]
        elif fault and not known:
            cause, fix = f"the {fault['role']} {exit_meaning(fault['status'])}", ""
        else:
            cause, fix = known or diagnosis.other_fault(java)
            cause = f"the {role} {cause}"
        error = attempt.log.failure(task, cause, self._origins.input(attempt), self._origins.locate, fix)
        if exited and not attempt.events:
            error.log, error.fix = "(YARN did not give out its log)", self._no_logs_fix()
        if not heard.local:
            error.details["job"] = f"{heard.job}, {heard.url}"
        return error

    def _account(self, task: TaskName) -> str:
        """Java's words about a task. The client prints none for its last attempt."""
        said = [lines for name, lines in self.heard.failed.items() if self._is_of(task, name)]
        if said:
            return "\n".join(said[-1])
        return "\n".join(past.error for past in self._past() if self._is_of(task, past.id))

    def _no_logs_fix(self) -> str:
        return f"find out why `yarn logs -applicationId {self.heard.application}` lacks them, or open {self.heard.url}"

    def _past(self) -> list[PastTask]:
        return history.tasks(self._session.client, self.heard.job, self._session.brief())

    def skipped(self) -> list[dict[str, Any]]:
        """Return the rows for the store of skipped records, which only the tasks' logs hold."""
        expected = self.heard.counters.get(report.GROUP, {}).get(report.SKIPPED, 0)

        def found() -> int:
            logs = (attempt.log for attempt in attempts.counted(self._attempts).values())
            return sum(note.kind == "skipped" for log in logs for note in log.notes)

        if expected and not self._fetch_logs(lambda: found() == expected):
            cause = f"{self._label} skipped {expected} records, but the logs that YARN gave out hold {found()}"
            raise StreamkitError(cause, fix=self._no_logs_fix())
        chosen = attempts.counted(self._attempts).values()
        return [row for attempt in chosen for row in attempt.log.skipped(attempt.task, self._origins.locate)]

    def result(self) -> StepResult:
        heard, step = self.heard, self._step
        past = {task_of(self._number, task.id): task for task in ([] if heard.local else self._past())}
        programs = {"map": step.mapper, "reduce": step.reducer}
        piped = {name for name in past if isinstance(programs[name.kind], Command)}
        asked = self._session.options.logs and any(isinstance(program, Command) for program in programs.values())
        sizes = [task.records_in for name, task in past.items() if name.kind == "reduce"]
        # Only a reducer's log can name the key behind a lopsided partition.
        lopsided = is_script(step.reducer) and max(sizes, default=0) > max(MANY_RECORDS, LOPSIDED * fmean(sizes or [0]))

        def complete() -> bool:
            return bool(self._attempts) and piped <= attempts.counted(self._attempts).keys()

        fetch = (heard.local or asked or lopsided) and not complete()
        if fetch and not self._fetch_logs(complete, needed=asked) and asked:
            self._session.observer.warn(f"some tasks' logs are missing; {self._no_logs_fix()}")
        chosen = attempts.counted(self._attempts)
        self._show_logs(list(chosen.values()))
        tasks, epoch = [], time.time() - self._session.elapsed
        for name, task in sorted((past or self._local_past(chosen)).items()):
            attempt = chosen.get(name) or Attempt("", name)
            times = max(0.0, task.start - epoch), max(0.0, task.end - epoch)
            records = task.records_in, task.records_out
            tasks.append(TaskResult(name, self._origins.input(attempt), *times, *records, attempt.log.text))
        hot = [HotKey(n.key, n.number) for attempt in chosen.values() for n in attempt.log.notes if n.kind == "hot"]
        hot.sort(key=lambda key: -key.records)
        return StepResult(step.name, heard.counters, tuple(tasks), tuple(hot[:HOT_KEYS]))

    def _local_past(self, chosen: dict[TaskName, Attempt]) -> dict[TaskName, PastTask]:
        """Local mode has no history server, but prints each task's counters."""
        past, end = {}, time.time()
        for attempt, counters in self.heard.finished.items():
            name = task_of(self._number, attempt)
            times = [event["time"] for event in chosen[name].events] if name in chosen else [end]
            counts = [counters[FRAMEWORK].get(f"{name.kind.title()} {side} records", 0) for side in ("input", "output")]
            past[name] = PastTask(attempt, times[0], times[-1], counts[0], counts[1])
        return past
