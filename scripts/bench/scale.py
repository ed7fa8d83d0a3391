"""Time and peak memory at ten times the size."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scripts.bench import inputs, peers
from scripts.bench.harness import ENV, HOME, OUT, ROOT, Bench, q

WORDCOUNT = ROOT / "jobs/wordcount"


def measured(title: str, command: str) -> float:
    """Print the time, and the peak resident memory of the largest process."""
    shutil.rmtree(OUT) if OUT.is_dir() else OUT.unlink(missing_ok=True)
    # A process of its own, because a child's peak starts at its parent's size and covers all earlier children.
    meter = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=sys.stderr)"
    meter += "; print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        argv = [sys.executable, "-c", meter, "bash", "-o", "pipefail", "-c", command]
        peak = int(subprocess.run(argv, cwd=HOME, env=ENV, stdout=subprocess.PIPE, stderr=log, check=True).stdout)
        seconds = time.perf_counter() - start
    print(f"  {title:<46}{seconds:8.2f} s {peak / 1000:6.0f} MB", flush=True)
    return seconds


def checksum(path: Path) -> bytes:
    with path.open("rb") as stream:
        return subprocess.run(["cksum"], stdin=stream, capture_output=True, check=True).stdout


def copies(path: Path, size: int) -> None:
    """Ten copies of random keys, each with another last character."""
    inputs.random_keys(path, size // 10)
    lines = path.read_bytes()
    with path.open("wb") as stream:
        stream.writelines(lines.replace(b"\t", b"%d\t" % copy) for copy in range(10))


def main(bench: Bench) -> None:
    if bench.wants(title := "Sorting one partition with --memory 256M"):
        print(f"\n{title}")
        job, per_byte = peers.job_file(mapper="cat", reducer="cat"), []
        for megabytes in (300, 3000):
            data = bench.data("copies.txt", megabytes, copies)
            seconds = measured(f"streamkit, {megabytes} MB", peers.run_local(job, data, "--memory=256M").command)
            ours = checksum(OUT / "part-00000")
            peer = measured(f"sort -S256M, {megabytes} MB", f"LC_ALL=C sort -S256M --parallel=2 {q(data)} > {q(OUT)}")
            if checksum(OUT) != ours:
                sys.exit("streamkit and sort disagree")
            per_byte.append(seconds / megabytes)
        print(
            f"  time per byte grows {per_byte[1] / per_byte[0]:.2f}x (target 1.5x); {peer / seconds:.1f}x sort's speed"
        )

    if bench.wants(title := "Tasks in bounded memory"):
        print(f"\n{title}")
        values, keys = int(100e6 * bench.scale), int(20e6 * bench.scale)
        source = f"{{ yes $'@sk:key\\t1' || true; }} | head -{values}"
        reducer, mapper = q(WORDCOUNT / "wc_reduce.py"), q(WORDCOUNT / "wc_map.py")
        measured(f"a reducer, {values:,} values of one key", f"[ \"$({source} | {reducer})\" = $'key\\t{values}' ]")
        measured(f"a mapper, {keys:,} distinct keys", f"[ $(seq {keys} | {mapper} | wc -l) = {keys} ]")
        empty = bench.data("empty.txt", 0, lambda path, _: path.touch())
        job = peers.job_file(mapper=f"{{ yes $'key\\t1' || true; }} | head -{values}", reducer="wc -l")
        count = f"[ $(cut -f1 {q(OUT)}/part-00000) = {values} ]"
        measured("the shuffle of those values", f"{peers.run_local(job, empty, '--memory=256M').command} && {count}")
