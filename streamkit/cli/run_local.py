"""`streamkit run-local`."""

from pathlib import Path
from typing import Any

import click

from streamkit.cli import options
from streamkit.cli.running import run_job
from streamkit.plan.model import Plan
from streamkit.plan.result import Observer, Result


@click.command("run-local", cls=options.JobCommand)
@options.job_arguments
@options.output_options
@click.option("--workers", type=click.IntRange(1, 1024), help="Tasks to run at once.  [default: the number of cores]")
@click.option("--memory", type=options.size, default="1G", metavar="SIZE", show_default=True, help="For the shuffle.")
def command(
    output: str,
    overwrite: bool,
    as_json: bool,
    report: Path | None,
    logs: Path | None,
    quiet: bool,
    workers: int | None,
    memory: int,
    **job: Any,
) -> None:
    """Run a job on this machine, with Hadoop's results.

    JOB is a job.yaml, its folder, or an MRJob script. Options for an MRJob follow `--`.

    \b
    Examples:
      streamkit run-local jobs/wordcount/job.yaml --overwrite
      echo 'a b a' | streamkit run-local jobs/wordcount --input - --output -
      streamkit run-local mr_count.py books/ --output counts -- --min-length 3
    """
    options.load_emulator()
    from streamkit import local
    from streamkit.plan.preflight import check_before_run

    chosen = local.Options(memory=memory, overwrite=overwrite)
    chosen = chosen._replace(workers=workers or chosen.workers)

    def runner(plan: Plan, observer: Observer) -> Result:
        check_before_run(plan)
        return local.run(plan, chosen, observer)

    run_job(runner, options.JobArguments(**job), output, as_json, report, logs, quiet)
