"""Packs all that a job's tasks need into one zip, whose bytes depend on nothing but that content."""

import json
import os
import re
import shutil
import stat
import zipfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

from streamkit.hadoop import launcher
from streamkit.hadoop.wheels import Wheels
from streamkit.plan.model import Command, Plan, Shipped, Step
from streamkit.plan.mrjobs import needs_mrjob

ALIAS = "streamkit-bundle"
LAUNCHER = "launch.py"
ROLES = ("mapper", "combiner", "reducer")

_PACKAGE = Path(__file__).parents[1]
_RUNTIME = ("__init__.py", "task", "errors.py", "plan/__init__.py", "plan/interpreters.py")


def archives(plan: Plan) -> list[Path]:
    """List the job's own archives. Hadoop unpacks them itself, which keeps the links in a packed environment."""
    return list(dict.fromkeys(item.source for step in plan.steps for item in step.archives))


def write(plan: Plan, target: Path, wheels: Wheels | None = None) -> None:
    entries = {LAUNCHER: Path(launcher.__file__)}
    if wheels:
        entries.update(_tree(wheels.folder, "lib"))
    for name in _RUNTIME:
        entries.update(_tree(_PACKAGE / name, f"lib/streamkit/{name}"))
    if "lib/mrjob" not in entries and any(map(needs_mrjob, plan.steps)) and (found := find_spec("mrjob")):
        entries.update(_tree(Path(str(found.origin)).parent, "lib/mrjob"))
    trees: dict[tuple[Shipped, ...], dict[str, Any]] = {}
    for step in plan.steps:
        if step.files not in trees:
            tree = f"files-{len(trees) + 1}"
            files = dict(entry for item in step.files for entry in _tree(item.source, f"{tree}/{item.name}"))
            quoted = any(re.search(r"[^ -~]|[:\\]", name) for name in files)
            entries.update({quote(os.fsencode(name)) if quoted else name: path for name, path in files.items()})
            trees[step.files] = {"tree": tree, "quoted": quoted}
    manifest = {
        "version": launcher.VERSION,
        "wheels_for": wheels.compiled_for if wheels else "",
        "steps": [_described(step, archives(plan)) | trees[step.files] for step in plan.steps],
    }
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr(_entry("manifest.json"), json.dumps(manifest, indent=1, sort_keys=True))
        for name, path in sorted(entries.items()):
            if path.is_dir():
                archive.writestr(_entry(name + "/"), b"")
                continue
            with path.open("rb") as source, archive.open(_entry(name, path.stat().st_size), "w") as copy:
                shutil.copyfileobj(source, copy, 1 << 20)


def _commands(step: Step) -> Iterator[tuple[str, Command]]:
    return ((role, program) for role in ROLES if isinstance(program := getattr(step, role), Command))


def _described(step: Step, numbered: list[Path]) -> dict[str, Any]:
    commands = {role: {"argv": command.argv, "runtime": command.runtime} for role, command in _commands(step)}
    unpacked = {item.name: numbered.index(item.source) for item in step.archives}
    return {**commands, "env": dict(step.env), "archives": unpacked}


def _tree(path: Path, name: str, above: tuple[Path, ...] = ()) -> Iterator[tuple[str, Path]]:
    """Yield a file, or a folder and all in it. Links are followed, except those that dangle or lead in a circle."""
    if path.is_file():
        yield name, path
    elif path.is_dir() and path.name != "__pycache__" and (real := path.resolve()) not in above:
        yield name, path
        for child in path.iterdir():
            yield from _tree(child, f"{name}/{child.name}", (*above, real))


def _entry(name: str, size: int = 0) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980
    entry.external_attr = ((stat.S_IFDIR if name.endswith("/") else stat.S_IFREG) | 0o755) << 16
    entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, size
    return entry
