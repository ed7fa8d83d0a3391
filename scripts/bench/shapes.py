"""Inputs and jobs of the shapes that the headline rows do not have."""

import bz2
import gzip
import random
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from scripts.bench import inputs, peers
from scripts.bench.harness import OUT, PROGRAMS, SORT, Bench, Contender, q
from scripts.bench.inputs import by_batch, filler, token

COMPRESS = "mapreduce.output.fileoutputformat.compress"
AWK_WORDS, AWK_SUM = (q("awk", "-f", PROGRAMS / name) for name in ("words.awk", "sum.awk"))


def keyed(key: Callable[[random.Random], str], size: int = 88, end: str = "\n") -> inputs.Writer:
    return by_batch(lambda rng: lambda: [f"{key(rng)}\t{filler(rng, size)}{end}"])


@by_batch
def ascending(rng: random.Random) -> Callable[[], Iterable[str]]:
    numbers = iter(range(10**10))
    return lambda: [f"{next(numbers):010}\t{filler(rng, 88)}\n"]


def compressed(opener: Callable[..., object]) -> inputs.Writer:
    def write(path: Path, size: int) -> None:
        inputs.random_keys(path, size)
        data = path.read_bytes()
        with opener(path, "wb", 6) as stream:
            stream.write(data)

    return write


def small_files(path: Path, size: int) -> None:
    path.mkdir(exist_ok=True)
    for number in range(size // 2000):
        rng = random.Random(number)
        (path / f"{number:05}.txt").write_text("".join(f"{token(rng, 10)}\t{filler(rng, 88)}\n" for _ in range(20)))


SORTS = {
    "one hot key": (100, keyed(lambda rng: "hot" if rng.random() < 0.9 else token(rng, 10))),
    "all keys equal": (100, keyed(lambda rng: "key")),
    "sorted input": (100, ascending),
    "1 KB keys": (100, keyed(lambda rng: "k" * 990 + token(rng, 10))),
    "1 MB lines": (100, keyed(lambda rng: token(rng, 10), 1_000_000)),
    "CRLF": (100, keyed(lambda rng: token(rng, 10), end="\r\n")),
}


def commands(
    bench: Bench,
    title: str,
    data: Path,
    mapper: str = "cat",
    reducer: str = "cat",
    *,
    reducers: int = 2,
    combiner: str = "",
    settings: Mapping[str, str] = {},
    options: tuple[str, ...] = (),
    pipeline: str = "",
) -> None:
    """Compare one step of commands. `pipeline` replaces the usual one."""
    step = {"mapper": mapper, "reducer": reducer if reducers else "", "combiner": combiner}
    step = {role: command for role, command in step.items() if command}
    flags = [word for role, command in step.items() for word in (f"-{role}", command)]
    defines = [f"-D{name}={value}" for name, value in settings.items()]
    mrjob = peers.mrjob("mr_commands.py", data, options=[f"--{role}-command={text}" for role, text in step.items()])
    bench.compare(
        title,
        peers.run_local(peers.job_file(**step, reducers=reducers, settings=dict(settings)), data, *options),
        Contender("pipeline", pipeline) if pipeline else peers.pipeline(data, mapper, reducer),
        peers.hadoop(data, *defines, *flags, "-numReduceTasks", str(reducers)),
        *([] if reducer == "aggregate" or settings else [mrjob]),  # its local runner has neither
    )


def main(bench: Bench) -> None:
    for name, (size, write) in SORTS.items():
        if bench.wants(title := f"cat to cat, {size} MB, {name}"):
            commands(bench, title, bench.data(name.replace(" ", "-"), size, write))
    for tool, codec, opener, suffix in (("gzip", "Gzip", gzip.open, "gz"), ("bzip2", "BZip2", bz2.open, "bz2")):
        if bench.wants(title := f"cat to cat, 30 MB, {tool} in"):
            data = bench.data(f"random.{suffix}", 30, compressed(opener))
            commands(bench, title, data, pipeline=f"{tool} -dc {q(data)} | {SORT} > {q(OUT)}")
        data = bench.data("random.txt", 30, inputs.random_keys)
        settings = {COMPRESS: "true", f"{COMPRESS}.codec": f"org.apache.hadoop.io.compress.{codec}Codec"}
        pipeline = f"mkdir {q(OUT)}; {SORT} {q(data)} | {tool} > {q(OUT)}/part-00000.{suffix}"
        commands(bench, f"cat to cat, 30 MB, {tool} out", data, settings=settings, pipeline=pipeline)
    if bench.wants(title := "cat to cat, 5,000 files of 2 KB"):
        data = bench.data("small-files", 10, small_files)
        commands(bench, title, data, pipeline=f"cat {q(data)}/* | {SORT} > {q(OUT)}")

    data = bench.data("random.txt", 100, inputs.random_keys)
    commands(bench, "cat to cat, 100 MB, 200 reducers", data, reducers=200)
    spilling = f"{SORT.replace('4G', '32M')} {q(data)} > {q(OUT)}"
    commands(bench, "cat to cat, 100 MB, spilling", data, options=("--memory", "32M"), pipeline=spilling)
    text = bench.data("zipf.txt", 20, inputs.zipf_text)
    mapper = peers.python("plain_map.py")
    commands(bench, "Map only, 20 MB", text, mapper, reducers=0, pipeline=f"{mapper} < {q(text)} > {q(OUT)}")
    commands(bench, "Word count, 20 MB, awk with a combiner", text, AWK_WORDS, AWK_SUM, combiner=AWK_SUM)
    summing = f"{AWK_WORDS} {q(text)} | {SORT} | {AWK_SUM} > {q(OUT)}"
    typed_words = q("awk", "-v", "type=LongValueSum:", "-f", PROGRAMS / "words.awk")
    commands(bench, "Word count, 20 MB, aggregate", text, typed_words, "aggregate", pipeline=summing)

    for title, name, data in (
        ("Scripts, 50 MB, tuple keys and JSON values", "nested", bench.data("events.txt", 50, inputs.user_events)),
        ("Scripts, 300 MB, 3 million groups of one", "groups", bench.data("random.txt", 300, inputs.random_keys)),
    ):
        mapper, reducer = (peers.python(f"{name}_plain.py") + side for side in (" map", " reduce"))
        script = str(PROGRAMS / f"{name}.py")
        bench.compare(
            title,
            peers.run_local(peers.job_file(mapper=script, reducer=script, reducers=2), data),
            peers.pipeline(data, mapper, reducer),
            peers.hadoop(data, "-mapper", mapper, "-reducer", reducer, "-numReduceTasks", "2"),
            peers.mrjob("mr_commands.py", data, options=[f"--mapper-command={mapper}", f"--reducer-command={reducer}"]),
        )
