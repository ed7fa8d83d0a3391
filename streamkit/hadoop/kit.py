"""The local folder in which a run's client commands start. It holds all that they send, under names that are safe.

Paths on the cluster are relative unless the user says otherwise. So they lead to the user's home on HDFS, and
into this folder in Hadoop's local mode.
"""

import os
import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote, unquote

from streamkit.errors import StreamkitError
from streamkit.hadoop import arguments, bundle
from streamkit.hadoop.wheels import Node, install
from streamkit.plan import inputs
from streamkit.plan.model import Plan

UPLOAD, BUNDLE = "upload", "bundle.zip"


def check_plain(path: str, what: str) -> str:
    if found := re.search(r"[*?\[\]{}\\]|\$\{", path):
        cause = f"{what} {path} holds {found[0]}, which Hadoop's commands take for a pattern"
        raise StreamkitError(cause, fix="choose another name", status=inputs.BAD_PATH)
    return path


def one_input(pattern: str) -> str:
    """Hide the commas of a path from -input, which cuts at them."""
    return r"{\,}".join(inputs.split_commas(pattern))


class Kit:
    def __init__(self, plan: Plan, folder: Path, scratch: str) -> None:
        if not plan.inputs:
            raise StreamkitError("the job has no input", fix="add input: to the job file, or pass --input")
        self.plan, self.folder = plan, folder
        self.name = f"_streamkit-{os.urandom(6).hex()}"
        self.work = f"{check_plain(scratch, 'the scratch folder').rstrip('/')}/{self.name}" if scratch else self.name
        local = [pattern for pattern in plan.inputs if not inputs.is_remote(pattern)]
        self.files = inputs.local_files(local, plan.steps[0].settings)
        self._globs = self._link_inputs() or (["input"] if local else [])
        (folder / UPLOAD / "probe").write_text("\n")  # input for a job of one task
        self._archives = [self._link_archive(index, source) for index, source in enumerate(bundle.archives(plan))]

    def _link_inputs(self) -> list[str]:
        """Lay the files out under their whole paths, which mappers may look at, and return globs that match them.

        Files at one depth share a glob. A list would not do: Hadoop puts it in a variable, of at most 128 KiB.
        """
        (self.folder / UPLOAD / "input").mkdir(parents=True)
        seen: Counter[Path] = Counter()
        groups: dict[tuple[int, int], int] = {}
        for path in self.files:
            seen[path] += 1
            group = groups.setdefault((len(path.parts) - 1, seen[path]), len(groups))
            link = self.folder / UPLOAD / f"input/{group}{_storable(path)}"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
        return [f"input/{group}{'/*' * depth}" for (depth, _), group in groups.items()]

    def _link_archive(self, index: int, source: Path) -> Path:
        # Hadoop goes by the suffix, and its local mode mixes up archives of one name.
        name = f"archive-{index}-" + re.sub(r"[^\w.-]", "_", source.name, flags=re.ASCII)
        (self.folder / name).symlink_to(source)
        return self.folder / name

    def original(self, uri: str) -> Path | None:
        """Return the local file that a task's input is the copy of."""
        found = re.search(rf"{self.name}/input/\d+(/.*)", uri, re.S)
        return Path(unquote(found[1], errors="surrogateescape")) if found else None

    def pack(self, plan: Plan, node: Node | None) -> None:
        wheels = install(plan.requirements, node, self.folder / "wheels") if node else None
        bundle.write(plan, self.folder / BUNDLE, wheels)

    def upload(self) -> list[str]:
        """Return the options of `hadoop fs` that make the work folder, which only its owner can read."""
        return ["-D", "fs.permissions.umask-mode=077", "-put", UPLOAD, self.work]

    def download(self, source: str, name: str) -> list[str]:
        """Return the options of `hadoop fs` that fetch a folder. Hadoop would ignore the user's umask."""
        umask = ~(self.folder / UPLOAD).stat().st_mode & 0o777
        return ["-D", f"fs.permissions.umask-mode={umask:03o}", "-get", source, name]

    def output_of(self, number: int) -> str:
        return f"{self.work}/output-of-step-{number}"

    def inputs_of(self, number: int) -> list[str]:
        if number > 1:
            return [self.output_of(number - 1)]
        return [*(f"{self.work}/{glob}" for glob in self._globs), *filter(inputs.is_remote, self.plan.inputs)]

    def options(self, plan: Plan, number: int, python: str, sources: list[str], output: str) -> list[str]:
        words = arguments.step_options(plan, number, python, self.folder / BUNDLE, self._archives)
        return [*words, *(word for source in sources for word in ("-input", one_input(source))), "-output", output]


def _storable(path: Path) -> str:
    """Quote what HDFS refuses in a name or Hadoop would expand, and only that."""
    return re.sub(
        r"[:\x00-\x1f\udc80-\udcff]|%(?=[0-9A-Fa-f]{2})|\$(?=\{)", lambda c: quote(os.fsencode(c[0])), str(path)
    )
