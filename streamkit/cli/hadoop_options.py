"""The options of every command that can use Hadoop."""

import functools
from collections.abc import Callable
from typing import Any

import click

from streamkit.cli.options import assignments, size, stacked


def _container(text: str) -> int:
    if size(text) < 1 << 26:
        raise ValueError(f"{text!r} is too little for a task; give a unit, as in 2048M or 2G")
    return size(text) >> 20


def _gathered(*options: Callable[[Any], Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add options that reach the command as one parameter, `hadoop`, which is the Hadoop runner's `Options`."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def gather(*args: Any, queue: str, task_memory: int | None, **given: Any) -> Any:
            from streamkit.hadoop.options import Options

            chosen = {name: given.pop(key) for name in Options._fields if (key := f"hadoop_{name}") in given}
            named = {f"mapreduce.{kind}.memory.mb": str(task_memory) for kind in ("map", "reduce") if task_memory}
            named |= {"mapreduce.job.queuename": queue} if queue else {}
            return function(*args, hadoop=Options(**chosen | {"settings": chosen["settings"] | named}), **given)

        decorated: Callable[..., Any] = stacked(*options)(gather)
        return decorated

    return decorate


_NODES = (
    click.option(
        "--python",
        "hadoop_python",
        default="python3",
        envvar="STREAMKIT_NODE_PYTHON",
        metavar="PATH",
        show_default=True,
        help="The nodes' Python, 3.9 or later.",
    ),
    click.option(
        "--wheels-for",
        "hadoop_wheels_for",
        default="",
        metavar="3.X-CPU",
        help="The nodes' Python and CPU, for requirements: 3.9-x86_64, say.",
    ),
    click.option("--queue", default="", metavar="NAME", help="The YARN queue."),
    click.option("--task-memory", type=_container, metavar="SIZE", help="For each task's container: 2G, say."),
    click.option(
        "-D", "hadoop_settings", multiple=True, metavar="NAME=VALUE", callback=assignments, help="A Hadoop setting."
    ),
)
_CLIENT = (
    click.option("--hadoop", "hadoop_hadoop", default="", metavar="PATH", help="The hadoop command."),
    click.option("--streaming-jar", "hadoop_streaming_jar", default="", metavar="PATH", help="hadoop-streaming.jar."),
    click.option(
        "--scratch",
        "hadoop_scratch",
        default="",
        metavar="URI",
        help="A folder on the cluster for work files.  [default: your home there]",
    ),
)

hadoop_options = _gathered(*_CLIENT, *_NODES)
node_options = _gathered(*_NODES)  # for a command that never calls the client
