"""Runs one step: all its map tasks, then all its reduce tasks, a few at a time."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from streamkit.errors import StreamkitError
from streamkit.local import environment, stages, staging
from streamkit.local.conf import Conf
from streamkit.local.formats import splits
from streamkit.local.formats.splits import Split
from streamkit.local.process import Cancelled
from streamkit.local.records import Records
from streamkit.local.shuffle.exchange import Shuffle
from streamkit.local.shuffle.store import ROW_WEIGHT
from streamkit.local.task import Job, Task
from streamkit.plan.result import (
    FRAMEWORK,
    Counters,
    HotKey,
    StepResult,
    TaskFailed,
    TaskName,
    TaskResult,
    add_counters,
)
from streamkit.plan.settings import Settings
from streamkit.task import keys, wire
from streamkit.task.errors import TaskError

MAX_COUNTERS, MAX_GROUPS = 120, 50


class StepRun:
    """`scratch` is the step's own folder, `output` gets its part files, and `about` describes the job to tasks."""

    def __init__(
        self,
        job: Job,
        conf: Conf,
        number: int,
        files: list[Path],
        scratch: Path,
        output: Path,
        about: Mapping[str, str],
    ) -> None:
        self._job, self._conf, self._number, self._scratch, self._output = job, conf, number, scratch, output
        self._splits = conf.input.splits(files)
        self._links = staging.stage(conf.step, scratch / "shipped", job.options.files_apart)
        self._settings = environment.job_settings(conf.step, about, len(self._splits))
        self._job_id = f"local{os.getpid()}_{number:04}"
        inherited = environment.node_environ() if job.options.environ is None else job.options.environ
        self._env = {**inherited, **environment.exported(self._settings)}
        (scratch / "tmp").mkdir()
        self._workers = job.options.workers
        self._lock = threading.Lock()
        self._counters: Counters = {}
        self._results: list[TaskResult] = []
        self._hot: list[HotKey] = []
        self.skipped: dict[int, list[dict[str, Any]]] = {}  # by map task

    def run(self) -> StepResult:
        conf, options = self._conf, self._job.options
        maps = dict(enumerate(self._splits))
        if not conf.reducers:
            self._phase("map", maps, lambda task: self._write(task, stages.map_output(task)))
            return self._result()
        shuffle = Shuffle(conf.comparator, conf.hasher, conf.reducers, options, self._scratch / "spill")
        self._workers = shuffle.workers

        def map_task(task: Task) -> None:
            for name in ("Combine input records", "Combine output records", "Map output bytes"):
                task.count(name, 0)
            shuffle.put(task.name.number, stages.map_output(task), conf.combiner and partial(stages.combine, task))

        def reduce_task(task: Task) -> None:
            batches, hot = shuffle.take(task.name.number), list[tuple[int, bytes]]()
            if options.arrange:
                batches = options.arrange(self._number, batches)
            batches = stages.reduce_input(task, batches, hot)
            if not sizes[task.name.number]:
                output = stages.reduce_nothing(task)
            elif conf.reducers < self._workers:  # with a core free, the merge and the part file get a thread each
                batches = stages.read_ahead(batches, lambda batch: _weight(batch[0]))
                output = stages.read_ahead(stages.reduce_output(task, batches), _weight)
            else:
                output = stages.reduce_output(task, batches)
            self._write(task, output)
            self._hot += [HotKey(self._shown(key), size) for size, key in hot]
            self._hot += [HotKey(note.key, note.number) for note in task.log.notes if note.kind == "hot"]

        with closing(shuffle.store):
            self._phase("map", maps, map_task)
            shuffle.close_input()
            sizes = [shuffle.size(partition) for partition in range(conf.reducers)]
            largest_first = sorted(range(conf.reducers), key=sizes.__getitem__, reverse=True)
            self._phase("reduce", dict.fromkeys(largest_first, ()), reduce_task, sum(sizes))
        return self._result()

    def _phase(self, kind: str, tasks: dict[int, Split], work: Callable[[Task], None], records: int = 0) -> None:
        job, replay = self._job, self._job.options.replay
        if replay and replay[:2] == (self._number, kind):
            tasks = {number: split for number, split in tasks.items() if number == replay.number}
        job.observer.phase(f"step {self._conf.step.name}: {kind}", records or sum(map(splits.length, tasks.values())))
        waiting, errors = iter(list(tasks.items())), list[BaseException]()

        def worker() -> None:
            try:
                for number, split in waiting:
                    self._attempt(TaskName(self._number, kind, number), split, work)
            except Cancelled:
                pass
            except BaseException as error:
                errors.append(error)
                job.cancel.set()

        with ThreadPoolExecutor(self._workers) as pool:
            try:
                for running in [pool.submit(worker) for _ in range(min(self._workers, len(tasks)))]:
                    running.result()
            except BaseException:  # Ctrl-C
                job.cancel.set()
                raise
        if errors:
            raise errors[0]

    def _attempt(self, name: TaskName, split: Split, work: Callable[[Task], None]) -> None:
        job, step, start = self._job, self._conf.step, time.monotonic()
        if job.cancel.is_set():
            raise Cancelled
        own = environment.task_settings(self._job_id, name, split, self._side_files(name))
        if any("${" in value for value in step.settings.values()):
            own = {**self._settings, **own}
        env = {**self._env, **environment.exported(Settings(own)), "HADOOP_ROOT_LOGGER": "", **step.env}
        env["TMPDIR"] = str(self._scratch / "tmp")
        task = Task(job, self._conf, name, split, env, self._scratch / f"{name.kind}-{name.number}")
        task.link(self._links)
        try:
            work(task)
        except TaskFailed:
            raise
        except StreamkitError as error:
            raise task.failure(error.cause, error.fix) from None
        except TaskError as error:
            raise task.failure(str(error)) from None
        side, counts = name.kind.title(), task.counters[FRAMEWORK]
        records = counts[f"{side} input records"], counts[f"{side} output records"]
        result = TaskResult(name, task.input, start - job.began, time.monotonic() - job.began, *records, task.log.text)
        if skipped := task.log.skipped(name, task.locate):
            self.skipped[name.number] = skipped
        with self._lock:
            self._results.append(result)
            add_counters(add_counters(self._counters, task.counters), task.log.counters)
            self._check_limits()

    def _side_files(self, name: TaskName) -> Path:
        """Where a task may put files of its own, which join the output if it succeeds."""
        return self._output.with_name(f"{self._output.name}-{name.kind}-{name.number}")

    def _write(self, task: Task, batches: Iterable[Records]) -> None:
        side = self._side_files(task.name)
        side.mkdir()
        self._conf.output.write(self._output, task.name.number, batches)
        for path in side.iterdir():
            path.rename(self._output / path.name)
        side.rmdir()

    def _check_limits(self) -> None:
        own = [group for name, group in self._counters.items() if name != FRAMEWORK]
        # Two of Hadoop's own counters count towards its limit, and six more with a shuffle.
        limit = self._settings.number("mapreduce.job.counters.max", MAX_COUNTERS) - (8 if self._conf.reducers else 2)
        if sum(map(len, own)) > limit or len(own) > self._settings.number(
            "mapreduce.job.counters.groups.max", MAX_GROUPS
        ):
            raise StreamkitError(
                f"the job has more than the {limit} counters that Hadoop has room for, or {MAX_GROUPS} groups",
                fix="count with records instead, or raise mapreduce.job.counters.max",
            )

    def _result(self) -> StepResult:
        hot = sorted(self._hot, key=lambda key: (-key.records, key.key))[: stages.HOT_KEYS]
        tasks = tuple(sorted(self._results, key=lambda task: task.name))
        return StepResult(self._conf.step.name, self._counters, tasks, tuple(hot))

    def _shown(self, key: bytes) -> str:
        env, text = self._conf.step.env, key.decode(errors="backslashreplace")
        prefix = env.get(wire.PREFIX_VARIABLE, wire.DEFAULT_PREFIX)
        if self._conf.step.typed_shuffle and text.startswith(prefix):
            fields = [keys.decode(field) for field in text.removeprefix(prefix).split("\t")]
            text = str(fields[0] if len(fields) == 1 else tuple(fields))
        return text[:200]


def _weight(batch: Records) -> int:
    return len(batch.data) + ROW_WEIGHT * batch.size
