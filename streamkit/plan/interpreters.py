"""Explains why a script cannot start, from its first line."""

import os
import shutil
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.task.lines import BOM


def first_line_problem(script: Path, search_path: str | None = None) -> StreamkitError | None:
    try:
        with script.open("rb") as stream:
            line = stream.readline(4096)
    except OSError:
        return None
    where = f"{script.name}:1"
    if line.startswith(BOM + b"#!"):
        fix = "save it as UTF-8 without a byte order mark"
        return StreamkitError("a byte order mark hides the #! line", where=where, fix=fix)
    words = os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []
    if not words:
        return None
    # `env -S` takes a CR for white space. Anywhere else it becomes part of a name.
    if line.endswith(b"\r\n") and "-S" not in words:
        fix = f"convert it to LF, as with `dos2unix {script.name}`"
        return StreamkitError("the script has Windows (CRLF) line ends", where=where, fix=fix)
    needed = words[:1]
    if os.path.basename(words[0]) == "env":
        needed += [word for word in words[1:] if not word.startswith("-") and "=" not in word][:1]
    for interpreter in needed:
        if not shutil.which(interpreter, path=search_path):
            return StreamkitError(
                f"the interpreter {interpreter} is not installed",
                where=where,
                fix=f"make the first line `#!/usr/bin/env python3`, or use the command `python3 {script.name}`",
            )
    return None
