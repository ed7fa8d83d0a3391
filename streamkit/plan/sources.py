"""Reads a step's commands and Python code, without running them, to see what its tasks will need."""

import ast
import os
import re
import shlex
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from streamkit.plan.model import RUNTIME, Command, Step

SHELLS = ("sh", "bash", "dash", "ksh", "zsh")


def shipped(step: Step, name: str) -> Path | None:
    """Return the file or folder on this machine that a task finds under a relative name."""
    wanted = Path(os.path.normpath(name))
    for item in step.files:
        if wanted.is_relative_to(item.name) and os.path.exists(found := item.source / wanted.relative_to(item.name)):
            return found
    return None


def invocations(step: Step) -> Iterator[tuple[str, Command]]:
    """Yield each role with what it starts. A wrapper gives what it wraps, and a pipeline each of its commands."""
    for role in ("mapper", "combiner", "reducer"):
        command = getattr(step, role)
        if not isinstance(command, Command):
            continue
        if command.runtime and command.argv[0] == RUNTIME + ".wrap":
            command = Command(command.argv[command.argv.index("--") + 1 :])
        if command.argv[:4] == ("bash", "-o", "pipefail", "-c"):
            yield from ((role, Command(words)) for words in _pipeline(command.argv[4].partition("; ")[2]))
        else:
            yield role, command


def _pipeline(text: str) -> Iterator[tuple[str, ...]]:
    """Only `a | b` is certain to start all its programs, so anything more of the shell's language gives nothing."""
    lexer = shlex.shlex(text, posix=False, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        tokens = list(lexer)
        operators = {token for token in tokens if not token.strip(lexer.punctuation_chars)}
        if operators - {"|", "<", ">", ">>", ">&"} or re.search(r"[`\n]|\\\||\$\{", text.strip()):
            return
        stages = " ".join("\0" if token == "|" else token for token in tokens).split("\0")
        for stage in [shlex.split(re.sub(r"^\s*(\w+=\S*\s+|exec\s+)*", "", stage)) for stage in stages]:
            if stage and re.fullmatch(r"[\w./+-]+", stage[0]):
                yield tuple(stage)
    except ValueError:  # quoting that only a shell understands
        return


class Import(NamedTuple):
    names: list[str]  # dotted; `from a.b import c` may need a, a.b and a.b.c
    line: int
    certain: bool  # at the top level, so that it always runs
    optional: bool  # under `try` or TYPE_CHECKING


class Module(NamedTuple):
    name: str  # its path in a task's folder
    path: Path
    tree: ast.Module | None  # None if this Python cannot parse it


def parse(path: Path, version: tuple[int, int] | None = None) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(path.read_bytes(), str(path), feature_version=version)


def imports(module: Module) -> Iterator[Import]:
    pending: list[tuple[ast.AST, bool, bool]] = (
        [(node, True, False) for node in module.tree.body] if module.tree else []
    )
    for node, certain, optional in pending:
        if isinstance(node, ast.Import):
            yield from (Import(_with_parents(alias.name), node.lineno, certain, optional) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = Path(module.name).parts[: -node.level] if node.level else ()
            parent = ".".join([*package, *filter(None, [node.module])])
            members = [f"{parent}.{alias.name}".lstrip(".") for alias in node.names if alias.name != "*"]
            yield Import([*_with_parents(parent), *members], node.lineno, certain, optional)
        elif not isinstance(node, ast.expr):
            guarded = isinstance(node, ast.Try) and any(
                handler.type is None or re.search("Import|ModuleNotFound|Exception", ast.dump(handler.type))
                for handler in node.handlers
            )
            guarded |= isinstance(node, ast.If) and bool(re.search("TYPE_CHECKING|version_info", ast.dump(node.test)))
            pending += [(child, False, optional or guarded) for child in ast.iter_child_nodes(node)]


def _with_parents(name: str) -> list[str]:
    return [name.rsplit(".", cut)[0] for cut in range(name.count("."), -1, -1)] if name else []


def texts(node: ast.AST) -> list[ast.Constant]:
    """The string literals in a piece of code, in the order in which they are written."""
    found = [item for item in ast.walk(node) if isinstance(item, ast.Constant) and isinstance(item.value, str)]
    return sorted(found, key=lambda item: (item.lineno, item.col_offset))


class Code:
    """A script and the shipped modules that it reaches. `foreign` holds the imports that nothing shipped satisfies,
    each with the file in the job's folder that would, if there is one."""

    def __init__(self, step: Step, name: str, path: Path) -> None:
        name = os.path.normpath(name)
        self.folder = Path(str(path).removesuffix(name)) if str(path).endswith(os.sep + name) else path.parent
        self.modules: list[Module] = []
        self.foreign: list[tuple[Module, Import, Path | None]] = []
        self._places = [os.path.dirname(name), "", *step.env.get("PYTHONPATH", "").split(":")]
        self._add(name, path)
        for module in self.modules:
            for needed in imports(module):
                satisfied, left_behind = False, None
                for dotted in needed.names:
                    files = self._files(dotted)
                    if found := next(((file, source) for file in files if (source := shipped(step, file))), None):
                        satisfied = True
                        self._add(*found)
                    elif here := next((file for file in files if os.path.isfile(self.folder / file)), None):
                        left_behind = Path(os.path.abspath(self.folder / here))
                folders = (os.path.join(place, top) for place in self._places for top in needed.names[:1])
                if needed.names and (left_behind or not (satisfied or any(shipped(step, name) for name in folders))):
                    self.foreign.append((module, needed, left_behind))

    def _files(self, dotted: str) -> list[str]:
        stems = (os.path.join(place, *dotted.split(".")) for place in self._places)
        return [os.path.normpath(stem + end) for stem in stems for end in ("/__init__.py", ".py")]

    def _add(self, name: str, path: Path) -> None:
        if any(module.path == path for module in self.modules):
            return
        try:
            tree = parse(path)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            self.modules.append(Module(name, path, None))
            return
        self.modules.append(Module(name, path, tree))
        for call in (node.value for node in tree.body if isinstance(node, ast.Expr)):
            if isinstance(call, ast.Call) and ast.unparse(call.func) in ("sys.path.insert", "sys.path.append"):
                added = os.path.join("", *(str(text.value) for text in texts(call)))
                self._places += [] if os.path.isabs(added) else [added, os.path.join(os.path.dirname(name), added)]


def python_code(step: Step) -> Iterator[Code]:
    """Yield the code of each Python 3 script that the step's commands name."""
    scripts: dict[str, Path] = {}
    for _, command in invocations(step):
        if not os.path.basename(command.argv[0]).startswith("python2"):
            scripts |= {word: path for word in command.argv if word.endswith(".py") and (path := shipped(step, word))}
    return (Code(step, name, path) for name, path in scripts.items())
