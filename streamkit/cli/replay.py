"""`streamkit replay`."""

import re
import sys
from typing import Any

import click

from streamkit.cli import emulator, options
from streamkit.cli.running import with_files
from streamkit.plan.inputs import STANDARD_STREAM
from streamkit.plan.result import TaskName


def _task(text: str) -> TaskName:
    if not (found := re.fullmatch(r"([0-9]{1,6})/(map|reduce)/([0-9]{1,9})", text)):
        raise ValueError(f"{text!r} is not a task's name, such as 1/map/0")
    return TaskName(int(found[1]), found[2], int(found[3]))


@click.command("replay", cls=options.JobCommand)
@options.job_arguments
@click.option("--task", type=_task, required=True, metavar="STEP/map|reduce/N", help="As a failure names it.")
def command(task: TaskName, **job: Any) -> None:
    """Run one task of a job alone, on this terminal.

    Its input is worked out again, and its output is printed. In a streamkit script, breakpoint() works, and an
    exception opens the debugger. Nothing is written to the job's output.

    \b
    Example:
      streamkit replay job.yaml --task 1/map/0
    """
    emulator.load()
    from streamkit import local
    from streamkit.local.task import Replayed

    with with_files(options.JobArguments(**job).plan(STANDARD_STREAM)) as plan:
        try:
            local.run(plan, local.Options(replay=task))
        except Replayed as replayed:
            sys.exit(replayed.status if replayed.status >= 0 else 128 - replayed.status)
