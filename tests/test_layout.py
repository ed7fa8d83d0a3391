"""Imports follow the table in docs/architecture.md."""

import ast
import sys

import pytest
from support import ROOT, streamkit

from streamkit.cli import COMMANDS

RUNNERS = {"task", "plan", "local", "hadoop", "storage"}
MAY_IMPORT = {
    "task": set(),
    "storage": set(),
    "plan": {"task"},
    "local": {"task", "plan"},
    "hadoop": {"task", "plan", "storage"},
    "testing": RUNNERS,
    "concat": RUNNERS,
    "mesh": RUNNERS,
    "cli": {*RUNNERS, "testing", "concat", "mesh"},
}
SHARED = {"errors", "janitor"}


def imports(package):
    """Yield (file, absolute module name) for every import in a package."""
    for path in (ROOT / "streamkit" / package).rglob("*.py"):
        here = path.relative_to(ROOT).parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = [*(here[: -node.level] if node.level else ()), *filter(None, [node.module])]
                yield from ((path, ".".join([*base, alias.name])) for alias in node.names)


def test_the_table_lists_every_package():
    assert {path.parent.name for path in ROOT.glob("streamkit/*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_those_below_it(package):
    allowed = {package} | MAY_IMPORT[package] | (SHARED if package != "task" else set())
    found = [(path, name) for path, name in imports(package) if name.startswith("streamkit.")]
    assert found and [(path, name) for path, name in found if name.split(".")[1] not in allowed] == []


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_only_the_command_line_uses_click(package):
    assert any(name.partition(".")[0] == "click" for _, name in imports(package)) == (package == "cli")


def test_the_task_runtime_needs_nothing_that_a_node_lacks():
    outside = {name.partition(".")[0] for _, name in imports("task")} - sys.stdlib_module_names
    assert outside <= {"streamkit", "ujson", "mrjob"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_shows_an_example(command):
    assert f"streamkit {command} ".encode() in streamkit(command, "--help").stdout.partition(b"Example")[2]
