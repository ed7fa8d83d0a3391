"""`streamkit test`."""

import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from streamkit.cli import emulator, junit, options
from streamkit.cli.hadoop_options import hadoop_options
from streamkit.cli.progress import printable
from streamkit.errors import StreamkitError
from streamkit.plan.result import TaskFailed
from streamkit.plan.schema import listed
from streamkit.testing.discovery import job_files

if TYPE_CHECKING:
    from streamkit.hadoop.options import Options
    from streamkit.testing.answers import Runner
    from streamkit.testing.cases import Case


@click.command("test")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(exists=True, path_type=Path))
@click.option("--update", is_flag=True, help="Record each case's output as its expected file.")
@click.option("--shake/--no-shake", default=True, help="Also run each case in the other ways that a cluster may.")
@click.option("-k", "text", default="", metavar="TEXT", help="Run only the cases whose job or name holds this.")
@click.option("--junit", "report", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML here.")
@click.option("--runner", type=click.Choice(["local", "hadoop"]), default="local", show_default=True)
@hadoop_options
def command(
    paths: tuple[Path, ...], update: bool, shake: bool, text: str, report: Path | None, runner: str, hadoop: "Options"
) -> None:
    """Run the cases under `tests:` in job files, and shake each job.

    A PATH is a job.yaml, or a folder to search; by default the current one. Shaking tries other splits, reducer
    counts, value orders and combiner runs on this machine, and names the one that changes the result.

    \b
    Examples:
      streamkit test jobs/wordcount
      streamkit test --runner hadoop --no-shake --junit results.xml
    """
    began, done = time.monotonic(), []
    emulator.load()
    for case in _results(paths or (Path(),), text, _runner(runner, hadoop), shake, update):
        done.append(case)
        label = "FAIL" if case.outcome == "failure" else "updated" if case.message else "ok"
        click.secho(f"{label:<7} ", nl=False, fg="red" if label == "FAIL" else "green")
        details = [f"  {line}" for line in case.message.split("\n")] if label == "FAIL" else []
        shown = printable("\n".join([f"{case.group}: {case.name}", *details]))
        click.echo(shown.encode(errors="backslashreplace").decode())
    if report:
        junit.write_junit(report, "streamkit", done)
    if not done:
        raise StreamkitError(
            f"no job.yaml in {', '.join(map(str, paths or ['this folder']))} has a test"
            + f" with {text!r}" * bool(text),
            fix="list cases under tests:, each with an input and an expected file; `streamkit init` writes an example",
        )
    failed = sum(case.outcome == "failure" for case in done)
    click.echo(f"{len(done) - failed} passed, {failed} failed in {time.monotonic() - began:.1f} s")
    sys.exit(bool(failed))


def _runner(name: str, site: "Options") -> "Runner":
    if name == "local":
        from streamkit.testing.cases import run_locally

        return run_locally
    from streamkit.hadoop.runner import run

    return partial(run, options=site)


def _results(paths: tuple[Path, ...], text: str, runner: "Runner", shake: bool, update: bool) -> Iterator[junit.Case]:
    from concurrent.futures import ThreadPoolExecutor

    from streamkit.local.options import cores
    from streamkit.testing.cases import cases, run_locally

    found: list[Case] = []
    for path in {os.path.realpath(file): file for given in paths for file in job_files(given)}.values():
        try:
            found += [case for case in cases(path) if text in f"{path}: {case.name}"]
        except StreamkitError as error:
            yield junit.Case(str(path), "the job file", 0, "failure", str(error))
    # Hadoop's runner must be on the main thread to hear Ctrl-C and kill its job.
    at_once = max(1, min(len(found), cores())) if runner is run_locally else 1
    run = partial(_result, runner=runner, shake=shake, update=update, workers=cores() // at_once)
    if at_once == 1:
        yield from map(run, found)
        return
    pool = ThreadPoolExecutor(at_once)
    try:
        yield from pool.map(run, found)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _result(case: "Case", **how: Any) -> junit.Case:
    verdict, path = case.run(**how), case.job.source.path
    if isinstance(verdict.error, TaskFailed):
        sources = tuple(os.path.join(path.parent, text) for text in listed(case.spec.input))
        job = options.JobArguments(str(path), (), sources, case.spec.params, ())
        verdict.error.details.setdefault("replay", job.replay_command(verdict.error.task))
    if verdict.message:
        note = f"{case.spec.expected} was recorded, but:\n" * verdict.recorded
        return junit.Case(str(path), case.name, verdict.seconds, "failure", note + verdict.message)
    return junit.Case(str(path), case.name, verdict.seconds, "passed", "recorded" * verdict.recorded)
