"""`streamkit init`."""

import shlex
from pathlib import Path

import click

from streamkit.testing.template import write_job


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write a small working job, with data and a passing test.

    No existing file is replaced.

    \b
    Example:
      streamkit init myjob && streamkit test myjob
    """
    for path in write_job(folder):
        click.echo(f"wrote {path}")
    job = shlex.quote(str(folder / "job.yaml"))
    click.echo(f"\nNext:\n  streamkit test {job}\n  streamkit run-local {job}")
