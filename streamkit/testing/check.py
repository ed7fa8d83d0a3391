"""Everything that can be known to fail on a node, without running the job on its data."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.plan import inputs, mrjobs, preflight
from streamkit.plan.inputs import STANDARD_STREAM, is_remote
from streamkit.plan.interpreters import first_line_problem
from streamkit.plan.model import Plan, Step
from streamkit.plan.output import Output
from streamkit.plan.programs import is_script
from streamkit.plan.settings import HIDDEN
from streamkit.plan.sources import Code, invocations, python_code, shipped
from streamkit.testing.needs import Doubt, file_problems, package_problems
from streamkit.testing.versions import Version, version_problems


def problems(plan: Plan, version: Version, on_nodes: Collection[str], overwrite: bool) -> list[StreamkitError]:
    """`on_nodes` names the packages and programs that the nodes are known to have."""
    found, files = list(_path_problems(plan, overwrite)), set[Path]()
    with suppress(StreamkitError):
        files.update(inputs.local_files(plan.inputs, plan.steps[0].settings))
    for step in plan.steps:
        for problem in preflight.program_problems(step, here=True):
            if not any(
                re.search(rf"(program '|interpreter ){re.escape(name)}[' ]", problem.cause) for name in on_nodes
            ):
                found.append(problem)
        found += _command_problems(step)
        packages = [*on_nodes, *["mrjob"] * mrjobs.needs_mrjob(step)]
        for code in python_code(step):
            for problem in preflight.modules_left_behind(code):
                found.append(Doubt(problem.cause, where=problem.where, fix=problem.fix) if step.archives else problem)
            found += package_problems(step, code, plan.requirements, packages)
            found += file_problems(step, code, files)
            found += [problem for module in code.modules for problem in version_problems(module, version)]
    return list({str(problem): problem for problem in found}.values())


def _path_problems(plan: Plan, overwrite: bool) -> Iterator[StreamkitError]:
    if not plan.inputs:
        yield Doubt("the job has no input", fix="add input: to the job file, or pass --input")
    for pattern in plan.inputs:
        if pattern != STANDARD_STREAM and not is_remote(pattern):
            try:
                inputs.local_files([pattern], plan.steps[0].settings)
            except StreamkitError as error:
                yield error
    if not plan.output:
        yield Doubt("the job has no output", fix="add output: to the job file, or pass --output")
    elif plan.output != STANDARD_STREAM and not is_remote(plan.output):
        try:
            Output(plan.output, overwrite)
        except StreamkitError as error:
            yield error


def remote_problems(plan: Plan, overwrite: bool, hadoop: str) -> Iterator[StreamkitError]:
    """Ask Hadoop's client about the input and output that are URIs."""
    sources = list(filter(is_remote, plan.inputs))
    targets = [plan.output] * (is_remote(plan.output) and not overwrite)
    if not sources + targets:
        return
    from streamkit.hadoop.client import Client
    from streamkit.hadoop.destination import listing
    from streamkit.hadoop.options import Options

    try:
        client = Client(Options(hadoop=hadoop))
        exists = {uri: listing(client, "-d", uri, limit=client.options.command_limit) for uri in sources + targets}
    except StreamkitError as error:
        yield Doubt(f"{', '.join(sources + targets)} could not be checked: {error.cause}", fix=error.fix)
        return
    for uri in sources:
        if all(os.path.basename(path).startswith(HIDDEN) for path in exists[uri]):
            yield StreamkitError(f"the input {uri} does not exist, or matches only names that start with _ or .")
    for uri in filter(exists.get, targets):
        yield StreamkitError(f"the output {uri} already exists", fix="remove it, choose another, or pass --overwrite")


def _command_problems(step: Step) -> Iterator[StreamkitError]:
    for role, command in invocations(step):
        who = f"the {role} of step {step.name}"
        if is_script(command) and (script := shipped(step, name := command.argv[-1])):
            if not any(map(_may_start_task, (module.path for module in Code(step, name, script).modules))):
                fix = f"if it reads stdin and prints by itself, give it as a command: python3 {name}"
                yield StreamkitError("it never calls task.run_mapper or task.run_reducer", where=name, fix=fix)
            if problem := first_line_problem(script):
                cause = f"{problem.cause}, which matters only if the script is started by itself"
                yield Doubt(cause, where=problem.where, fix=problem.fix)
        for word in () if command.runtime else command.argv:
            if not re.fullmatch(r"[\w./-]+\.(py|sh|exe|dll|jar|rb|pl|R|awk|js)", word):
                continue
            if os.path.isabs(word):
                fix = "unless every node has it, give its path from the job file's folder, so that it is shipped"
                yield Doubt(f"{who} names {word}, a path on this machine", fix=fix)
            elif word != command.argv[0] and not shipped(step, word) and not step.archives:
                fix = "give its path from the job file's folder"
                yield StreamkitError(f"{who} names {word}, which does not exist", fix=fix)


def _may_start_task(path: Path) -> bool:
    return bool(re.search(rb"run_(mapper|reducer)", path.read_bytes()))
