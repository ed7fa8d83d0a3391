"""Fetches the whole input file of a `mapper_raw` task."""

from __future__ import annotations

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module

from ..context import input_file
from ..errors import TaskError

UNPACKERS = {".gz": "gzip", ".bz2": "bz2"}


def fetch_input() -> list[str]:
    """Return mapper_raw's path and URI. The path is an unpacked copy, which a job is free to change or remove."""
    uri = input_file().removeprefix("file://")
    if not uri:
        raise TaskError("mapper_raw needs a file, but the input format names none\n  fix: use the default format")
    while sys.stdin.buffer.read(1 << 20):  # Hadoop sends the file as lines too, and fails a task that leaves them
        pass
    folder = os.path.abspath(tempfile.mkdtemp(prefix="input-", dir="."))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = os.path.join(folder, "input" + "".join(os.path.basename(uri).partition(".")[1:]))
    if uri.startswith("/"):
        shutil.copyfile(uri, path)
    else:
        _download(uri, path)
    unpacked, suffix = os.path.splitext(path)
    if suffix not in UNPACKERS:
        return [path, uri]
    with import_module(UNPACKERS[suffix]).open(path) as source, open(unpacked, "wb") as target:
        shutil.copyfileobj(source, target)
    os.remove(path)
    return [unpacked, uri]


def _download(uri: str, path: str) -> None:
    homes = (os.environ.get(name) for name in ("HADOOP_COMMON_HOME", "HADOOP_HOME", "HADOOP_MAPRED_HOME"))
    folders = [*(os.path.join(home, "bin") for home in homes if home), *os.get_exec_path()]
    if not (hadoop := shutil.which("hadoop", path=os.pathsep.join(folders))):
        raise TaskError(f"mapper_raw needs the hadoop command to fetch {uri}\n  fix: set HADOOP_HOME under env:")
    literal = re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", uri)  # `hadoop fs` takes a glob
    with open(path, "wb") as copy:
        if status := subprocess.call([hadoop, "fs", "-cat", literal], stdout=copy):
            raise TaskError(f"`hadoop fs -cat {uri}` exited with status {status}")
