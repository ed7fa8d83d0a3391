"""`streamkit check`."""

import re
import sys
from typing import Any

import click

from streamkit.cli import options
from streamkit.cli.progress import printable


def _version(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"3\.(9|[1-9][0-9])(\.[0-9]+)?", text)):
        raise ValueError(f"{text!r} is not a version from 3.9 on, such as 3.11")
    return 3, int(found[1])


@click.command("check", cls=options.JobCommand)
@options.job_arguments
@click.option("--output", default="", metavar="PATH", help="Check this output instead.")
@click.option("--overwrite", is_flag=True, help="An earlier job's output may be there.")
@click.option(
    "--python-version", "version", type=_version, default="3.9", metavar="X.Y", show_default=True, help="The nodes'."
)
@click.option("--on-nodes", multiple=True, metavar="NAME", help="A package or program that every node has.")
@click.option("--hadoop", default="", metavar="PATH", help="The hadoop command, for input and output that are URIs.")
def command(
    output: str, overwrite: bool, hadoop: str, version: tuple[int, int], on_nodes: tuple[str, ...], **job: Any
) -> None:
    """Report what would fail on a cluster's node, without running the job on its data.

    It looks at first lines, programs, imports, side files, syntax, input and output. Warnings do not fail it.

    \b
    Example:
      streamkit check job.yaml --python-version 3.11 --on-nodes numpy
    """
    from streamkit.testing.check import problems, remote_problems
    from streamkit.testing.needs import Doubt

    plan = options.JobArguments(**job).plan(output)
    found = problems(plan, version, [name for names in on_nodes for name in names.split(",")], overwrite)
    found += remote_problems(plan, overwrite, hadoop)
    errors = [problem for problem in found if not isinstance(problem, Doubt)]
    for problem in found:
        click.echo(printable(f"{'warning' if isinstance(problem, Doubt) else 'error'}: {problem}"))
    verdict = f"{len(errors)} problem{'s' * (len(errors) > 1)}" if errors else "no problems"
    click.echo(f"{plan.name}: {verdict} for nodes with Python {version[0]}.{version[1]}")
    sys.exit(bool(errors))
