"""The shape of job.yaml. docs/job-yaml.md says what each key means."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_REDUCERS = 100_000
FREE_KEYS = frozenset({"env", "settings", "params", "counters"})

Count = Annotated[int, Meta(ge=0)]
Paths = str | list[str]


class Spec(Struct, forbid_unknown_fields=True):
    pass


class CommandSpec(Spec):
    command: str | list[str]
    prefix: str = ""
    records: Literal["stdout", "descriptor"] = "stdout"


class MRJobSpec(Spec):
    script: str
    args: str | list[str] = []


class SortSpec(Spec):
    then: str | list[str]
    group_by: Annotated[int, Meta(ge=1, le=1000)] = 1


class StepSpec(Spec):
    name: str = ""
    mapper: str | CommandSpec | None = None
    combiner: str | CommandSpec | None = None
    reducer: str | CommandSpec | None = None
    mrjob: str | MRJobSpec | None = None
    reducers: Annotated[int, Meta(ge=0, le=MAX_REDUCERS)] | None = None
    sort: SortSpec | None = None
    one_reducer: bool = False
    whole_files: bool = False
    files: Paths = []
    env: dict[str, str] = {}
    settings: dict[str, str] = {}


class TestSpec(Spec):
    input: Paths
    expected: str
    name: str = ""
    params: dict[str, str] = {}
    counters: dict[str, int | dict[str, int]] = {}
    tolerance: Annotated[float, Meta(ge=0)] = 0.0


class JobSpec(Spec):
    steps: Annotated[list[StepSpec], Meta(min_length=1)]
    name: str = ""
    input: Paths = []
    output: str = ""
    compress: str = "none"
    files: Paths = []
    archives: Paths = []
    requirements: Paths = []
    env: dict[str, str] = {}
    settings: dict[str, str] = {}
    params: dict[str, str] = {}
    skip_bad_records: Count = 0
    tests: list[TestSpec] = []


def listed(items: str | list[str]) -> list[str]:
    """Wherever the file takes a list of text, it takes a single item too."""
    return [items] if isinstance(items, str) else items
