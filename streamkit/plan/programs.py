"""Turns a job.yaml's mapper, combiner or reducer into a program of the plan."""

import re
import shlex
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.plan.model import AGGREGATE, AGGREGATE_COMBINER, RUNTIME, Command, JavaClass, Program
from streamkit.plan.schema import CommandSpec
from streamkit.plan.shipping import Cargo
from streamkit.task.shell import in_shell

CAT = Command(("cat",))
WRAP = RUNTIME + ".wrap"

_SINGLE_QUOTED = r"'[^']*'"
_DOUBLE_QUOTED_PLAIN = r'"[^"$`\\]*"'


def is_script(program: Program | None) -> bool:
    """Whether a program is a streamkit script, which can read and write typed lines."""
    return isinstance(program, Command) and program.runtime and program.argv[0] == RUNTIME


def program(spec: str | CommandSpec, cargo: Cargo, combiner: bool = False) -> Program:
    if isinstance(spec, CommandSpec):
        return _wrapped(spec, _argv(spec.command, cargo))
    spec = spec.strip()
    if spec == "aggregate":
        return AGGREGATE_COMBINER if combiner else AGGREGATE
    if re.fullmatch(r"org\.apache\.hadoop\.[\w.]+", spec):
        return JavaClass(spec)
    if spec.lower().endswith(".py") and (len(spec.split()) == 1 or (cargo.folder / spec).is_file()):
        role = ["--combine"] if combiner else []
        return Command((RUNTIME, *role, cargo.add_script(Path(spec))), runtime=True)
    return Command(_argv(spec, cargo))


def _wrapped(spec: CommandSpec, argv: tuple[str, ...]) -> Command:
    if spec.records == "descriptor":
        if spec.prefix:
            raise StreamkitError("records on a descriptor of their own have no prefix", fix="remove prefix or records")
        return Command((WRAP, "--descriptor", "--", *argv), runtime=True)
    if not spec.prefix:
        return Command(argv)
    from streamkit.task.wrap import prefix_problem

    if problem := prefix_problem(spec.prefix):
        raise StreamkitError(problem)
    return Command((WRAP, f"--prefix={spec.prefix}", "--", *argv), runtime=True)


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
    return in_shell(command)


def _needs_shell(command: str) -> bool:
    bare = re.sub(f"{_DOUBLE_QUOTED_PLAIN}|{_SINGLE_QUOTED}", "", command.strip())
    return bool(re.search(r"""[|&;<>()$`*?~"\n]|^\w+=""", bare))
