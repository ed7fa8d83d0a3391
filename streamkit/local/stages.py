"""What a map task and a reduce task do with their records."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from streamkit.errors import StreamkitError
from streamkit.local import writables
from streamkit.local.columns import view
from streamkit.local.formats import splits, text
from streamkit.local.java.classes import Reducer
from streamkit.local.process import Block
from streamkit.local.records import LF, Records
from streamkit.local.shuffle.merge import Sorted
from streamkit.local.task import Task
from streamkit.plan import codecs
from streamkit.plan.model import Command
from streamkit.plan.result import FRAMEWORK

T = TypeVar("T")
HOT_KEYS = 3
AHEAD_BYTES, AHEAD_ITEMS = 24 << 20, 16
UNPACK_AHEAD = 1 << 20  # compressed bytes that repay a thread of their own


def map_output(task: Task) -> Iterator[Records]:
    conf, left = task.conf, splits.length(task.split)

    def read(records: int, size: int) -> None:
        nonlocal left
        task.count("Map input records", records)
        task.job.observer.advance(min(size, left))
        left -= min(size, left)

    def lines() -> Iterator[Block]:
        for piece in task.split:
            chunks = text.stream(piece)
            if piece.length > UNPACK_AHEAD and codecs.suffix_of_file(piece.path.name):
                chunks = read_ahead(chunks, lambda chunk: len(chunk[0]))
            with piece.path.open("rb", buffering=0) as file:
                for chunk, offset in chunks:
                    read(int(np.count_nonzero(view(chunk) == LF)), len(chunk))
                    yield Block(memoryview(chunk), None if offset is None else file.fileno(), offset or 0)

    def records() -> Iterator[Records]:
        for piece in task.split:
            for batch in conf.input.records(piece):
                read(batch.size, len(batch.data))
                yield batch

    if isinstance(conf.mapper, Command):
        unparsed = conf.input.plain_lines and conf.map_pipes.ignore_key
        blocks = lines() if unparsed else (Block(conf.map_pipes.encode(batch).data) for batch in records())
        output: Iterable[Records] = conf.map_pipes.decode(task.pipe("mapper", conf.mapper, blocks))
    else:
        output = conf.mapper(records())
    task.count("Map output records", 0)
    for batch in output:
        task.count("Map output records", batch.size)
        if conf.reducers and batch.size:
            _check_kinds(task, batch, "mapper")
            task.count("Map output bytes", writables.serialised_size(batch))
        yield batch
    read(0, left)


def _check_kinds(task: Task, batch: Records, role: str) -> None:
    for part, found, declared in zip(("key", "value"), batch.kinds, task.conf.map_kinds):
        if found != declared:
            raise StreamkitError(
                f"the {role} gives a {part} of the class {found}, but the job declares {declared}",
                fix=f"use `-mapper cat`, or set mapreduce.map.output.{part}.class to {writables.java_name(found)}",
            )


def _reduced(task: Task, role: str, reducer: Command | Reducer, batches: Iterator[Sorted]) -> Iterable[Records]:
    if not isinstance(reducer, Command):
        return reducer(batches)
    pipes = task.conf.reduce_pipes
    blocks = (Block(pipes.encode(batch).data) for batch, _ in batches)
    return pipes.decode(task.pipe(role, reducer, blocks))


def combine(task: Task, batches: Iterator[Sorted]) -> Iterator[Records]:
    def counted() -> Iterator[Sorted]:
        for batch in batches:
            task.count("Combine input records", batch[0].size)
            yield batch

    assert task.conf.combiner
    for batch in _reduced(task, "combiner", task.conf.combiner, counted()):
        _check_kinds(task, batch, "combiner")
        task.count("Combine output records", batch.size)
        yield batch


def reduce_input(task: Task, batches: Iterator[Sorted], hot: list[tuple[int, bytes]]) -> Iterator[Sorted]:
    """Count a partition as it passes. `hot` gets its largest groups, as (records, key)."""
    open_size, open_key = 0, b""  # the last group, which the next batch may continue
    for batch, firsts in batches:
        starts = np.flatnonzero(firsts)
        task.count("Reduce input records", batch.size)
        task.count("Reduce input groups", len(starts))
        task.job.observer.advance(batch.size)
        open_size += int(starts[0]) if len(starts) else batch.size
        if len(starts):
            sizes = np.diff(starts)
            large = np.flatnonzero(sizes > (hot[-1][0] if len(hot) == HOT_KEYS else 0))
            large = large[np.argsort(sizes[large])[-HOT_KEYS:]]
            found = [(int(sizes[group]), batch.key(starts[group])) for group in large]
            hot[:] = heapq.nlargest(HOT_KEYS, [*hot, *found, (open_size, open_key)])
            open_size, open_key = batch.size - int(starts[-1]), batch.key(starts[-1])
        yield batch, firsts
    hot[:] = [group for group in heapq.nlargest(HOT_KEYS, [*hot, (open_size, open_key)]) if group[0]]


def reduce_output(task: Task, batches: Iterator[Sorted]) -> Iterator[Records]:
    for name in ("Reduce input groups", "Reduce input records", "Reduce output records"):
        task.count(name, 0)
    for batch in _reduced(task, "reducer", task.conf.reducer, batches):
        task.count("Reduce output records", batch.size)
        yield batch


def reduce_nothing(task: Task) -> Iterator[Records]:
    """Hadoop starts a reducer that has no input and minds its exit status, but drops its output and counters."""
    for _ in reduce_output(task, iter(())):
        pass
    task.counters[FRAMEWORK]["Reduce output records"] = 0
    task.log.counters.clear()
    yield from ()


def read_ahead(items: Iterator[T], size: Callable[[T], int]) -> Iterator[T]:
    """Work out the next items on another thread: two, or more if they are small, since they come in bursts."""
    with ThreadPoolExecutor(1) as helper:
        coming = deque(helper.submit(next, items, None) for _ in range(2))
        while (item := coming.popleft().result()) is not None:
            wanted = min(max(2, AHEAD_BYTES // max(1, size(item))), AHEAD_ITEMS, len(coming) + 2)
            coming.extend(helper.submit(next, items, None) for _ in range(wanted - len(coming)))
            yield item
