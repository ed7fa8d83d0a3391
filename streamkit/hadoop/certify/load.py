"""Scenarios that repeat a job: one after another for capacity, or at intervals for steadiness."""

import statistics
import time
from collections.abc import Callable
from functools import partial

from streamkit.errors import StreamkitError
from streamkit.hadoop.certify import jobs, nodes
from streamkit.hadoop.certify.model import Round
from streamkit.hadoop.certify.site import Site, expect_lines, lines_of, now

KEYS = 1000
PADDING = 40  # random bytes in each record; in hex, with its number, that makes a line of 100 bytes
DAY = 86_400

GENERATE = f"""
import random, sys
first, end = map(int, sys.stdin.read().split())
noise = random.Random(first).randbytes
sys.stdout.writelines("%018d\\t%s\\n" % (number, noise({PADDING}).hex()) for number in range(first, end))
"""
SPREAD = f"""
def work(line):
    yield int(line[:18]) % {KEYS}, line
"""
SUM_UP = """
def work(key, lines):
    count = total = size = 0
    for line in lines:
        count, total, size = count + 1, total + int(line[:18]), size + len(line) + 1
    yield (key, count, total), size
"""


def sums(numbers: range) -> list[str]:
    """Return the sized job's output for these records, without visiting them."""
    shares = (numbers[offset::KEYS] for offset in range(min(KEYS, len(numbers))))
    return sorted(f"{s[0] % KEYS}\t{len(s)}\t{len(s) * (s[0] + s[-1]) // 2}\t{100 * len(s)}" for s in shares)


def stress(rounds: int, records: int, tasks: int, site: Site) -> str:
    tasks = tasks or max(1, 2 * nodes.running(site))
    times = []
    for index in range(rounds):
        numbers = range(index * records, (index + 1) * records)
        times.append(_round(site, "stress", records, partial(_sized_job, site, numbers, tasks)))
    capacity = site.certificate.records_a_day = round(rounds * records / sum(times) * DAY)
    return f"{capacity:,} records a day, from {_runs(times)} of {records:,} records in {tasks} tasks, {_spread(times)}"


def trickle(seconds: float, interval: float, site: Site) -> str:
    """Go on after a failure, since when the cluster came back is worth knowing too."""
    began, times, failures = time.monotonic(), [], []
    while True:
        seed = f"{site.id}-{len(site.certificate.rounds)}"
        try:
            times.append(_round(site, "trickle", jobs.RECORDS, partial(jobs.count_words, site, "trickle", seed)))
        except StreamkitError as error:
            failures.append((site.certificate.rounds[-1].started, error))
        elapsed = time.monotonic() - began
        due = (elapsed // interval + 1) * interval  # a slow run skips the turns that it overran
        if due >= seconds:
            break
        time.sleep(due - elapsed)
    if failures:
        started, first = failures[0]
        cause = f"{len(failures)} of {len(failures) + len(times)} runs failed, the first at {started}: {first.cause}"
        raise StreamkitError(cause, fix=first.fix)
    return f"{_runs(times)}, all exact, {_spread(times)}"


def _sized_job(site: Site, numbers: range, tasks: int) -> None:
    """One step writes the records to HDFS, and a second reads, shuffles and sums them."""
    cuts = [numbers.start + len(numbers) * index // tasks for index in range(tasks + 1)]
    files = {f"in/{index}": f"{cuts[index]} {cuts[index + 1]}\n" for index in range(tasks)}
    files |= {
        "generate.py": GENERATE,
        "map.py": jobs.script("mapper", SPREAD),
        "reduce.py": jobs.script("reducer", SUM_UP),
    }
    steps = [
        {"name": "write", "mapper": "python3 generate.py", "whole_files": True},
        {"name": "sum", "mapper": "map.py", "reducer": "reduce.py", "reducers": min(tasks, KEYS)},
    ]
    done = site.run("stress", site.folder(files), {"steps": steps})
    expect_lines(f"the sorted output of {done.job}", sorted(lines_of(*done.parts.values())), sums(numbers))


def _round(site: Site, scenario: str, records: int, job: Callable[[], object]) -> float:
    site.restart_clock()
    started, began, failure = now(), time.monotonic(), None
    try:
        job()
    except StreamkitError as error:
        failure = error
    seconds = time.monotonic() - began
    site.certificate.rounds.append(
        Round(scenario, started, round(seconds, 3), records, failure.cause if failure else "")
    )
    site.say(f"{scenario}: the run at {started} {'FAILED after' if failure else 'was exact, in'} {seconds:.1f} s")
    if failure:
        raise failure
    return seconds


def _runs(times: list[float]) -> str:
    return f"{len(times)} run{'s' * (len(times) > 1)}"


def _spread(times: list[float]) -> str:
    if len(times) == 1:
        return f"taking {times[0]:.1f} s"
    return f"taking {min(times):.1f} to {max(times):.1f} s, median {statistics.median(times):.1f}"
