"""Gives MRJob's tasks the guarded descriptors, block I/O, batched counters and our account of a failure."""

from __future__ import annotations

import io
import os
import sys
from itertools import chain, groupby, starmap
from operator import itemgetter

from .. import failure, report, run
from ..errors import TaskError
from ..reading import READ_BYTES
from ..skipping import SKIP_VARIABLE, forgiving
from ..writing import WRITE_BYTES
from . import records
from .combining import combined
from .importing import overrides

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ..reading import Source
    from .combining import Groups
    from .records import Pairs

_NO_KEY = object()
_ENTRIES = ("execute", "run_mapper", "run_combiner", "run_reducer")
_OWN_STREAMS = ("_wrap_protocols", "_read_input")


def take_over(job_class: Any, combine: bool, numbered: bool) -> Callable[[], bool]:
    """Change MRJob so that its first entry comes to us, and return a test for whether it has.

    Methods that a job overrides stay its own.
    """
    originals = {name: getattr(job_class, name) for name in _ENTRIES}
    entered: list[str] = []

    def entry(name: str) -> Callable[..., None]:
        def enter(job: Any, *args: Any, **kwargs: Any) -> None:
            entered.append(name)
            for original in originals.items():
                setattr(job_class, *original)
            task = _Task(job, combine, numbered)

            def work(source: Source, output: int) -> None:
                task.attach(job_class, source, output)
                getattr(job_class, name)(job, *args, **kwargs)
                task.finish()

            run.guarded(work, task.where)

        return enter

    for name in _ENTRIES:
        setattr(job_class, name, entry(name))
    return lambda: bool(entered)


class _Task:
    def __init__(self, job: Any, combine: bool, numbered: bool) -> None:
        self._job, self._combine = job, combine
        self._numbered = numbered  # whether the input's lines are those of the split
        self._key: Any = _NO_KEY  # the one that a reducer or combiner has in hand
        self._reports = 0  # a counter or status is a sign of life, even if it changes nothing
        self._written: Callable[[], int] = lambda: 0

    def attach(self, job_class: Any, source: Source, output: int) -> None:
        self._source, self._output = source, open(output, "wb", WRITE_BYTES, closefd=False)  # noqa: SIM115
        self._input = source.stream = io.BufferedReader(source.stream, READ_BYTES)  # type: ignore[assignment]
        sys.stdin = io.TextIOWrapper(self._input, sys.stdin.encoding, sys.stdin.errors)
        job_class.stdout = property(lambda job: job._stdout or self._output)
        job_class.increment_counter, job_class.set_status = self._increment_counter, self._set_status
        source.written = lambda: self._reports + self._written()
        if not overrides(self._job, *_OWN_STREAMS):
            job_class.run_mapper = lambda job, step_num=0: self._map(job, step_num)
            job_class.run_combiner = lambda job, step_num=0: self._reduce(job, step_num, "combiner")
            job_class.run_reducer = lambda job, step_num=0: self._reduce(job, step_num, "reducer")

    def finish(self) -> None:
        self._output.flush()
        while not self._input.closed and self._input.read(READ_BYTES):  # Hadoop fails a task that leaves input unread
            pass

    def where(self, source: Source) -> dict[str, Any]:
        if self._key is not _NO_KEY:
            return {"key": f"{self._key!r:.{failure.SHOWN}}"}
        line = source.current() if self._job.options.run_mapper else None
        if line is None:
            return {}
        shown = f"{line.decode(errors='replace') if isinstance(line, bytes) else line!r:.{failure.SHOWN}}"
        if not self._numbered:
            sys.stderr.write(f"\nstreamkit: the mapper's record, after its pre-filter: {shown}\n")
            return {}
        return {"number": source.position(), "record": shown}

    def _increment_counter(self, group: object, counter: object, amount: int = 1) -> None:
        if not isinstance(amount, int):
            raise TypeError(f"amount must be an integer, not {amount!r}")
        self._reports += 1
        report.count(str(counter), amount, str(group))

    def _set_status(self, msg: object) -> None:
        self._reports += 1
        report.status(str(msg))

    def _send(self, job: Any, write: Callable[[Any, Any], bytes], pairs: Pairs) -> None:
        writer = records.Writer(job.stdout, write)
        self._written = writer.count
        writer.send(pairs)

    def _map(self, job: Any, number: int) -> None:
        step = job.steps()[number]
        read, write = job.pick_protocols(number, "mapper")
        if step["mapper_raw"] or overrides(job, "map_pairs"):
            pairs = job.map_pairs(records.mapper_input(self._source, read), number)
        else:
            pairs = chain.from_iterable(self._map_phases(step, read))
        if self._combine:
            combiner = _combiner_job(job).steps()[number]["combiner"]
            pairs = combined(pairs, lambda groups: self._each_group(combiner, groups))
        self._send(job, write, pairs)

    def _map_phases(self, step: Any, read: Callable[[bytes], Any]) -> Iterator[Pairs]:
        source, mapper = self._source, step["mapper"]
        yield _hook(step["mapper_init"])
        results: Iterator[Any]
        if SKIP_VARIABLE in os.environ and self._numbered:
            lines = map(itemgetter(1), records.mapper_input(source, lambda line: (None, line)))
            results = map(forgiving(_copying(mapper, read), source), lines)
        else:
            results = starmap(mapper, records.mapper_input(source, read))
        yield chain.from_iterable(filter(None, results))
        if not source.finished:
            raise TaskError("the mapper raised StopIteration, probably from next() on an iterator that had ended")
        yield _hook(step["mapper_final"])

    def _reduce(self, job: Any, number: int, role: str) -> None:
        step = job.steps()[number]
        read, write = job.pick_protocols(number, role)
        pairs, method = (
            records.reducer_input(self._source, read),
            "reduce_pairs" if role == "reducer" else "combine_pairs",
        )
        if overrides(job, method, "_combine_or_reduce_pairs"):
            return self._send(job, write, getattr(job, method)(pairs, number))
        value_of = itemgetter(1)

        def phases() -> Iterator[Pairs]:
            yield _hook(step[role + "_init"])
            groups = ((key, map(value_of, group)) for key, group in groupby(pairs, itemgetter(0)))
            yield self._each_group(step[role], groups)
            yield _hook(step[role + "_final"])

        self._send(job, write, chain.from_iterable(phases()))

    def _each_group(self, function: Callable[[Any, Any], Pairs | None], groups: Groups) -> Pairs:
        for self._key, values in groups:
            yield from function(self._key, values) or ()
            self._key = _NO_KEY


def _hook(method: Callable[[], Pairs | None] | None) -> Pairs:
    return (method and method()) or ()


def _copying(mapper: Callable[[Any, Any], Pairs | None], read: Callable[[bytes], Any]) -> Callable[[bytes], Any]:
    """For `forgiving`, which holds a record's pairs back, and copies only tuples, and those through JSON."""
    from copy import deepcopy

    return lambda line: [deepcopy(list(pair)) for pair in mapper(*read(line)) or ()]


def _combiner_job(job: Any) -> Any:
    """Under mrjob the combiner is a process of its own, so it shares no attributes with the mapper."""
    argv, sys.argv = sys.argv, list(sys.argv)
    sys.argv[sys.argv.index("--mapper")] = "--combiner"
    try:
        return type(job)()
    finally:
        sys.argv = argv
