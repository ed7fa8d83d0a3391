"""Times contenders on one input, checks that their results agree, and prints the ratios."""

import bz2
import gzip
import hashlib
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / ".bench"
PROGRAMS = Path(__file__).with_name("programs")
OUT = HOME / "out"
SORT = "LC_ALL=C sort -S4G --parallel=2"
SHORT = 4.0  # seconds
CORES = os.cpu_count() or 1

ENV = {name: value for name, value in os.environ.items() if name not in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")}
ENV["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{ENV['PATH']}"


def q(*words: object) -> str:
    return shlex.join(map(str, words))


def lines_of(output: Path) -> Iterator[bytes]:
    for path in sorted(output.glob("part-*")) if output.is_dir() else [output]:
        with {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix, open)(path, "rb") as stream:
            yield from stream


def digest(output: Path, tidy: Callable[[bytes], bytes] = bytes.rstrip) -> int:
    """A checksum of the lines in any order, since the peers partition differently."""
    return sum(int.from_bytes(hashlib.md5(tidy(line)).digest()) for line in lines_of(output))


@dataclass(frozen=True)
class Contender:
    """A shell command that writes its result to OUT, as a file or as a folder of part files."""

    name: str
    command: str
    tidy: Callable[[bytes], bytes] = bytes.rstrip
    target: float = 0.0  # the ratio of its time over ours that we aim for
    around: Callable[[], AbstractContextManager[object]] = nullcontext  # untimed set-up and clean-up of each run


def timed(contender: Contender) -> float:
    shutil.rmtree(OUT) if OUT.is_dir() else OUT.unlink(missing_ok=True)
    command = ["bash", "-o", "pipefail", "-c", contender.command]
    with contender.around():
        start = time.perf_counter()
        done = subprocess.run(command, cwd=HOME, env=ENV, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{contender.command}\nfailed:\n{done.stderr.decode(errors='replace')[-2000:]}")
    return seconds


@dataclass(frozen=True)
class Bench:
    scale: float
    repeat: int
    only: str
    skip: set[str]

    def data(self, name: str, megabytes: float, write: Callable[[Path, int], None]) -> Path:
        """Return a generated input, which is kept for later runs."""
        size = int(megabytes * self.scale * 1e6)
        path = HOME / "data" / f"{size}-{name}"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write(partial := path.with_name("_" + path.name), size)
            partial.rename(path)
        return path

    def wants(self, title: str) -> bool:
        return self.only.lower() in title.lower()

    def _needs_more(self, times: list[float]) -> bool:
        return (
            not times
            or (len(times) < self.repeat and sum(times) + times[0] < 20)
            or (sum(times) < 2 and len(times) < 15)
        )

    def compare(self, title: str, ours: Contender, *peers: Contender) -> None:
        """The contenders take turns, so that a slow minute on the machine falls on all of them."""
        if not self.wants(title):
            return
        HOME.mkdir(exist_ok=True)
        chosen = [ours, *(peer for peer in peers if peer.name.split()[0].lower() not in self.skip)]
        times: dict[Contender, list[float]] = {contender: [] for contender in chosen}
        digests = set()
        while waiting := [contender for contender in chosen if self._needs_more(times[contender])]:
            for contender in waiting:
                # Memory that has just been freed is quicker to get on a virtual machine. Each inherits its own.
                seconds = timed(contender)
                times[contender].append(timed(contender) if seconds < SHORT else seconds)
                if len(times[contender]) == 1:
                    digests.add(digest(OUT, contender.tidy))
                    if len(digests) > 1 or not all(digests):
                        sys.exit(f"{title}: {contender.name} gives no result, or not that of {ours.name}")
        seconds = statistics.median(times.pop(ours))
        print(f"\n{title}\n  {ours.name:<22}{seconds:8.2f} s", flush=True)
        for peer, own in times.items():
            ratio = statistics.median(own) / seconds
            verdict = f"  target {peer.target:g}x: {'met' if ratio >= peer.target else 'MISSED'}" if peer.target else ""
            print(f"  {peer.name:<22}{ratio * seconds:8.2f} s {ratio:7.2f}x{verdict}", flush=True)
