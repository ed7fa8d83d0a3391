"""Copies a step's shipped files once, so that each task's folder can link to them."""

import os
import shutil
from pathlib import Path

from streamkit.plan.model import Step


def stage(step: Step, folder: Path, apart: bool) -> dict[str, Path]:
    """Return the target of each link that a task's folder holds."""
    links: dict[str, Path] = {}
    for number, (source, name, in_place) in enumerate((*step.files, *step.archives)):
        if in_place:
            links.setdefault(name, source)
            continue
        root = folder / str(number if apart else "all")
        target = root / name
        if os.path.lexists(target):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        if number >= len(step.files):
            from streamkit.plan.archives import unpack

            unpack(source, target)
        elif source.is_dir():
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(source, target, ignore=ignored, copy_function=_copy, ignore_dangling_symlinks=True)
        else:
            _copy(source, target)
        top = Path(name).parts[0]
        links.setdefault(top, root / top)
    return links


def _copy(source: str | Path, target: str | Path) -> None:
    shutil.copyfile(source, target)
    os.chmod(target, 0o555)  # as on a node
