"""Finds job files, and tells them from other programs' files that are also named job.yaml."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

JOB_FILE = "job.yaml"


def is_job_file(path: Path) -> bool:
    """Judged by its words, not by parsing, so that a job with a mistake in it is still found and reported."""
    if path.name != JOB_FILE or not path.is_file():
        return False
    with path.open("rb") as stream:
        text = stream.read(1 << 20).replace(b"\0", b"")  # YAML may be UTF-16
    return bool(re.search(rb"(?i)\b(mapper|reducers?|mrjob)\"? ?:", text))


def job_files(path: Path) -> Iterator[Path]:
    """A file stands for itself, and a folder for the job files in and below it."""
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path):
        foreign = "pyvenv.cfg" in names
        subfolders[:] = sorted(name for name in subfolders if not (foreign or name.startswith((".", "_"))))
        if JOB_FILE in names and (folder == str(path) or is_job_file(Path(folder, JOB_FILE))):
            yield Path(folder, JOB_FILE)
