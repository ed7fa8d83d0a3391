"""How to run a plan on this machine. Only `seed`, `combiner_passes` and `arrange` can change what a job computes."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from streamkit.plan.result import TaskName


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Options(NamedTuple):
    workers: int = cores()
    memory: int = 0  # bytes for the shuffle, or 0 for enough for the workers; the tasks' own processes come on top
    overwrite: bool = False
    seed: int = 0  # any other picks another order for the values of each key
    combiner_passes: int = 1  # of a step's combiner, on each map task's output
    arrange: Callable[[int, Iterator[Any]], Iterator[Any]] | None = None  # reorders a reducer's batches, by step
    environ: Mapping[str, str] | None = None  # what tasks inherit; by default only what a cluster's node would have
    files_apart: bool = False  # keep each shipped file in a folder of its own, as Hadoop's -files does
    replay: TaskName | None = None  # stop at this task, and run it on the terminal
