"""A finished job, in a few lines for people or as JSON for scripts."""

from collections.abc import Iterator
from typing import Any

from streamkit.plan.output import SKIPPED
from streamkit.plan.result import FRAMEWORK, Result, StepResult
from streamkit.task import report

HOT_SHARE, LOPSIDED, WORTH_SAYING = 0.2, 1.5, 1000


def imbalances(step: StepResult) -> Iterator[str]:
    """Name the keys and partitions that would keep one reducer busy long after the others."""
    total = step.counters.get(FRAMEWORK, {}).get("Reduce input records", 0)
    if total < WORTH_SAYING:
        return
    for key, records in step.hot_keys:
        if records >= HOT_SHARE * total:
            yield f"hot key {key!r}: {records:,} of {total:,} records ({records / total:.0%})"
    largest = max(step.partitions, default=0)
    if largest >= WORTH_SAYING // 2 and largest * len(step.partitions) > LOPSIDED * total:
        number = step.partitions.index(largest)
        yield f"lopsided partitions: reducer {number} of {len(step.partitions)} got {largest / total:.0%} of all"


def flow(step: StepResult) -> str:
    counts = step.counters.get(FRAMEWORK, {})
    stages = {"Map input records": "records in", "Map output records": "mapped"}
    if "Reduce output records" in counts:
        stages |= {"Reduce input groups": "keys", "Reduce output records": "out"}
    return ", ".join(f"{counts.get(name, 0):,} {label}" for name, label in stages.items())


def lines(result: Result) -> Iterator[str]:
    for step in result.steps:
        yield f"step {step.name}: {flow(step)}"
        for group, counters in sorted(step.counters.items()):
            for name, amount in sorted(counters.items()):
                if not is_built_in(group) and (group, name) not in _BOOKKEEPING:
                    yield f"  {group}: {name} = {amount:,}"
        yield from (f"  {line}" for line in imbalances(step))
    if any(step.counters.get(report.GROUP, {}).get(report.SKIPPED) for step in result.steps):
        yield f"skipped records are in {result.output}/{SKIPPED}"
    yield f"{result.name} finished in {result.seconds:.2f} s: {result.output}"


_BOOKKEEPING = {(report.GROUP, report.WRITTEN), (report.GROUP, report.ACCEPTED)}


def is_built_in(group: str) -> bool:
    return group.strip() in (
        FRAMEWORK,
        "File System Counters",
        "File Input Format Counters",
        "File Output Format Counters",
        "Job Counters",
        "Shuffle Errors",
    )


def as_json(result: Result) -> dict[str, Any]:
    steps = [
        {
            "name": step.name,
            "counters": step.counters,
            "partitions": step.partitions,
            "hot_keys": [key._asdict() for key in step.hot_keys],
            "tasks": [task._asdict() | {"name": str(task.name)} for task in step.tasks],
        }
        for step in result.steps
    ]
    return {"status": "succeeded", **result._asdict(), "steps": steps}
