"""The checks that are cheap and certain enough for the runners to make before every run."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.plan.interpreters import crlf_problem, first_line_problem
from streamkit.plan.model import Command, Plan, Step
from streamkit.plan.sources import SHELLS, Code, invocations, python_code, shipped

# What a pipeline may hold that is no file.
_BUILT_IN = {
    ".",
    "builtin",
    "cd",
    "command",
    "eval",
    "exit",
    "export",
    "read",
    "set",
    "source",
    "time",
    "type",
    "ulimit",
}


def check_before_run(plan: Plan, here: bool = True) -> None:
    """Raise the first problem. Unless the tasks run `here`, this machine's programs say nothing about theirs."""
    for step in plan.steps:
        for problem in program_problems(step, here):
            raise problem
        # A package or an archive may bring a module of the same name.
        for code in () if plan.requirements or step.archives else python_code(step):
            for problem in modules_left_behind(code, only_certain=True):
                raise problem


def program_problems(step: Step, here: bool) -> Iterator[StreamkitError]:
    for role, command in invocations(step):
        if not command.runtime and (problem := _cannot_start(step, command, here)):
            yield StreamkitError(
                f"the {role} of step {step.name} cannot start: {problem}".split("\n")[0], fix=problem.fix
            )


def _cannot_start(step: Step, command: Command, here: bool) -> StreamkitError | None:
    program, search_path = command.argv[0], step.env.get("PATH")
    if script := shipped(step, program):
        problem = first_line_problem(script, search_path, interpreters=here and not step.archives)
        return problem or (crlf_problem(script) if script.suffix == ".sh" else None)
    if os.path.basename(program) in SHELLS and command.argv[1:] and (script := shipped(step, command.argv[1])):
        return crlf_problem(script)
    unpacked = any(Path(program).is_relative_to(archive.name) for archive in step.archives)
    if unpacked or program in _BUILT_IN or (search_path and step.archives):
        return None
    relative = "/" in program and not os.path.isabs(program)
    if relative or (here and not shutil.which(program, path=search_path)):
        fix = "give its path from the job file's folder" if relative else "install it, or ship it under files:"
        return StreamkitError(f"there is no program {program!r}", fix=fix)
    return None


def modules_left_behind(code: Code, only_certain: bool = False) -> Iterator[StreamkitError]:
    """Name the files in the job's folder that are imported but not shipped."""
    for module, needed, path in code.foreign:
        wanted = needed.certain if only_certain else not needed.optional
        if path and wanted and not installed(needed.names[0], path):
            name = os.path.relpath(path, code.folder)
            yield StreamkitError(
                f"it imports {name}, which is not shipped to the tasks",
                where=f"{module.name}:{needed.line}",
                fix=f"add {name.removesuffix('/__init__.py')} under files: in job.yaml",
            )


def installed(top: str, own: Path) -> bool:
    """Whether Python has a module of this name other than the job's `own`."""
    from importlib.machinery import PathFinder

    elsewhere = [entry for entry in sys.path if not own.is_relative_to(os.path.abspath(entry))]
    return top in sys.stdlib_module_names or top == "streamkit" or bool(PathFinder.find_spec(top, elsewhere))
