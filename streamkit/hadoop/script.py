"""A run as shell commands, for those who want to read them or type them."""

import os
import shlex
import shutil
import tempfile
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.hadoop import arguments, destination
from streamkit.hadoop.client import Client
from streamkit.hadoop.kit import Kit
from streamkit.hadoop.options import Options
from streamkit.hadoop.wheels import USUAL_NODE, Node
from streamkit.plan.inputs import STANDARD_STREAM, is_remote
from streamkit.plan.model import Plan


def folded(words: list[str]) -> str:
    """Quote a command, with each option on a line of its own."""
    return "".join((" \\\n    " if word.startswith("-") else " ") + shlex.quote(word) for word in words).lstrip(" \\\n")


def dry_run(plan: Plan, options: Options) -> str:
    """Return the commands. The files that they send stay in a temporary folder, which the last one removes."""
    if STANDARD_STREAM in (*plan.inputs, plan.output) or options.overwrite:
        fix = "give paths with --input and --output, and remove an old output yourself"
        raise StreamkitError("a dry run cannot use stdin, stdout or --overwrite", fix=fix)
    folder = Path(tempfile.mkdtemp(prefix="streamkit-dry-run-"))
    try:
        commands = _commands(arguments.overridden(plan, options.settings), options, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    # In brackets, a failure stops the commands without closing the shell that they were pasted into.
    return "\n".join(["(", "set -e", *commands, ")"])


def _commands(plan: Plan, options: Options, folder: Path) -> list[str]:
    kit, client = Kit(plan, folder, options.scratch), Client(options)
    output = None if is_remote(plan.output) else destination.local_output(kit, overwrite=False)
    kit.pack(plan, Node.parse(options.wheels_for or USUAL_NODE) if plan.requirements else None)

    def fs(*args: str) -> str:
        return shlex.join([client.hadoop, *client.fs(*args)])

    commands = [
        shlex.join(["cd", str(folder)]),
        fs("-mkdir", "-p", os.path.dirname(kit.work) or "."),
        fs(*kit.upload()),
    ]
    for number in range(1, len(plan.steps) + 1):
        parts = plan.output if number == len(plan.steps) and not output else kit.output_of(number)
        words = kit.options(plan, number, options.python, kit.inputs_of(number), parts)
        commands.append(folded([client.hadoop, "jar", client.jar, *words]))
    if output:
        commands.append(fs(*kit.download(parts, "output")))
        moves = (["test", "!", "-e", output.path], ["mkdir", "-p", output.path.parent], ["mv", "output", output.path])
        commands += [shlex.join(map(str, words)) for words in moves]
    return [*commands, fs("-rm", "-r", "-skipTrash", kit.work), shlex.join(["rm", "-rf", str(folder)])]
