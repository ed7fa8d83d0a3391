"""The `streamkit` command, and everything that is printed. Each command's module loads only when it is used."""

import gc
import os
import signal
import sys
from importlib import import_module
from types import FrameType

import click

from streamkit.errors import StreamkitError

# Each names a module of this package that defines `command`.
COMMANDS = (
    "run-local",
    "run-hadoop",
    "streaming",
    "wrap",
    "replay",
    "init",
    "check",
    "test",
    "bundle",
    "concat",
    "certify",
    "serve",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="streamkit-hadoop")
def streamkit() -> None:
    """Write, test and run Hadoop Streaming jobs.

    \b
    Example:
      streamkit init myjob && streamkit run-local myjob/job.yaml
    """


class Interrupted(BaseException):
    """A signal asked us to stop. Unlike KeyboardInterrupt, click lets it pass."""

    def __init__(self, number: int) -> None:
        self.number = number


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise Interrupted(number)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # a job's UTF-8 names and values could not reach its tasks
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)
    try:
        streamkit(prog_name="streamkit")
    except StreamkitError as error:
        click.echo(f"streamkit: {error}", err=True)
        sys.exit(error.status)
    except OSError as error:
        click.echo(f"streamkit: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}", err=True)
        sys.exit(1)
    except Interrupted as stop:
        click.echo(f"streamkit: stopped by {signal.Signals(stop.number).name}", err=True)
        # Dying of the signal itself tells a calling shell script to stop too.
        signal.signal(stop.number, signal.SIG_DFL)
        os.kill(os.getpid(), stop.number)
    finally:
        gc.freeze()  # spares the last collection
