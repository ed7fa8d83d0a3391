"""Options that several commands share, and the plan that they describe."""

import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from streamkit.plan.model import Plan

F = TypeVar("F", bound=Callable[..., Any])

_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}


def size(text: str | int) -> int:
    """A click type for `512M`, `2GB` and the like."""
    if not (found := re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?([kmgt]?)(?:i?b)?", str(text).strip().lower())):
        raise ValueError(f"{text!r} is not a size such as 512M or 2G")
    return int(float(found[1]) * _UNITS[found[2]])


def assignments(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if odd := [text for text in texts if text.find("=") < 1]:
        raise click.BadParameter(f"{odd[0]!r} is not NAME=VALUE")
    return dict(text.split("=", 1) for text in texts)


def stacked(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


class JobCommand(click.Command):
    """Keeps what follows `--` apart, as `job_args`: the options of an MRJob."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:cut])
        ctx.params["job_args"] = tuple(args[cut + 1 :])
        return rest


def job_arguments(function: F) -> F:
    """Give a `JobCommand` the parameters of `JobArguments`."""
    return stacked(
        click.argument("job"),
        click.argument("paths", nargs=-1, metavar="[INPUT]..."),
        click.option("--input", "inputs", multiple=True, metavar="PATH", help="Read this instead; - is stdin."),
        click.option("--param", "params", multiple=True, metavar="K=V", callback=assignments, help="Set a parameter."),
    )(function)


def output_options(function: F) -> F:
    return stacked(
        click.option("--output", default="", metavar="PATH", help="Write here instead; - is stdout."),
        click.option("--overwrite", is_flag=True, help="Replace an earlier job's output, once this one has succeeded."),
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON on stdout."),
        click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML report here."),
        click.option(
            "--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep the tasks' whole logs here."
        ),
        click.option("--quiet", "-q", is_flag=True, help="Print only errors and warnings."),
    )(function)


class JobArguments(NamedTuple):
    job: str
    paths: tuple[str, ...]
    inputs: tuple[str, ...]
    params: dict[str, str]
    job_args: tuple[str, ...]

    def plan(self, output: str = "") -> Plan:
        from streamkit.plan.jobfile import JobFile

        job = JobFile(self.job, self.job_args)
        return job.plan([*self.paths, *self.inputs], output, self.params)

    def replay_command(self, task: object) -> str:
        words = ["streamkit", "replay", self.job, "--task", str(task)]
        words += [f"--input={path}" for path in (*self.paths, *self.inputs)]
        words += [f"--param={name}={value}" for name, value in self.params.items()]
        return shlex.join([*words, "--", *self.job_args] if self.job_args else words)


class Outputs(NamedTuple):
    output: str
    as_json: bool
    report: Path | None
    logs: Path | None
    quiet: bool


def job_and_outputs(given: dict[str, Any]) -> tuple[JobArguments, Outputs]:
    """Sort the values of `job_arguments` and `output_options`."""
    return JobArguments._make(map(given.get, JobArguments._fields)), Outputs._make(map(given.get, Outputs._fields))
