"""Installs a job's requirements in a folder, for a Python and CPU that need not be this machine's."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from streamkit.errors import StreamkitError

OLDEST_GLIBC = 17  # as on RHEL 7
USUAL_NODE = "3.9-x86_64"

# A node's answer to the question of what it is, in the form that `Node.parse` reads.
PROBE = (
    "import platform as p; print('-'.join(filter(None, "
    "['.'.join(p.python_version_tuple()[:2]), p.machine(), ''.join(p.libc_ver())])))"
)

# pip picks wheels for another Python, but judges markers such as `python_version < "3.10"` by its own.
_PIP = """
import json, runpy, sys
from pip._vendor.packaging import markers
node = {**markers.default_environment(), **json.loads(sys.argv.pop(1))}
markers.default_environment = lambda: dict(node)
runpy.run_module("pip", run_name="__main__")
"""


class Node(NamedTuple):
    python: str
    cpu: str
    glibc: int  # the minor version

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := re.fullmatch(r"(3\.[0-9]{1,2})-(\w+)(?:-glibc2\.([0-9]{1,2}))?", text.strip().lower())):
            fix = f"pass --wheels-for in the form {USUAL_NODE} or 3.11-aarch64-glibc2.28"
            raise StreamkitError(f"{text!r} does not name a Python and a CPU", fix=fix)
        cpu = {"amd64": "x86_64", "arm64": "aarch64"}.get(found[2], found[2])
        return cls(found[1], cpu, int(found[3] or OLDEST_GLIBC))

    def __str__(self) -> str:
        return f"{self.python}-{self.cpu}"


class Wheels(NamedTuple):
    folder: Path
    compiled_for: str  # empty if every package is pure Python


def install(requirements: Sequence[str], node: Node, folder: Path) -> Wheels:
    markers = {"python_version": node.python, "platform_machine": node.cpu, "platform_system": "Linux"}
    markers |= dict.fromkeys(("python_full_version", "implementation_version"), f"{node.python}.0")
    tags = [*(f"manylinux_2_{minor}" for minor in range(node.glibc, 4, -1)), "manylinux2014", "linux"]
    argv = [sys.executable, "-c", _PIP, json.dumps(markers | {"sys_platform": "linux"}), "install", "--quiet"]
    argv += ["--no-input", "--disable-pip-version-check", "--no-compile", "--only-binary=:all:", "--no-user"]
    argv += [f"--python-version={node.python}", *(f"--platform={tag}_{node.cpu}" for tag in tags)]
    done = subprocess.run([*argv, "--target", folder, *requirements], capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = "".join(f"\n  | {line[:300]}" for line in done.stderr.splitlines()[-8:] if line)
        raise StreamkitError(
            f"pip cannot get the job's requirements as wheels for {node}{said}",
            fix="check the names and versions; build a package that has no wheel with `pip wheel`, and list that file",
        )
    # These hold this machine's paths.
    shutil.rmtree(folder / "bin", ignore_errors=True)
    for name in ("direct_url.json", "RECORD"):
        for path in folder.glob(f"*.dist-info/{name}"):
            path.unlink()
    tags = [tag for path in folder.glob("*.dist-info/WHEEL") for tag in re.findall(r"Tag: (\S+)", path.read_text())]
    return Wheels(folder, "" if all(tag.endswith("-none-any") for tag in tags) else str(node))
