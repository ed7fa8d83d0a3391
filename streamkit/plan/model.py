"""The frozen plan. A step says just what one `hadoop jar hadoop-streaming.jar` command line can say."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from streamkit.plan.settings import LIB, REDUCES, Settings
from streamkit.task.wire import WIRE_VARIABLE

RUNTIME = "streamkit.task"


class Command(NamedTuple):
    """A program and its arguments. With `runtime`, they follow `PYTHON -m`, and the runner picks the Python."""

    argv: tuple[str, ...]
    runtime: bool = False
    text: str = ""  # as it was typed on a streaming command line

    def on(self, python: str) -> tuple[str, ...]:
        return (python, "-m", *self.argv) if self.runtime else self.argv


class JavaClass(NamedTuple):
    name: str


Program = Command | JavaClass

AGGREGATE = JavaClass(LIB + "aggregate.ValueAggregatorReducer")
AGGREGATE_COMBINER = JavaClass(LIB + "aggregate.ValueAggregatorCombiner")


class Shipped(NamedTuple):
    """A file, folder or archive, and the relative path under which tasks see it."""

    source: Path
    name: str
    in_place: bool = False  # not really shipped, but found by Hadoop's local mode, which runs tasks where it started


class Step(NamedTuple):
    name: str
    mapper: Program | None
    reducer: Program | None = None
    combiner: Program | None = None
    settings: Settings = Settings()  # the reducer count, formats and partitioner too, under Hadoop's names
    env: Mapping[str, str] = {}
    files: tuple[Shipped, ...] = ()
    archives: tuple[Shipped, ...] = ()

    @property
    def reducers(self) -> int:
        return self.settings.number(REDUCES, 1)

    @property
    def typed_shuffle(self) -> bool:
        return self.env.get(WIRE_VARIABLE, ",").split(",")[1] == "typed"


class Plan(NamedTuple):
    name: str
    inputs: tuple[str, ...]  # absolute Hadoop glob patterns, or URIs; see `inputs.pattern`
    output: str  # an absolute path or a URI
    steps: tuple[Step, ...]
    skip_budget: int = 0
    requirements: tuple[str, ...] = ()  # pip arguments for the packages that nodes need
