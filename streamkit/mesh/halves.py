"""Cuts a job at its first shuffle, and runs one half in the emulator. An order comes on stdin, a share on stdout.

Map output travels as SequenceFiles, which keep any key and value exactly as the shuffle would.
"""

import math
import signal
import sys
from pathlib import Path
from typing import Any

import msgspec

from streamkit import local
from streamkit.errors import StreamkitError
from streamkit.janitor import Janitor
from streamkit.local import environment, writables
from streamkit.local.conf import Conf
from streamkit.local.formats import inputs as readers
from streamkit.local.formats import outputs as writers
from streamkit.local.java.classes import IDENTITY_MAPPER, IDENTITY_REDUCER
from streamkit.plan import inputs
from streamkit.plan import settings as names
from streamkit.plan.jobfile import JobFile
from streamkit.plan.model import JavaClass, Plan, Step
from streamkit.plan.output import part_files
from streamkit.plan.result import FRAMEWORK, Counters, add_counters, check_counters
from streamkit.plan.settings import Settings
from streamkit.task import report
from streamkit.task.context import NEVER_SPLIT


class Order(msgspec.Struct):
    job: str
    inputs: tuple[str, ...]
    side: str
    params: dict[str, str]
    seconds: float
    limit: int
    parts: list[bytes] = []
    counters: Counters = {}  # of all the nodes' map sides


def _cut(plan: Plan) -> int:
    return next((index for index, step in enumerate(plan.steps) if step.reducers), len(plan.steps) - 1)


def _classes(step: Step, stage: str) -> dict[str, str]:
    kinds = zip(("key", "value"), Conf(step).map_kinds)
    return {f"mapreduce.{stage}.output.{part}.class": writables.java_name(kind) for part, kind in kinds}


def map_side(plan: Plan) -> Plan:
    *before, step = plan.steps[: _cut(plan) + 1]
    combines = Conf(step).combiner is not None
    own = {names.REDUCES: str(int(combines)), names.OUTPUT_FORMAT: writers.SEQUENCE, names.COMPRESS: "false"}
    kept = {name: value for name, value in step.settings.items() if name != "stream.reduce.output"}
    # The mapper must see the whole job's settings: it combines, and checks its keys, only if a reducer follows.
    whole = environment.job_settings(step, {}, 0)
    seen = environment.exported(
        Settings({name: whole.get(name, "") for name in (names.REDUCES, "mapred.reducer.class")})
    )
    settings = Settings(kept, _classes(step, "job"), _classes(step, "map"), own)
    half = step._replace(reducer=JavaClass(IDENTITY_REDUCER), settings=settings, env={**seen, **step.env})
    return plan._replace(steps=(*before, half))


def reduce_side(plan: Plan) -> Plan:
    step, *after = plan.steps[_cut(plan) :]
    own = {names.INPUT_FORMAT: readers.SEQUENCE, names.MIN_SPLIT: str(NEVER_SPLIT)} | _classes(step, "map")
    # With a combiner, the emulator does not expect this half's mappers to have written what its reducers read.
    half = step._replace(
        mapper=JavaClass(IDENTITY_MAPPER), combiner=JavaClass(IDENTITY_REDUCER), settings=Settings(step.settings, own)
    )
    *steps, last = half, *after
    text = {
        names.OUTPUT_FORMAT: writers.PLAIN,
        names.COMPRESS: "false",
        "mapreduce.output.textoutputformat.separator": "\t",
    }
    return plan._replace(steps=(*steps, last._replace(settings=Settings(last.settings, text))))


def _skipped(counters: Counters) -> int:
    return counters.get(report.GROUP, {}).get(report.SKIPPED, 0)


def run(order: Order, scratch: Path) -> dict[str, Any]:
    plan = JobFile(order.job).plan(params=order.params)._replace(inputs=order.inputs, output=str(scratch / "out"))
    if order.side == "map":
        *before, last = local.run(map_side(plan)).steps
        counters = {report.GROUP: last.counters.get(report.GROUP, {})}
        add_counters(counters, {report.GROUP: {report.SKIPPED: sum(_skipped(step.counters) for step in before)}})
        share = {"count": last.counters.get(FRAMEWORK, {}).get("Map output records", 0), "counters": counters}
    else:
        (scratch / "in").mkdir()
        for number, part in enumerate(order.parts):
            (scratch / "in" / f"part-{number:09}").write_bytes(part)
        first, *after = local.run(reduce_side(plan)._replace(inputs=(inputs.escape(scratch / "in"),))).steps
        # What the emulator checks within one step: no record is lost, and the skip budget holds for all the nodes.
        counters = add_counters(order.counters, first.counters)
        add_counters(counters, {report.GROUP: {report.SKIPPED: sum(_skipped(step.counters) for step in after)}})
        check_counters(plan.steps[_cut(plan)], counters, 0, plan.skip_budget)
        share = {"count": 0}
    parts = part_files(scratch / "out")
    size = sum(path.stat().st_size for path in parts)
    return share | {"size": size, "parts": [path.read_bytes() for path in parts if size <= order.limit]}


def main() -> None:
    order = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Order)
    signal.alarm(math.ceil(max(order.seconds, 0)) + 1)  # in case the node dies before it can kill us
    try:
        with Janitor(None) as janitor:
            sys.stdout.buffer.write(msgspec.msgpack.encode(run(order, janitor.folders[0])))
    except StreamkitError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
