"""Made-up jobs give the same part files and counters under Apache's jar and under `streamkit streaming`.

`make differential SEEDS=0:500` runs more of them.
"""

import os
import random
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest
from conformance.cases import RECORD_COUNTS, as_bytes, outcome
from support import ROOT, STREAMING_JAR, streamkit, write

from differential.generate import Job

pytestmark = pytest.mark.hadoop
SEEDS = range(*map(int, os.environ.get("SEEDS", "0:24").split(":")))


@pytest.fixture(scope="module")
def hadoop(tmp_path_factory):
    """Run a job in a JVM that stays up, which is several times quicker than starting one for each."""
    classes = f"{ROOT}/.hadoop/etc:{ROOT}/.hadoop/lib/*:{STREAMING_JAR}"
    argv = ["java", *os.environ["HADOOP_OPTS"].split(), "-cp", classes, Path(__file__).with_name("Jobs.java")]
    home = tmp_path_factory.mktemp("hadoop")
    quick = ["-Dmapreduce.client.completion.pollinterval=10", "-Dmapreduce.client.progressmonitor.pollinterval=10"]
    quick += ["-Dmapreduce.task.io.sort.mb=10", f"-Dhadoop.tmp.dir={home}"]
    quick += ["-Dfs.file.impl.disable.cache=true"]  # or the first job's block size would stay
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(argv, cwd=home, text=True, errors="replace", **pipes) as jvm:

        def run(words):
            print(*map(quote, quick + words), file=jvm.stdin, flush=True)
            log = []
            while not (line := jvm.stderr.readline()).startswith("END OF JOB"):
                assert line, "".join(log)
                log.append(line)
            return int(line.split()[-1]), "".join(log)

        yield run
        jvm.kill()


def described(job, status, stderr, output):
    combined = "-combiner" in job.options or job.options.get("-reducer") == "aggregate"
    counters = [name for name in [*RECORD_COUNTS, "Map output bytes"] if not combined or name != "Reduce input records"]
    found = outcome(status, stderr, output, job.by_key, counters)
    if job.unordered and not status:
        parts = [as_bytes(data) for data in found["parts"].values()]
        found["parts"] = len(parts), sorted(sorted(data.split(b"\n")) for data in parts)
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_a_made_up_job_gives_the_same_result(seed, hadoop, tmp_path):
    compare(Job(seed), hadoop, tmp_path)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_a_bzip2_file_is_split_as_hadoop_splits_it(seed, hadoop, tmp_path):
    compare(Job(seed, Job.bzip2_splits), hadoop, tmp_path)


LARGE = {
    "one width": lambda rng, n: f"{rng.randrange(16**12):012x}\t{'v' * 40}",
    "many widths": lambda rng, n: f"{rng.randrange(16**12):x}\t{'é' * (n % 50)}",
    "stems": lambda rng, n: f"https://example.org/{'archive/2026/' * (n % 5)}{rng.randrange(10**4):05}.html\tseen",
    "copies": lambda rng, n: f"{int(10 ** (10 * rng.random() ** 3))}\t1",
}


@pytest.mark.parametrize("shape", LARGE)
def test_output_that_is_large_enough_for_the_quick_sorts_gives_the_same_bytes(shape, hadoop, tmp_path):
    rng = random.Random(1)
    write(tmp_path, {"in": "".join(LARGE[shape](rng, n) + "\n" for n in range(200_000))})
    words = ["-input", f"{tmp_path}/in", "-mapper", "cat", "-reducer", "cat", "-numReduceTasks", "3", "-output"]
    status, log = hadoop([*words, f"{tmp_path}/theirs"])
    ours = streamkit("streaming", *words, f"{tmp_path}/ours")
    assert outcome(0, ours.stderr, tmp_path / "ours", False, RECORD_COUNTS) == outcome(
        status, log, tmp_path / "theirs", False, RECORD_COUNTS
    )


def compare(job, hadoop, tmp_path):
    write(tmp_path, job.files)
    status, log = hadoop(job.argv(tmp_path, "theirs"))
    ours = streamkit("streaming", *job.argv(tmp_path, "ours"), ok=None)
    print(job.settings, job.options, ours.stderr, *(line for line in log.splitlines() if "Exception" in line), sep="\n")
    theirs = described(job, status, log, tmp_path / "theirs")
    assert described(job, ours.returncode, ours.stderr, tmp_path / "ours") == theirs
