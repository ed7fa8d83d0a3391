"""`streamkit certify`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from streamkit.cli.hadoop_options import hadoop_options
from streamkit.cli.progress import printable
from streamkit.plan.durations import duration

if TYPE_CHECKING:
    from streamkit.hadoop.options import Options

_FILE = click.Path(dir_okay=False, path_type=Path)


def period(text: str) -> float:
    if not (seconds := duration(text)):
        raise ValueError("it must be more than 0")
    return seconds


def _names(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    return [name.strip() for text in texts for name in text.split(",")]


@click.command("certify")
@click.argument("site_files", nargs=-1, type=_FILE, metavar="[SITE.yaml]...")
@click.option("--only", multiple=True, metavar="NAMES", callback=_names, help="Run just these: yarn,hdfs-*, say.")
@click.option("--skip", multiple=True, metavar="NAMES", callback=_names, help="Report these as skipped.")
@click.option("--list", "listing", is_flag=True, help="Name the scenarios, and run nothing.")
@click.option("--time-limit", type=period, default="5m", metavar="TIME", show_default=True, help="For each scenario.")
@click.option("--webhdfs", default="", metavar="URL", help="The NameNode's HTTP address, or an HdfsCLI alias.")
@click.option("--nodes", type=click.IntRange(1), default=1, metavar="N", help="Fail with fewer NodeManagers running.")
@click.option("--stress", type=click.IntRange(1, 10**5), metavar="N", help="Run a sized job N times, for capacity.")
@click.option("--records", type=click.IntRange(1, 10**12), metavar="N", help="In that job.  [default: 1000000]")
@click.option("--tasks", type=click.IntRange(1, 10**4), metavar="N", help="In that job.  [default: two per node]")
@click.option("--trickle", type=period, metavar="TIME", help="Run a small job at intervals for this long: 8h, say.")
@click.option("--every", type=period, metavar="TIME", help="That interval.  [default: 1m]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON on stdout.")
@click.option("--junit", type=_FILE, help="Write JUnit XML here.")
@click.option("--report", type=_FILE, help="Write an HTML report here.")
@hadoop_options
def command(
    listing: bool,
    time_limit: float,
    as_json: bool,
    junit: Path | None,
    report: Path | None,
    hadoop: "Options",
    **asked: Any,
) -> None:
    """Check that a cluster works, after installing, expanding or upgrading it.

    It needs no admin rights and removes all that it makes. Each SITE.yaml adds scenarios of your own. The exit
    status is 0 only if something passed and nothing failed.

    \b
    Examples:
      streamkit certify --webhdfs http://namenode:9870 --nodes 12 --report cluster.html
      streamkit certify hive.yaml --queue etl --junit certify.xml
      streamkit certify --only nodes --stress 5 --records 100000000
    """
    from streamkit.cli import certify_report as reports
    from streamkit.hadoop.certify import suite
    from streamkit.hadoop.certify.model import Certificate
    from streamkit.hadoop.certify.site import now

    for option, owner in (("records", "stress"), ("tasks", "stress"), ("every", "trickle")):
        if asked[option] and not asked[owner]:
            raise click.UsageError(f"--{option} does nothing without --{owner}")
    request = suite.Request(**{name: value for name, value in asked.items() if value is not None})
    scenarios = suite.chosen(request)
    width = max(len(name) for name in (suite.CLEANUP, *(scenario.name for scenario in scenarios)))
    if listing:
        click.echo("\n".join(printable(f"{scenario.name:{width}}  {scenario.about}") for scenario in scenarios))
        return
    for path in filter(None, (junit, report)):  # a bad path should not come to light after hours
        if any(path.exists() and path.samefile(source) for source in request.site_files):
            raise click.UsageError(f"the report would replace {path}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")
    certificate = Certificate(now())
    try:
        suite.certify(
            request,
            hadoop,
            time_limit,
            certificate,
            show=lambda finding: click.echo(reports.line(finding, width), err=as_json),
            say=lambda message: click.echo(message, err=True),
        )
    finally:
        if junit:
            reports.write_junit(junit, certificate)
        if report:
            reports.write_html(report, certificate)
        click.echo(reports.verdict(certificate), err=as_json)
        if as_json:
            click.echo(json.dumps(reports.as_json(certificate), indent=2))
    if not certificate.passed:
        raise SystemExit(1)
