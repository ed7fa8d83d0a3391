"""The command that repeats on this machine what failed on Hadoop, whose map tasks are cut and numbered otherwise."""

import re
import shlex
from bisect import bisect_left
from pathlib import Path

from streamkit.cli import emulator
from streamkit.cli.options import JobArguments
from streamkit.errors import StreamkitError
from streamkit.plan import inputs
from streamkit.plan.model import Plan
from streamkit.plan.result import TaskFailed


def replay_command(job: JobArguments, plan: Plan, error: TaskFailed, same_partitions: bool) -> str:
    task, file = error.task, re.sub(r", bytes \d+ to \d+$", "", error.details["input"])
    first_map = task[:2] == (1, "map")
    if first_map and inputs.is_remote(file):
        copy = "./" + file.rpartition("/")[2]
        fetch = shlex.join(["hadoop", "fs", "-get", inputs.escape(file), "."])
        return f"{fetch} && {_whole_job(job._replace(paths=(), inputs=(copy,)))}"
    if any(map(inputs.is_remote, plan.inputs)):
        return f"copy the input to this machine, then {_whole_job(job._replace(paths=(), inputs=('COPY',)))}"
    if task.kind == "reduce" and same_partitions:
        return job.replay_command(task)
    line = error.details.get("at", "").removeprefix(f"{file}:")
    if first_map and (number := _local_task(plan, Path(file), int(line) if line.isdecimal() else 0)) is not None:
        return job.replay_command(task._replace(number=number))
    return _whole_job(job)


def _whole_job(job: JobArguments) -> str:
    """A local run stops at the same fault, and names the task to replay."""
    _, _, path, _, _, *rest = shlex.split(job.replay_command(""))
    return shlex.join(["streamkit", "run-local", path, "--output", "-", *rest])


def _local_task(plan: Plan, file: Path, line: int) -> int | None:
    """Find the emulator's map task that reads this line, or all of the file if `line` is 0."""
    emulator.load()
    from streamkit.local.formats.inputs import InputFormat
    from streamkit.local.formats.text import lines_before

    settings = plan.steps[0].settings
    try:
        splits = InputFormat(settings).splits(inputs.local_files(plan.inputs, settings))
    except StreamkitError:  # the emulator lacks the format
        return None
    own = sorted((piece, number) for number, split in enumerate(splits) for piece in split if piece.path == file)
    if len(own) < 2 or not line:
        return own[0][1] if len(own) == 1 else None
    return own[bisect_left(own, line, key=lambda split: lines_before(split[0])) - 1][1]
