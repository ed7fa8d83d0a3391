"""`streamkit run-hadoop`."""

from typing import TYPE_CHECKING, Any

import click

from streamkit.cli import options
from streamkit.cli.hadoop_options import hadoop_options
from streamkit.cli.hadoop_replay import replay_command
from streamkit.cli.running import run_job
from streamkit.plan.durations import duration
from streamkit.plan.model import Plan
from streamkit.plan.result import Observer, Result, TaskFailed
from streamkit.plan.settings import REDUCES, Settings

if TYPE_CHECKING:
    from streamkit.hadoop.options import Options


@click.command("run-hadoop", cls=options.JobCommand)
@options.job_arguments
@options.output_options
@hadoop_options
@click.option("--time-limit", type=duration, metavar="TIME", help="Kill the job after this long: 30m, say.")
@click.option("--dry-run", is_flag=True, help="Print the commands for a shell, and run nothing.")
def command(overwrite: bool, hadoop: "Options", time_limit: float | None, dry_run: bool, **given: Any) -> None:
    """Run a job on Hadoop, with the site's own client.

    JOB is a job.yaml, its folder, or an MRJob script. A URI is on the cluster. Any other path is on this machine:
    such an input is uploaded, and such an output is brought back.

    \b
    Examples:
      streamkit run-hadoop jobs/wordcount/job.yaml --overwrite
      streamkit run-hadoop job.yaml --input hdfs:///logs/06-* --output hdfs:///reports/06 --queue etl
    """
    from streamkit.hadoop import script
    from streamkit.hadoop.runner import run

    job, outputs = options.job_and_outputs(given)
    chosen = hadoop._replace(
        overwrite=overwrite, time_limit=time_limit or None, logs=bool(outputs.logs or outputs.report)
    )

    def runner(plan: Plan, observer: Observer) -> Result:
        try:
            return run(plan, chosen, observer)
        except TaskFailed as error:
            error.details["replay"] = replay_command(job, plan, error, REDUCES not in Settings(hadoop.settings))
            raise

    if dry_run:
        click.echo(script.dry_run(job.plan(outputs.output), chosen))
    else:
        run_job(runner, job, outputs)
