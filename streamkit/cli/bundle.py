"""`streamkit bundle`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from streamkit.cli import options
from streamkit.cli.hadoop_options import node_options

if TYPE_CHECKING:
    from streamkit.hadoop.options import Options


@click.command("bundle", cls=options.JobCommand)
@click.argument("job")
@click.option("--param", "params", multiple=True, metavar="K=V", callback=options.assignments, help="Set a parameter.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="The zip.  [default: NAME-HASH.zip]")
@node_options
def command(
    job: str, params: dict[str, str], job_args: tuple[str, ...], output: Path | None, hadoop: "Options"
) -> None:
    """Pack a job for nodes that have only Python, and print the options that run it.

    The zip holds the job's files, the task runtime and the job's requirements. Each step's options go on one line,
    to follow `hadoop jar hadoop-streaming.jar`; add -input and -output.

    \b
    Example:
      streamkit bundle job.yaml --wheels-for 3.11-aarch64
    """
    import hashlib
    import re
    import shlex

    from streamkit.hadoop import arguments, bundle, wheels
    from streamkit.janitor import Janitor

    if output and output.suffix != ".zip":
        raise click.BadParameter("Hadoop unpacks it only if its name ends in .zip", param_hint="--output")
    plan = arguments.overridden(options.JobArguments(job, (), (), params, job_args).plan(), hadoop.settings)
    node = wheels.Node.parse(hadoop.wheels_for or wheels.USUAL_NODE)
    with Janitor(None, output.parent if output else Path.cwd()) as janitor:
        scratch, staged = janitor.folders[0], janitor.folders[1] / "bundle.zip"
        installed = wheels.install(plan.requirements, node, scratch) if plan.requirements else None
        bundle.write(plan, staged, installed)
        with staged.open("rb") as packed:
            digest = hashlib.file_digest(packed, "sha256").hexdigest()[:12]
        output = output or Path(f"{re.sub(r'[^A-Za-z0-9_.-]', '_', plan.name).lstrip('.-')}-{digest}.zip")
        numbers = range(1, len(plan.steps) + 1)
        steps = [arguments.step_options(plan, n, hadoop.python, output, bundle.archives(plan)) for n in numbers]
        staged.replace(output)
    about = f", with wheels for {node}" if installed else ""
    click.echo(f"wrote {output}, {output.stat().st_size:,} bytes{about}; the options for each step:", err=True)
    for words in steps:
        click.echo(shlex.join(words))
