"""`streamkit concat`."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from streamkit.cli import options
from streamkit.cli.hadoop_options import hadoop_options
from streamkit.cli.progress import Console
from streamkit.errors import StreamkitError
from streamkit.plan import durations

if TYPE_CHECKING:
    from streamkit.concat.model import Folder, Options, Outcome
    from streamkit.hadoop.options import Options as Site
    from streamkit.storage import Storage

DELTA_DAYS = 3


def duration(text: str) -> float:
    """Insist on a unit: whoever writes `--retention 7` does not mean seconds."""
    if text.strip() != "0" and not text.strip()[-1:].isalpha():
        raise ValueError(f"{text!r} needs a unit, as in 90s, 5m, 12h or 7d")
    return durations.duration(text)


@click.command("concat")
@click.argument("root")
@click.option(
    "--delta-days", type=click.IntRange(0, 100_000), metavar="N", help="Take the day N days ago.  [default: 3]"
)
@click.option("--day", type=click.DateTime(["%Y-%m-%d", "%Y/%m/%d"]), metavar="DATE", help="Take this day.")
@click.option("--all", "sweep", is_flag=True, help="Take every folder up to that day.")
@click.option("--id-field", default="", metavar="NAME", help="The JSON field that identifies a record, such as uuid.")
@click.option(
    "--target-size",
    type=options.size,
    default="256M",
    show_default=True,
    metavar="SIZE",
    help="Start a new file at this size.",
)
@click.option("--gzip", is_flag=True, help="Compress the merged files.")
@click.option(
    "--min-age",
    type=duration,
    default="5m",
    show_default=True,
    metavar="TIME",
    help="Leave younger files for a later run.",
)
@click.option(
    "--retention",
    type=duration,
    default="7d",
    show_default=True,
    metavar="TIME",
    help="Purge retired sources after this long.",
)
@click.option("--dry-run", is_flag=True, help="Show what would be merged, and change nothing.")
@click.option("--verify", is_flag=True, help="Validate finished merges again, and change nothing.")
@click.option("--break-locks", is_flag=True, help="Take folders over from runs that cannot be proved dead.")
@click.option(
    "--webhdfs", default="", envvar="STREAMKIT_WEBHDFS", metavar="URL", help="The NameNode, for hdfs:// URIs."
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON on stdout.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML report here.")
@click.option("--quiet", "-q", is_flag=True, help="Print only errors and warnings.")
@click.option(
    "--runner",
    type=click.Choice(["local", "hadoop"]),
    default="local",
    show_default=True,
    help="Where folders are merged.",
)
@click.option(
    "--tasks",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    metavar="N",
    help="Hadoop tasks to share the folders.",
)
@hadoop_options
def command(
    root: str,
    delta_days: int | None,
    day: datetime | None,
    sweep: bool,
    id_field: str,
    target_size: int,
    gzip: bool,
    min_age: float,
    retention: float,
    dry_run: bool,
    verify: bool,
    break_locks: bool,
    webhdfs: str,
    runner: str,
    as_json: bool,
    report: Path | None,
    quiet: bool,
    tasks: int,
    hadoop: "Site",
) -> None:
    """Merge small files, and prove that nothing was lost.

    ROOT is a local path or an HDFS URI, with files of one record a line in ROOT/<doc-type>/<yyyy>/<mm>/<dd>/.

    \b
    Examples:
      streamkit concat /data/lake --id-field uuid --all --dry-run
      streamkit concat webhdfs://namenode:9870/lake --id-field uuid --report concat.html
      streamkit concat /data/lake --day 2024-01-31 --verify
    """
    if day and delta_days is not None:
        raise click.UsageError("--day and --delta-days both name the day; pass one")
    if dry_run + verify + break_locks > 1:
        raise click.UsageError("pass only one of --dry-run, --verify and --break-locks")
    if not target_size:
        raise click.BadParameter("it must be more than 0", param_hint="--target-size")
    from streamkit.cli import concat_report
    from streamkit.concat import layout, lock
    from streamkit.concat.batch import Workspace
    from streamkit.concat.model import Options, counted
    from streamkit.storage import locate

    last = day.date() if day else date.today() - timedelta(DELTA_DAYS if delta_days is None else delta_days)
    chosen = Options(lock.new_run(), "merge", id_field, target_size, gzip, min_age, retention)
    chosen = chosen._replace(action="verify" if verify else "dry-run" if dry_run else "merge")
    with concat_report.failure_as_json(as_json), closing(Console(quiet)) as console:
        storage, path = locate(root, webhdfs)
        folders = [one for one in layout.folders(storage, path, last, sweep, console.say) if one.chosen or not verify]
        if not any(folder.chosen for folder in folders):
            console.say(f"{root} has no files {'up to' if sweep else 'for'} {last}")
        for folder in folders if break_locks else ():
            with suppress(OSError):  # the visit reports it
                lock.clear(Workspace(storage, folder.path), everything=True)
        if runner == "hadoop" and folders and not dry_run:
            from streamkit.concat import cluster

            outcomes = cluster.run(storage, root, webhdfs, folders, chosen, tasks, hadoop, console)
        else:
            outcomes = list(_here(storage, folders, chosen, console))
    result = concat_report.Report(root, chosen.action, outcomes)
    result.show(as_json, quiet)
    if report:
        result.write_html(report)
    if failed := sum(not outcome.ok for outcome in outcomes):
        raise StreamkitError(f"{counted(failed, 'folder')} of {len(result.outcomes):,} did not succeed")
    if verify and not result.ok:
        raise StreamkitError("there is no finished merge to verify", fix="choose other days with --day or --all")


def _here(storage: "Storage", folders: list["Folder"], chosen: "Options", console: Console) -> Iterator["Outcome"]:
    from streamkit.concat.model import counted
    from streamkit.concat.visit import visit

    if len(folders) > 1:
        console.phase(counted(len(folders), "folder"), len(folders))
    for folder in folders:
        yield visit(storage, folder, chosen)
        console.advance(1)
