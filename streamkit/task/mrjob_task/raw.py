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
    """Run `hadoop fs -cat` on the task's own Java and CLASSPATH, since a container may have no `hadoop` command."""
    java = os.path.join(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
    settings = ["-conf", "job.xml"] if os.path.isfile("job.xml") else []
    literal = re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", uri)  # it takes a glob
    argv = [java, "-Xmx128m", "-XX:+UseSerialGC", "org.apache.hadoop.fs.FsShell", *settings, "-cat", literal]
    with open(path, "wb") as copy:
        if status := subprocess.call(argv, stdout=copy):
            raise TaskError(
                f"cannot fetch {uri} for mapper_raw: Hadoop's FsShell exited with status {status}\n"
                "  fix: set CLASSPATH under env: to what `hadoop classpath` prints on a node, if the log shows a gap"
            )
