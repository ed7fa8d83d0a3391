"""Finds what the nodes' Python is too old, or too new, to run."""

import ast
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache

from streamkit.errors import StreamkitError
from streamkit.plan.sources import Module, imports, parse

Version = tuple[int, int]

# The standard library's changes since 3.9 that data jobs meet.
ADDED = {
    (3, 10): "itertools.pairwise dataclasses.KW_ONLY statistics.correlation statistics.linear_regression "
    "statistics.covariance typing.ParamSpec typing.TypeAlias typing.TypeGuard",
    (3, 11): "tomllib datetime.UTC enum.StrEnum hashlib.file_digest contextlib.chdir math.cbrt math.exp2 "
    "typing.Self typing.Never typing.NotRequired operator.call",
    (3, 12): "itertools.batched math.sumprod typing.override",
    (3, 13): "copy.replace math.fma statistics.kde",
}
REMOVED = {
    (3, 12): "asynchat asyncore distutils imp smtpd",
    (3, 13): "aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nntplib pipes sndhdr telnetlib uu xdrlib",
}
_COMPILE = """
import sys
try:
    compile(open(sys.argv[1], "rb").read(), "", "exec")
except SyntaxError as error:
    print(error.lineno or 1, error.msg)
"""


def version_problems(module: Module, version: Version) -> Iterator[StreamkitError]:
    named = "Python {}.{}".format(*version)
    fix = "write it another way, or pass --python-version if the nodes have another Python"
    if syntax := _syntax_problem(module, version):
        yield StreamkitError(f"{named} cannot read this: {syntax[1]}", where=f"{module.name}:{syntax[0]}", fix=fix)
    if not module.tree:
        return
    absent = {name for since, listed in ADDED.items() if version < since for name in listed.split()}
    absent |= {name for since, listed in REMOVED.items() if version >= since for name in listed.split()}
    used = [(found.line, name) for found in imports(module) if not found.optional for name in found.names]
    imported = {name for _, name in used}
    nodes = list(ast.walk(module.tree))
    if not any(isinstance(node, ast.Attribute) and node.attr == "version_info" for node in nodes):
        for node in nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in imported:
                used.append((node.lineno, f"{node.value.id}.{node.attr}"))
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "zip":
                used += [(node.lineno, f"zip({keyword.arg}=)") for keyword in node.keywords]
    if version < (3, 10):
        absent |= {"zip(strict=)", "X | Y in annotations"}
        if "__future__.annotations" not in imported:
            used += [(line, "X | Y in annotations") for line in _union_lines(module.tree)]
    for line, name in sorted({(line, name) for line, name in used if name in absent}):
        mend = "start the file with `from __future__ import annotations`" if "|" in name else fix
        yield StreamkitError(f"{named} has no {name}", where=f"{module.name}:{line}", fix=mend)


def _union_lines(tree: ast.Module) -> Iterator[int]:
    """Annotations are evaluated, except those of a function's own variables."""
    scopes: list[ast.Module | ast.ClassDef] = [
        tree,
        *(node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)),
    ]
    found: list[ast.expr | None] = [
        n.annotation for scope in scopes for n in scope.body if isinstance(n, ast.AnnAssign)
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.arg | ast.FunctionDef):
            found.append(node.annotation if isinstance(node, ast.arg) else node.returns)
    for annotation in filter(None, found):
        if any(isinstance(node, ast.BitOr) for node in ast.walk(annotation)):
            yield annotation.lineno


@cache
def _interpreter(version: Version) -> str | None:
    """A version manager may put a name on the PATH that does not run."""
    found = shutil.which("python{}.{}".format(*version))
    return found if found and not subprocess.run([found, "-c", ""], capture_output=True).returncode else None


def _syntax_problem(module: Module, version: Version) -> tuple[int, str] | None:
    """Ask that very Python if this machine has it. Ours knows most of what older ones lack, but not all."""
    if python := sys.executable if version == sys.version_info[:2] else _interpreter(version):
        said = subprocess.run([python, "-I", "-c", _COMPILE, module.path], capture_output=True, text=True).stdout
        return (int(said.split()[0]), said.partition(" ")[2].strip()) if said else None
    try:
        parse(module.path, min(version, (sys.version_info[0], sys.version_info[1])))
    except SyntaxError as error:
        return _start(module, error), error.msg
    except (ValueError, RecursionError, MemoryError) as error:
        return 1, str(error) or "it is nested too deeply"
    return None


def _start(module: Module, error: SyntaxError) -> int:
    """Python reports a `match` that it was told to refuse at its end."""
    if module.tree and "attern matching" in error.msg:
        return min(node.lineno for node in ast.walk(module.tree) if isinstance(node, ast.Match))
    return error.lineno or 1
