"""`streamkit streaming`."""

import os
import sys

import click

from streamkit.cli import emulator, options
from streamkit.plan import streaming
from streamkit.plan.result import FRAMEWORK, Observer, TaskName


class _Stderr(Observer):
    def log(self, task: TaskName, text: bytes) -> None:
        sys.stderr.buffer.write(text)
        sys.stderr.buffer.flush()

    def warn(self, message: str) -> None:
        click.echo(f"streamkit: warning: {message}", err=True)


class _Verbatim(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params["argv"] = args
        return []


@click.command("streaming", cls=_Verbatim, options_metavar="[GENERIC OPTIONS] [STREAMING OPTIONS]")
@click.pass_context
def command(ctx: click.Context, argv: list[str]) -> None:
    """Stand in for `hadoop jar hadoop-streaming.jar`, without a JVM.

    It takes the jar's options and gives the same part files and counters. STREAMKIT_WORKERS and STREAMKIT_MEMORY
    do what --workers and --memory do for run-local.

    \b
    Generic options, which come first:
      -D NAME=VALUE  -conf FILE  -files A,B#NAME  -archives A,B#NAME
    Streaming options:
      -input PATH...  -output DIR  -mapper CMD  -combiner CMD  -reducer CMD  -numReduceTasks N
      -file PATH...  -cmdenv NAME=VALUE  -io MODE  -lazyOutput
      -inputformat CLASS  -inputreader SPEC  -outputformat CLASS  -partitioner CLASS

    \b
    Example:
      streamkit streaming -input logs -output out -mapper 'cut -f1' -reducer 'uniq -c'
    """
    given = streaming.options(["-help"] if argv == ["-h"] else argv)
    if "help" in given or "info" in given:
        click.echo(ctx.get_help())
        return
    observer = _Stderr()
    plan = streaming.plan(given, observer.warn)
    emulator.load()
    from streamkit import local

    chosen = local.Options(environ=dict(os.environ), files_apart=True)
    try:
        workers = max(1, int(os.environ.get("STREAMKIT_WORKERS", chosen.workers)))
        chosen = chosen._replace(
            workers=workers, memory=options.size(os.environ.get("STREAMKIT_MEMORY", chosen.memory))
        )
    except ValueError as error:
        raise click.UsageError(f"STREAMKIT_WORKERS or STREAMKIT_MEMORY: {error}") from None
    counters = local.run(plan, chosen, observer).steps[0].counters
    dump = [f"Counters: {sum(map(len, counters.values()))}"]
    for group in sorted(counters, key=lambda name: (name != FRAMEWORK, name)):
        dump += [f"\t{group}", *(f"\t\t{name}={amount}" for name, amount in sorted(counters[group].items()))]
    click.echo("\n".join([*dump, f"Output directory: {given['output'][0]}"]), err=True)
