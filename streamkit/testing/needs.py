"""Finds the packages and side files that a job's code uses, but that would not be on a node."""

import ast
import os
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.plan.model import Step
from streamkit.plan.sources import Code, Module, shipped, texts
from streamkit.testing.versions import ADDED, REMOVED

_STANDARD = {*sys.stdlib_module_names, *" ".join([*ADDED.values(), *REMOVED.values()]).split()}
_distributions = cache(metadata.packages_distributions)


class Doubt(StreamkitError):
    """Something that may fail on a node, where only the node could say."""


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def required(arguments: Sequence[str]) -> tuple[set[str], bool]:
    """Name the distributions that pip would install, and say whether this machine knows what is in all of them."""
    lines = []
    for before, word in zip(["", *arguments], arguments):
        if before == "-r":
            lines += Path(word).read_text("utf-8-sig", "replace").splitlines()
        elif word != "-r":
            lines.append(Path(word).name.partition("-")[0] if word.endswith(".whl") else word)
    names, known = set(), True
    for line in lines:
        if not (found := re.match(r"\s*([A-Za-z0-9][\w.-]*)", line)):
            known &= not line.strip().startswith(("-r", "-e", ".", "/"))
        elif _normal(found[1]) not in names:
            names.add(_normal(found[1]))
            try:
                lines += [item for item in metadata.requires(found[1]) or () if "extra ==" not in item]
            except metadata.PackageNotFoundError:
                known &= ";" in line  # one for another platform
    return names, known


def package_problems(
    step: Step, code: Code, requirements: Sequence[str], on_nodes: Collection[str]
) -> Iterator[StreamkitError]:
    names, known = required(requirements)
    names |= set(map(_normal, on_nodes))
    for module, needed, left_behind in code.foreign:
        top = needed.names[0]
        if needed.optional or top in _STANDARD or top == "streamkit" or left_behind or _compiled(step, top):
            continue
        owners = _distributions().get(top, [])
        if names & set(map(_normal, [top, *owners])):
            continue
        fix = f"add {owners[0]} under requirements:" if owners else "ship it under files: or requirements:"
        kind = Doubt if step.archives or not (known or owners) else StreamkitError
        yield kind(
            f"it imports {top}, which is neither shipped nor in the standard library",
            where=f"{module.name}:{needed.line}",
            fix=f"{fix} in job.yaml, or pass --on-nodes {top} if every node has it",
        )


def _compiled(step: Step, top: str) -> bool:
    return any(re.fullmatch(rf"{top}(\..+)?\.so", Path(item.name).name) for item in step.files)


def file_problems(step: Step, code: Code, inputs: Collection[Path]) -> Iterator[StreamkitError]:
    """A string that names a file in the job's folder is taken for a file to open, unless it is only compared."""
    for module in code.modules:
        for text, opened in _named_files(module):
            name, where = str(text.value), f"{module.name}:{text.lineno}"
            if os.path.isabs(name):
                if opened and not name.startswith(("/dev/", "/proc/", "/sys/", "/etc/")):
                    fix = f"unless every node has it, add it under files: and open {os.path.basename(name)}"
                    yield Doubt(f"it opens {name}, a path on this machine", where=where, fix=fix)
                continue
            places = [name, os.path.join(os.path.dirname(module.name), name)]
            unpacked = any(Path(os.path.normpath(name)).is_relative_to(item.name) for item in step.archives)
            if unpacked or any(shipped(step, place) for place in places):
                continue
            here = next((place for place in places if os.path.isfile(code.folder / place)), None)
            if here and (opened or Path(os.path.abspath(code.folder / here)) not in inputs):
                fix = f"add {here} under files: in job.yaml"
                yield StreamkitError(f"it names {here}, which is not shipped to the tasks", where=where, fix=fix)
            elif opened:
                fix = "ship the file under files: in job.yaml"
                yield Doubt(f"it opens {name}, and no file of that name is shipped", where=where, fix=fix)


def _named_files(module: Module) -> Iterator[tuple[ast.Constant, bool]]:
    """Yield the strings that could be paths to read, each with whether it is passed straight to `open`."""
    if not module.tree:
        return
    ignored, opened, written, joined = set[ast.AST](), set[ast.AST](), set[object](), []
    for node in ast.walk(module.tree):
        if isinstance(node, ast.Compare | ast.Raise | ast.Yield | ast.Dict) and not _calls_open(node):
            ignored.update(texts(node))
        elif isinstance(node, ast.Call):
            function = getattr(node.func, "attr", getattr(node.func, "id", ""))
            if function in ("startswith", "endswith", "print", "count", "status", "setting"):
                ignored.update(node.args)
            elif function == "open" and node.args and isinstance(first := node.args[0], ast.Constant):
                modes = [*node.args[1:2], *(keyword.value for keyword in node.keywords if keyword.arg == "mode")]
                if any(set(str(text.value)) & set("wax") for mode in modes for text in texts(mode)):
                    written.add(first.value)
                elif isinstance(node.func, ast.Name) or ast.unparse(node.func) in ("gzip.open", "io.open"):
                    opened.add(first)
            elif function in ("join", "Path") and len(parts := texts(node)) > 1:
                joined.append(parts)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and len(parts := texts(node)) > 1:
            joined.append(parts)
    for parts in joined:
        ignored.update(parts)
    whole = [ast.copy_location(ast.Constant("/".join(str(p.value) for p in parts)), parts[0]) for parts in joined]
    for text in (*texts(module.tree), *whole):
        if text not in ignored and text.value not in written and re.fullmatch(r"[^\0\n]{1,255}", str(text.value)):
            yield text, text in opened


def _calls_open(node: ast.AST) -> bool:
    return any(isinstance(item, ast.Name) and item.id == "open" for item in ast.walk(node))
