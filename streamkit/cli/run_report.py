"""A finished job as one HTML page."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from streamkit.cli import summary
from streamkit.cli.page import Markup, table, tag, write_page
from streamkit.cli.progress import printable
from streamkit.plan.result import Result, StepResult, TaskResult

MOST_PARTITIONS, MOST_LOGS, MOST_LANES = 50, 100, 60

STYLE = """
.lane { height: 1.2rem; margin: 2px 0; position: relative; background: #8881 }
.task { border-right: 1px solid Canvas; box-sizing: border-box; color: #fff; font-size: .75rem; height: 100%;
  min-width: 3px; overflow: hidden; position: absolute; text-indent: .3rem; white-space: nowrap }
.map { background: var(--main) } .reduce { background: var(--other) }
.axis { display: flex; font-size: .8rem; justify-content: space-between }
.key { display: inline-block; height: .7rem; margin: 0 .3rem 0 .8rem; width: .7rem }
.bar { height: 1rem; margin-top: .25rem } td:has(.bar) { min-width: 8rem; width: 55% }
h1, h2, p, td:first-child, td:nth-child(2), li, summary { overflow-wrap: anywhere } summary { cursor: pointer }
"""


def write_report(result: Result, path: Path) -> None:
    steps = (part for step in result.steps for part in _step(step))
    lead = tag("p", tag("span", "Succeeded", class_="good"), f" in {result.seconds:.2f} s. Output: {result.output}")
    write_page(path, result.name, lead, *_timeline(result), *steps, *_logs(result), style=STYLE)


def _timeline(result: Result) -> Iterator[Markup]:
    """Tasks that did not overlap share a lane, so the chart is as tall as the job was parallel."""
    tasks = sorted((task for step in result.steps for task in step.tasks), key=lambda task: task.start)
    if not tasks:
        return
    end = max(result.seconds, *(task.end for task in tasks)) or 1
    lanes: list[list[TaskResult]] = []
    for task in tasks:
        lane = next((lane for lane in lanes if lane[-1].end <= task.start), None)
        if lane is None and len(lanes) < MOST_LANES:
            lanes.append(lane := [])
        (min(lanes, key=lambda full: full[-1].end) if lane is None else lane).append(task)

    def bar(task: TaskResult) -> Markup:
        seconds = task.end - task.start
        about = f"{task.name}: {seconds:.2f} s, {task.records_in:,} in, {task.records_out:,} out\n{task.input}"
        place = f"left: {task.start / end:.2%}; width: {seconds / end:.2%}"
        return tag(
            "div", task.name if seconds > end / 12 else "", class_=f"task {task.name.kind}", style=place, title=about
        )

    yield tag("h2", "Timeline")
    keys = (part for kind in ("map", "reduce") for part in (tag("span", class_=f"key {kind}"), kind))
    slowest = max(tasks, key=lambda task: task.end - task.start)
    yield tag("p", f"{len(tasks):,} tasks; {slowest.name} took longest, {slowest.end - slowest.start:.2f} s.", *keys)
    yield from (tag("div", *map(bar, lane), class_="lane") for lane in lanes)
    yield tag("div", *(tag("span", f"{end * tick / 4:.3g} s") for tick in range(5)), class_="axis quiet")


def _step(step: StepResult) -> Iterator[Markup]:
    yield tag("h2", f"Step {step.name}")
    yield tag("p", summary.flow(step))
    if warnings := list(summary.imbalances(step)):
        yield tag("ul", *(tag("li", warning) for warning in warnings), class_="bad")
    if sizes := list(enumerate(step.partitions)):
        cut = len(sizes) > MOST_PARTITIONS
        yield tag("h3", f"The largest {MOST_PARTITIONS} of {len(sizes):,} partitions" if cut else "Partitions")
        sizes = sorted(sizes, key=lambda row: -row[1])[:MOST_PARTITIONS] if cut else sizes
        yield _bars("Reducer", [(str(number), size) for number, size in sizes], max(step.partitions))
    if step.hot_keys:
        yield tag("h3", "Keys with the most records")
        yield _bars("Key", [(printable(key), size) for key, size in step.hot_keys], max(step.partitions, default=0))
    yield tag("h3", "Counters")
    groups = sorted(step.counters, key=lambda group: (summary.is_built_in(group), group))
    yield table(
        ("Group", "Counter", "Value"), ((g, *item) for g in groups for item in sorted(step.counters[g].items()))
    )


def _bars(heading: str, rows: Sequence[tuple[str, int]], full: int) -> Markup:
    bars = (tag("div", class_="bar reduce", style=f"width: {size / max(full, size, 1):.1%}") for _, size in rows)
    return table((heading, "Records", ""), ((*row, bar) for row, bar in zip(rows, bars)))


def _logs(result: Result) -> Iterator[Markup]:
    noisy = [task for step in result.steps for task in step.tasks if task.log.strip()]
    yield tag("h2", "Stray output and logs")
    if not noisy:
        yield tag("p", "None was collected.", class_="quiet")
    for number, task in enumerate(noisy[:MOST_LOGS]):
        shown = {"open": ""} if number < 3 else {}
        yield tag("details", tag("summary", f"{task.name}: {task.input}"), tag("pre", printable(task.log)), **shown)
    if len(noisy) > MOST_LOGS:
        yield tag("p", f"{len(noisy) - MOST_LOGS:,} more tasks wrote something; --logs DIR keeps it all.")
