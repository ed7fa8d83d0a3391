"""Turns a job.yaml's mapper, combiner or reducer into a program of the plan."""

import re
import shlex
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.plan.model import AGGREGATE, AGGREGATE_COMBINER, RUNTIME, Command, JavaClass, Program
from streamkit.plan.schema import CommandSpec
from streamkit.plan.shipping import Cargo

CAT = Command(("cat",))

_SINGLE_QUOTED = r"'[^']*'"
_DOUBLE_QUOTED_PLAIN = r'"[^"$`\\]*"'


def is_script(program: Program | None) -> bool:
    """Whether a program is a streamkit script, which can read and write typed lines."""
    return isinstance(program, Command) and program.runtime and program.argv[0] == RUNTIME


def program(spec: str | CommandSpec, cargo: Cargo, combiner: bool = False) -> Program:
    if isinstance(spec, CommandSpec):
        argv = _argv(spec.command, cargo)
        if spec.records == "descriptor":
            return Command((RUNTIME + ".wrap", "--descriptor", "--", *argv), runtime=True)
        if spec.prefix:
            return Command((RUNTIME + ".wrap", f"--prefix={spec.prefix}", "--", *argv), runtime=True)
        return Command(argv)
    spec = spec.strip()
    if spec == "aggregate":
        return AGGREGATE_COMBINER if combiner else AGGREGATE
    if re.fullmatch(r"org\.apache\.hadoop\.[\w.]+", spec):
        return JavaClass(spec)
    if spec.lower().endswith(".py") and (len(spec.split()) == 1 or (cargo.folder / spec).is_file()):
        role = ["--combine"] if combiner else []
        return Command((RUNTIME, *role, cargo.add_script(Path(spec))), runtime=True)
    return Command(_argv(spec, cargo))


def _argv(command: str | list[str], cargo: Cargo) -> tuple[str, ...]:
    """Split a command as a shell would. One that needs more of a shell than quoting gets a shell."""
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise StreamkitError(f"cannot read the command {command!r}: {str(error).lower()}") from None
    if not words:
        raise StreamkitError("the command is empty")
    if isinstance(command, list) or not _needs_shell(command):
        return tuple(map(cargo.add_named, words))
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    for word in lexer:
        if (shipped := cargo.add_named(word)) != word:
            command = command.replace(word, shipped)
    # Without pipefail, a program that dies inside a pipeline would pass for a success. As a cluster's launch
    # scripts need bash, every node has it.
    return ("bash", "-o", "pipefail", "-c", f'PATH="$PWD:$PATH"; {command}')


def _needs_shell(command: str) -> bool:
    bare = re.sub(f"{_DOUBLE_QUOTED_PLAIN}|{_SINGLE_QUOTED}", "", command.strip())
    return bool(re.search(r"""[|&;<>()$`*?~"\n]|^\w+=""", bare))
