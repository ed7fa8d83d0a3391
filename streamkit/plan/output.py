"""A local output folder, which appears whole or not at all."""

import errno
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from streamkit.errors import StreamkitError
from streamkit.plan.inputs import BAD_PATH, is_remote

SUCCESS = "_SUCCESS"
SKIPPED = "_skipped"


def is_job_output(names: Iterable[str]) -> bool:
    """Whether a folder with these entries is empty or holds a finished job's output and nothing else."""
    names = set(names) - {".DS_Store"}
    ours = re.compile(rf"part-([mr]-)?\d+(\.\w+)?|{SUCCESS}|{SKIPPED}|\..*\.crc").fullmatch
    return not names or (SUCCESS in names and all(map(ours, names)))


def part_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("part-*"))


def write_skipped(folder: Path, rows: list[dict[str, Any]]) -> None:
    """Keep skipped records beside the part files, as JSON Lines."""
    if rows:
        import json

        (folder / SKIPPED).mkdir()
        with (folder / SKIPPED / "records.jsonl").open("w", encoding="utf-8") as store:
            store.writelines(json.dumps(row) + "\n" for row in rows)


class Output:
    """Checks the target before a run. The run then stages its result in a folder under `near`, and commits it."""

    def __init__(self, target: str, overwrite: bool, keep: Iterable[Path] = ()) -> None:
        if not target:
            raise StreamkitError("the job has no output", fix="add output: to the job file, or pass --output")
        if is_remote(target):
            raise StreamkitError(f"a local run cannot write to {target}", fix="pass --output, or use run-hadoop")
        self.path, self._overwrite, self._keep = Path(os.path.realpath(target)), overwrite, list(keep)
        self._check()
        # A rename cannot cross file systems, and a failed run should not leave new parent folders.
        self.near = next(parent for parent in self.path.parents if parent.exists())

    def _check(self) -> None:
        if not self.path.exists():
            return
        if not self._overwrite:
            raise self._refusal("already exists", "remove it, choose another, or pass --overwrite")
        if any(Path(os.path.realpath(path)).is_relative_to(self.path) for path in self._keep):
            raise self._refusal("holds one of the job's inputs", "choose another output")
        if not self.path.is_dir() or not is_job_output(os.listdir(self.path)):
            raise self._refusal("is not just a job's output, so it is not replaced", "choose another, or remove it")

    def _refusal(self, cause: str, fix: str) -> StreamkitError:
        return StreamkitError(f"the output {self.path} {cause}", fix=fix, status=BAD_PATH)

    def commit(self, staged: Path) -> None:
        self._check()  # again, since another run may have finished meanwhile
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # The old output waits outside the scratch folders, which a crash between the two renames would remove.
        old = self.path.with_name(f"_replaced-{os.urandom(6).hex()}")
        try:
            if self._overwrite and self.path.exists():
                self.path.rename(old)
            staged.rename(self.path)
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                raise
            raise self._refusal("was written by another run meanwhile", "choose another output") from None
        finally:
            if old.exists() and not self.path.exists():
                old.rename(self.path)
            shutil.rmtree(old, ignore_errors=True)
