"""Runs a job in the other ways that a cluster may, and finds the one thing that changes its answer.

Other splits bring other value orders and other combiner inputs with them, so varying the job as it usually runs would
blame the wrong thing. Each variation therefore starts from a calm run, with combiners off and each key's values
sorted, and the causes are tried so that none comes before another that it could set off.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from streamkit import local
from streamkit.errors import StreamkitError
from streamkit.local.formats.inputs import N_LINE, PLAIN, InputFormat
from streamkit.local.records import Records
from streamkit.local.shuffle.merge import Sorted
from streamkit.plan import codecs, inputs
from streamkit.plan import settings as names
from streamkit.plan.model import Plan, Step
from streamkit.plan.result import FRAMEWORK
from streamkit.plan.settings import Settings
from streamkit.task.context import NEVER_SPLIT
from streamkit.task.shaking import COMBINE_VARIABLE
from streamkit.testing import compare
from streamkit.testing.answers import Answer, answer, with_defaults

FLOAT_NOISE = 1e-9  # adding floats in another order changes the last digits, and that is no bug
REDUCER_COUNTS = (1, 2, 3, 5)
MOST_SPLITS = 8
SEVERAL = 3

Outcome = Answer | StreamkitError


class Way(NamedTuple):
    """One way to run the job. The defaults are the calm run."""

    label: str = ""
    only: int = 0  # the one step to which `descending`, `splits` and `reducers` apply, from 1; 0 for all
    descending: bool = False
    seed: int | None = None  # the emulator's order of values, in place of a sorted one
    splits: float = 0  # the share of the input that each gets
    reducers: int = 0
    passes: int = 0
    hash_seed: int = 0


class Cause(NamedTuple):
    name: str
    calm: str  # the label of the calm run
    fix: str
    ways: list[Way]


class Finding(NamedTuple):
    cause: str
    lines: list[str]


VALUE_ORDER = Cause(
    "value order",
    "values ascending",
    "Hadoop gives a key's values in any order: sort them yourself, or declare a secondary sort with `sort:`",
    [
        Way("values descending", descending=True),
        *(Way("values shuffled", seed=seed) for seed in (0, 1)),
    ],
)
HASHING = Cause(
    "Python's hash seed",
    "PYTHONHASHSEED=0",
    "each process iterates over a set of strings differently, and hash() differs too: use sorted() or zlib.crc32",
    [Way(f"PYTHONHASHSEED={seed}", hash_seed=seed) for seed in (1, 2)],
)
SPLITS = Cause(
    "input splits",
    "as usual",
    "a mapper may get any part of a file: carry nothing from line to line, or give the step `whole_files: true`",
    [Way("in more splits", splits=share) for share in (0.7, 0.4, 1 / MOST_SPLITS)],
)
REDUCERS = Cause(
    "the number of reducers",
    "as declared",
    "a reducer sees only some of the keys: carry nothing from key to key, or give the step `one_reducer: true`",
    [Way(f"with {count} reducer{'s' * (count > 1)}", reducers=count) for count in REDUCER_COUNTS],
)
COMBINER = Cause(
    "the combiner",
    "not run",
    "it may run any number of times on any part of the values, so it must keep the key and give what it can take"
    " again; for a mean, combine (sum, count)",
    [
        Way("run once", passes=1, seed=0),
        Way("run once for each map task", passes=1, splits=0.7),
        Way("run several times", passes=SEVERAL),
        Way("run several times", passes=SEVERAL, splits=0.4),
    ],
)
CHANCE = Cause("chance", "one run", "seed your random numbers, and keep the time and process ids out of the output", [])


class Shaker:
    """`one_reducer` holds the steps that need it, from 1. `usual` is what an ordinary run gave."""

    def __init__(self, plan: Plan, one_reducer: set[int], tolerance: float, usual: Outcome, workers: int) -> None:
        self._plan, self._one_reducer, self._usual, self._workers = plan, one_reducer, usual, workers
        self._tolerance = max(tolerance, FLOAT_NOISE)
        self._calm = self._run(Way())

    def finding(self) -> Finding | None:
        causes = [VALUE_ORDER, HASHING, SPLITS, REDUCERS, COMBINER]
        if isinstance(self._calm, StreamkitError):  # it may need the combiner, or another order, to run at all
            causes = [VALUE_ORDER] + [COMBINER._replace(ways=COMBINER.ways[:1])] * isinstance(self._usual, Answer)
        elif not self._combines(self._calm):
            causes.remove(COMBINER)
        for cause in causes:
            ways = {self._signature(way): way for way in cause.ways}
            ways.pop(self._signature(Way()), None)
            if changed := self._changed(list(ways.values())):
                # Twice, since a coin lands the same way as often as not.
                if by_chance := self._changed([Way("the next")] * 2):
                    return self._finding(CHANCE, *by_chance)
                return self._finding(cause, *changed)
        return None

    def _combines(self, calm: Answer) -> bool:
        if isinstance(self._usual, StreamkitError) or any(step.combiner for step in self._plan.steps):
            return True
        return _totals(calm, "Map output records") != _totals(self._usual, "Map output records") or bool(
            compare.differences(calm.lines, self._usual.lines, self._tolerance)
        )

    def _signature(self, way: Way) -> str:
        """On a small input, two ways may come to the same."""
        return repr((self._steps(way), way.descending, way.seed))

    def _changed(self, ways: list[Way]) -> tuple[Way, Outcome] | None:
        """Of the ways that give another answer, return the one that differs least."""
        with ThreadPoolExecutor(self._workers) as pool:
            outcomes = zip(ways, pool.map(self._run, ways))
            sized = [(size, way, outcome) for way, outcome in outcomes if (size := self._distance(outcome))]
        return min(sized, key=lambda found: found[0])[1:] if sized else None

    def _distance(self, outcome: Outcome) -> tuple[float, ...]:
        if isinstance(outcome, Answer) and isinstance(self._calm, Answer):
            found = compare.differences(self._calm.lines, outcome.lines, self._tolerance)
            return (*min(difference.size for difference in found), len(found)) if found else ()
        return (float("inf"),) if isinstance(outcome, Answer) != isinstance(self._calm, Answer) else ()

    def _finding(self, cause: Cause, way: Way, outcome: Outcome) -> Finding:
        where = ""
        if len(self._plan.steps) > 1 and cause in (VALUE_ORDER, SPLITS, REDUCERS) and way.seed is None:
            # The last step first, since a change to an earlier one also changes its input files.
            for number, step in reversed(list(enumerate(self._plan.steps, 1))):
                if narrowed := self._changed([way._replace(only=number)]):
                    where, outcome = f", in step {step.name}", narrowed[1]
                    break
        lines = [f"the result depends on {cause.name}{where}"]
        if isinstance(outcome, Answer) and isinstance(self._calm, Answer):
            found = compare.differences(self._calm.lines, outcome.lines, self._tolerance)
            smallest = min(found, key=lambda difference: difference.size)
            details = compare.described([smallest], cause.calm, way.label)
            details += [f"(the smallest of {len(found):,} keys that differ)"] * (len(found) > 1)
        else:
            sides = ((cause.calm, self._calm), (way.label, outcome))
            told = (f"{label}: {'succeeds' if isinstance(side, Answer) else side}" for label, side in sides)
            details = list(chain.from_iterable(map(str.splitlines, told)))
        return Finding(cause.name, [*lines, *(f"  {line}" for line in details), f"  fix: {cause.fix}"])

    def _run(self, way: Way) -> Outcome:
        def arrange(step: int, batches: Iterator[Sorted]) -> Iterator[Sorted]:
            return _values_sorted(batches, way.descending and way.only in (0, step))

        options = local.Options(
            seed=way.seed or 0, combiner_passes=way.passes, arrange=arrange if way.seed is None else None
        )
        try:
            return answer(self._plan._replace(steps=self._steps(way)), partial(local.run, options=options))
        except StreamkitError as error:
            return error

    def _steps(self, way: Way) -> tuple[Step, ...]:
        env = {COMBINE_VARIABLE: str(way.passes), "PYTHONHASHSEED": str(way.hash_seed)}
        steps = []
        for number, step in enumerate(with_defaults(self._plan, env).steps, 1):
            changes: dict[str, str] = {}
            if way.only in (0, number):
                if way.reducers and step.reducers and number not in self._one_reducer:
                    changes[names.REDUCES] = str(way.reducers)
                if way.splits:
                    changes |= self._splitting(number, way.splits)
            steps.append(step._replace(settings=Settings(step.settings, changes)))
        return tuple(steps)

    def _splitting(self, number: int, share: float) -> dict[str, str]:
        """Cut by lines where we can. Cutting a small file by bytes makes empty splits, which no cluster would."""
        steps = self._plan.steps
        settings = steps[number - 1].settings
        if settings.number(names.MIN_SPLIT, 0) >= NEVER_SPLIT or not isinstance(self._calm, Answer):
            return {}
        files = inputs.local_files(self._plan.inputs, settings) if number == 1 else []
        packed = any(codecs.suffix_of_file(path.name) for path in files)
        packed |= number > 1 and steps[number - 2].settings.flag(names.COMPRESS)
        reader = InputFormat(settings)
        sizes = [task.records_in for task in self._calm.result.steps[number - 1].tasks if task.name.kind == "map"]
        if packed or reader.name != PLAIN or not reader.plain_lines:
            return {names.MAPS: str(max(1, len(sizes)) + round(1 / share)), names.MIN_SPLIT: "1"}
        largest = max(sizes, default=0)
        lines = max(1, min(round(largest * share), largest - 1), -(-sum(sizes) // MOST_SPLITS))
        if lines >= largest:
            lines = -(-largest * 2 // 3) if largest > 2 else 1
        if lines == 1 and any(path.read_bytes()[:1] in (b"\n", b"\r") for path in files):
            lines = 2  # NLineInputFormat would read an empty first line twice
        return {
            names.INPUT_FORMAT: N_LINE,
            "mapreduce.input.lineinputformat.linespermap": str(lines),
            "stream.map.input.ignoreKey": settings.text("stream.map.input.ignoreKey", "true"),
        }


def _totals(found: Answer, counter: str) -> list[int]:
    return [step.counters.get(FRAMEWORK, {}).get(counter, 0) for step in found.result.steps]


def _values_sorted(batches: Iterator[Sorted], descending: bool) -> Iterator[Sorted]:
    """Put each key's values in the order of their bytes. A test's data is small, so it is done in memory."""
    keys: list[bytes] = []
    groups: list[list[bytes]] = []
    kinds = None
    for batch, firsts in batches:
        kinds = batch.kinds
        keys += batch.keys.tolist()
        for value, first in zip(batch.values.tolist(), firsts.tolist()):
            if first:
                groups.append([])
            groups[-1].append(value)
    if kinds:
        firsts = np.zeros(len(keys), np.bool_)
        firsts[np.cumsum([0, *map(len, groups[:-1])])] = True
        values = [value for group in groups for value in sorted(group, reverse=descending)]
        yield Records.of(keys, values, kinds), firsts
