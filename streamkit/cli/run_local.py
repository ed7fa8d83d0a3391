"""`streamkit run-local`."""

from typing import Any

import click

from streamkit.cli import emulator, options
from streamkit.cli.running import run_job
from streamkit.plan.model import Plan
from streamkit.plan.result import Observer, Result


@click.command("run-local", cls=options.JobCommand)
@options.job_arguments
@options.output_options
@click.option("--workers", type=click.IntRange(1, 1024), help="Tasks to run at once.  [default: the number of cores]")
@click.option(
    "--memory", type=options.size, default=0, metavar="SIZE", help="For the shuffle.  [default: 1G, or 192M a worker]"
)
def command(overwrite: bool, workers: int | None, memory: int, **given: Any) -> None:
    """Run a job on this machine, with Hadoop's results.

    JOB is a job.yaml, its folder, or an MRJob script. Options for an MRJob follow `--`.

    \b
    Examples:
      streamkit run-local jobs/wordcount/job.yaml --overwrite
      echo 'a b a' | streamkit run-local jobs/wordcount --input - --output -
      streamkit run-local mr_count.py books/ --output counts -- --min-length 3
    """
    emulator.load()
    from streamkit import local
    from streamkit.plan.preflight import check_before_run

    chosen = local.Options(memory=memory, overwrite=overwrite)
    chosen = chosen._replace(workers=workers or chosen.workers)

    def runner(plan: Plan, observer: Observer) -> Result:
        check_before_run(plan)
        return local.run(plan, chosen, observer)

    run_job(runner, *options.job_and_outputs(given))
