"""Command lines for streamkit and for the other ways to run a streaming job on one machine."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from scripts.bench.harness import CORES, HOME, OUT, PROGRAMS, ROOT, SORT, Contender, q


def job_file(**step: Any) -> Path:
    text = yaml.safe_dump({"steps": [step]})
    path = HOME / "jobs" / hashlib.md5(text.encode()).hexdigest() / "job.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def run_local(job: Path, data: Path, *options: str) -> Contender:
    return Contender("streamkit", q("streamkit", "run-local", job, "--input", data, "--output", OUT, *options))


def streaming(data: Path, *options: str) -> Contender:
    return Contender("streamkit streaming", q("streamkit", "streaming", *options, "-input", data, "-output", OUT))


def hadoop(data: Path, *options: str, target: float = 0) -> Contender:
    """Local mode, allowed to use every core."""
    jar = (ROOT / ".hadoop/bin/hadoop", "jar", ROOT / ".hadoop/hadoop-streaming.jar")
    parallel = [f"-Dmapreduce.local.{side}.tasks.maximum={CORES}" for side in ("map", "reduce")]
    return Contender("Hadoop local", q(*jar, *parallel, *options, "-input", data, "-output", OUT), target=target)


def pipeline(data: Path, mapper: str, reducer: str, sort: str = SORT, target: float = 0) -> Contender:
    return Contender("pipeline", f"{mapper} < {q(data)} | {sort} | {reducer} > {q(OUT)}", target=target)


def madoop(data: Path, mapper: Path, reducer: Path) -> Contender:
    options = ("-input", data, "-output", OUT, "-mapper", mapper, "-reducer", reducer, "-numReduceTasks", CORES)
    return Contender("madoop", q("madoop", *options))


def unquoted(line: bytes) -> bytes:
    return line.rstrip().replace(b'"', b"")


def mrjob(script: str, data: Path, runner: str = "local", target: float = 0, options: Sequence[str] = ()) -> Contender:
    command = q(
        "python3", PROGRAMS / script, *options, "-r", runner, "--num-cores", CORES, "-q", "--output-dir", OUT, data
    )
    return Contender(f"mrjob {runner}", command, bytes.rstrip if options else unquoted, target)


def python(script: str) -> str:
    return q("python3", PROGRAMS / script)
