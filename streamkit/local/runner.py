"""Runs a plan's steps in turn and commits the last one's output."""

import errno
import threading
import time
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.janitor import Janitor
from streamkit.local.conf import Conf
from streamkit.local.options import Options
from streamkit.local.step import StepRun
from streamkit.local.task import Job
from streamkit.plan import inputs
from streamkit.plan.model import Plan
from streamkit.plan.output import SUCCESS, Output, part_files, write_skipped
from streamkit.plan.result import Observer, Result, check_counters


def run(plan: Plan, options: Options = Options(), observer: Observer = Observer()) -> Result:  # noqa: B008
    began = time.monotonic()
    if not plan.inputs:
        raise StreamkitError("the job has no input", fix="add input: to the job file, or pass --input")
    confs = [Conf(step) for step in plan.steps]
    files = inputs.local_files(plan.inputs, plan.steps[0].settings)
    shipped = [item.source for step in plan.steps for item in (*step.files, *step.archives)]
    output = Output(plan.output, options.overwrite, keep=[*files, *shipped])
    about = {"mapreduce.job.name": plan.name, "mapreduce.output.fileoutputformat.outputdir": f"file:{output.path}"}
    results, skipped, skipped_count = [], [], 0
    with Janitor(None, output.near) as janitor:
        scratch, near = janitor.folders
        job = Job(options, observer, janitor, threading.Event(), began, {})
        try:
            for number, conf in enumerate(confs, 1):
                last = number == len(confs)
                own, parts = scratch / f"step-{number}", (near if last else scratch) / f"output-of-step-{number}"
                own.mkdir()
                parts.mkdir()
                step = StepRun(job, conf, number, files, own, parts, about)
                results.append(step.run())
                skipped += [row for task in sorted(step.skipped) for row in step.skipped[task]]
                skipped_count = check_counters(conf.step, results[-1].counters, skipped_count, plan.skip_budget)
                for spent in (own / "spill", *(files if number > 1 else ())):
                    spent.unlink(missing_ok=True)
                files = part_files(parts)
            if options.replay:
                raise StreamkitError(f"the job has no task {options.replay} that runs a command")
            write_skipped(parts, skipped)
            if conf.step.settings.flag("mapreduce.fileoutputcommitter.marksuccessfuljobs", True):
                (parts / SUCCESS).touch()
            output.commit(parts)
        except OSError as error:
            raise _explained(error, scratch, output) from None
    return Result(plan.name, str(output.path), time.monotonic() - began, tuple(results))


def _explained(error: OSError, scratch: Path, output: Output) -> StreamkitError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return StreamkitError(
            f"{error.strerror}, in {scratch.parent} (scratch files) or {output.near} (the output)",
            fix="free some space, or point TMPDIR at a larger disk",
        )
    return StreamkitError(error.strerror or str(error), where=str(error.filename or ""))
