"""What the pytest fixture `streamkit` gives.

A function runs in the test's own process, so mocks, coverage and `pytest.raises` work. Its records still pass through
the code that a task runs, and so come back as a reducer would get them.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any
from unittest import mock

from streamkit.task import keys, reading, report, run, wire, writing
from streamkit.task.context import PARAM_PREFIX, env_name

Pair = tuple[Any, Any]
Function = Callable[..., Iterable[Pair]]


class Harness:
    def __init__(self) -> None:
        self.counters: dict[str, int] = {}  # of the latest call, by name

    def run(self, job: str | Path, lines: Iterable[str | bytes], params: Mapping[str, object] = {}) -> list[str]:
        """Run a job.yaml or an MRJob script on these lines, in real processes. Return its output lines, sorted."""
        from streamkit.plan.jobfile import JobFile
        from streamkit.testing.answers import answer
        from streamkit.testing.cases import run_locally

        with TemporaryDirectory() as scratch:
            (path := Path(scratch, "input.txt")).write_bytes(_joined(lines))
            found = answer(JobFile(job).plan([str(path)], "", {k: str(v) for k, v in params.items()}), run_locally)
        self._keep((name, n) for group in found.counters.values() for name, n in group.items())
        return sorted(found.lines)

    def map(
        self, mapper: Function, items: Iterable[Any], params: Mapping[str, object] = {}, file: str = "", **options: Any
    ) -> list[Pair]:
        """Return the pairs that a reducer would get. `items` are lines, or pairs if the mapper takes them.

        `file` is the input's name, and `options` are those of `task.run_mapper`.
        """
        typed = options.get("takes") == "pair"
        env = {wire.WIRE_VARIABLE: f"{'typed' if typed else 'plain'},typed,plain", "mapreduce_map_input_file": file}
        data = _encoded(items, keys.encode) if typed else _joined(items)
        written = self._task(lambda source, out: run.map_all(source, out, mapper, **options), data, env, params)
        found: list[Pair] = []
        _through(lambda source, _: found.extend(reading.mapper_items(source, "pair", wire.DEFAULT_PREFIX)), written)
        return found

    def reduce(
        self,
        reducer: Function,
        pairs: Iterable[Pair],
        params: Mapping[str, object] = {},
        sort: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> list[str]:
        """Sort and group the pairs, and return the reducer's output lines. `sort` is as in job.yaml."""
        env, encode = {wire.WIRE_VARIABLE: "plain,typed,plain"}, keys.encode
        if sort:
            then = [sort["then"]] if isinstance(sort["then"], str) else sort["then"]
            descending, group_by = [order.lower() == "descending" for order in then], sort.get("group_by", 1)
            env[wire.SORT_VARIABLE] = f"{group_by}:{''.join('d' if flag else 'a' for flag in descending)}"
            encode = writing.sort_key_encoder(True, group_by, descending)  # type: ignore[assignment]
        # Backwards, so that no test passes only because the values come in the order in which it listed them.
        lines = _encoded(pairs, encode).splitlines(True)[::-1]
        data = b"".join(sorted(lines, key=lambda line: line.rpartition(b"\t")[0]))
        written = self._task(lambda source, out: run.reduce_all(source, out, {}, reducer, **options), data, env, params)
        return written.decode("utf-8", "surrogateescape").split("\n")[:-1]

    def _task(
        self,
        work: Callable[[reading.Source, int], None],
        data: bytes,
        env: dict[str, str],
        params: Mapping[str, object],
    ) -> bytes:
        env |= {PARAM_PREFIX + env_name(name): str(value) for name, value in params.items()}
        env[wire.PREFIX_VARIABLE] = wire.DEFAULT_PREFIX
        report.take_counters()  # those of a call that raised, or that the test made itself
        with mock.patch.dict(os.environ, env):
            written = _through(work, data)
        self._keep((name, amount) for (_, name), amount in report.take_counters().items())
        return written

    def _keep(self, amounts: Iterable[tuple[str, int]]) -> None:
        self.counters = {}
        for name, amount in amounts:
            self.counters[name] = self.counters.get(name, 0) + amount


def _through(work: Callable[[reading.Source, int], object], data: bytes) -> bytes:
    with TemporaryFile(buffering=0) as given, TemporaryFile() as written:
        given.write(data)
        given.seek(0)
        work(reading.Source(given), written.fileno())
        written.seek(0)
        return written.read()


def _joined(lines: Iterable[str | bytes]) -> bytes:
    if isinstance(lines, str | bytes):
        lines = lines.splitlines()
    raw = (line.encode("utf-8", "surrogateescape") if isinstance(line, str) else line for line in lines)
    return b"".join(line.removesuffix(b"\n") + b"\n" for line in raw)


def _encoded(pairs: Iterable[Pair], encode_key: Callable[[Any], str]) -> bytes:
    def write(source: reading.Source, output: int) -> None:
        sink = writing.Sink(output, wire.DEFAULT_PREFIX, encode_key, checked=True)
        with sink.stream:
            sink.write(pairs)

    return _through(write, b"")
