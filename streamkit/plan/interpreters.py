"""Explains why a script cannot start, from its first line."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.task.lines import BOM


def _first_line(script: Path) -> bytes:
    try:
        with script.open("rb") as stream:
            return stream.readline(4096)
    except OSError:
        return b""


def crlf_problem(script: Path) -> StreamkitError | None:
    if not _first_line(script).endswith(b"\r\n"):
        return None
    fix = f"convert it to LF, as with `dos2unix {script.name}`"
    return StreamkitError("the script has Windows (CRLF) line ends", where=f"{script.name}:1", fix=fix)


def first_line_problem(
    script: Path, search_path: str | None = None, interpreters: bool = True
) -> StreamkitError | None:
    """With `interpreters`, the one that the line names must be installed on this machine."""
    line, where = _first_line(script), f"{script.name}:1"
    if line.startswith(BOM + b"#!"):
        fix = "save it as UTF-8 without a byte order mark"
        return StreamkitError("a byte order mark hides the #! line", where=where, fix=fix)
    words = os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []
    if not words:
        return None
    # `env -S` takes a CR for white space. Anywhere else it becomes part of a name.
    if "-S" not in words and (problem := crlf_problem(script)):
        return problem
    needed = words[:1]
    if os.path.basename(words[0]) == "env":
        needed += [word for word in words[1:] if not word.startswith("-") and "=" not in word][:1]
    for interpreter in needed if interpreters else ():
        if not shutil.which(interpreter, path=search_path):
            fix = "install it, or name an installed one in the first line"
            if "python" in interpreter or script.suffix == ".py":
                fix = f"make the first line `#!/usr/bin/env python3`, or use the command `python3 {script.name}`"
            return StreamkitError(f"the interpreter {interpreter} is not installed", where=where, fix=fix)
    return None
