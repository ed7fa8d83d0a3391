"""What `run-local` and `run-hadoop` do around the run itself: standard streams, progress and the result."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from streamkit.cli import summary
from streamkit.cli.options import JobArguments, Outputs
from streamkit.cli.progress import Console, printable
from streamkit.errors import StreamkitError
from streamkit.janitor import Janitor
from streamkit.plan import codecs, inputs
from streamkit.plan.inputs import STANDARD_STREAM
from streamkit.plan.model import Plan
from streamkit.plan.output import SKIPPED, part_files
from streamkit.plan.result import Observer, Result, TaskFailed

Runner = Callable[[Plan, Observer], Result]


@contextmanager
def with_files(plan: Plan) -> Iterator[Plan]:
    """Put scratch files in the place of stdin and stdout."""
    if STANDARD_STREAM not in (*plan.inputs, plan.output):
        yield plan
        return
    with Janitor(None) as janitor:
        saved, output = janitor.folders[0] / "stdin", janitor.folders[0] / "stdout"
        if STANDARD_STREAM in plan.inputs:
            with saved.open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy, 1 << 20)
        try:
            yield plan._replace(
                inputs=tuple(inputs.escape(saved) if path == STANDARD_STREAM else path for path in plan.inputs),
                output=str(output) if plan.output == STANDARD_STREAM else plan.output,
            )
        except TaskFailed as failure:
            failure.details = {label: text.replace(str(saved), "stdin") for label, text in failure.details.items()}
            raise


def run_job(runner: Runner, job: JobArguments, outputs: Outputs) -> None:
    output, as_json, report, logs, quiet = outputs
    try:
        plan = job.plan(output)
        if as_json and plan.output == STANDARD_STREAM:
            raise click.UsageError("--json and the job's output cannot both go to stdout; pass --output PATH")
        with with_files(plan) as runnable, closing(Console(quiet, logs)) as console:
            result = runner(runnable, console)
            if plan.output == STANDARD_STREAM:
                _print_output(Path(result.output))
                result = result._replace(output="stdout")
    except StreamkitError as error:
        if isinstance(error, TaskFailed):
            error.details.setdefault("replay", job.replay_command(error.task))
        if as_json:
            _print_json({"status": "failed", "error": str(error)})
        raise
    if report:
        from streamkit.cli.run_report import write_report

        write_report(result, report)
    if as_json:
        _print_json(summary.as_json(result))
    elif not quiet:
        click.echo(printable("\n".join(summary.lines(result))), err=True)


def _print_json(data: object) -> None:
    import json

    click.echo(json.dumps(data))


def _print_output(folder: Path) -> None:
    for path in part_files(folder):
        with path.open("rb") as part:
            sys.stdout.buffer.writelines(codecs.decompressed(part, codecs.suffix_of_file(path.name), str(path)))
    sys.stdout.buffer.flush()
    for path in (folder / SKIPPED).glob("*"):  # there is no folder to keep them in
        click.echo("".join(f"skipped: {row}" for row in path.read_text().splitlines(True)), err=True, nl=False)
