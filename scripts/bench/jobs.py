"""The example jobs as they are, beside plain scripts that do the same in a pipeline and in Hadoop's local mode."""

import json
import random
from collections.abc import Callable, Iterable
from pathlib import Path

from scripts.bench import peers
from scripts.bench.harness import OUT, ROOT, SORT, Bench, Contender, q
from scripts.bench.inputs import Writer, by_batch, filler, token, zipf_text

MEGABYTES = 40
LIB = "org.apache.hadoop.mapred.lib."
CUSTOMERS = 100_000

Batch = Callable[[], Iterable[str]]


def skewed(rng: random.Random, count: int) -> int:
    """A number below `count`, with odds that fall as one over it."""
    return int(count ** rng.random())


@by_batch
def searches(rng: random.Random) -> Batch:
    queries = [f"{token(rng, 6)} {token(rng, 9)}\n" for _ in range(200_000)]
    return lambda: (queries[skewed(rng, len(queries))] for _ in range(100))


@by_batch
def orders(rng: random.Random) -> Batch:
    return lambda: (f"{filler(rng, 12)}\tc{rng.randrange(CUSTOMERS)}\t{filler(rng, 30)}\n" for _ in range(100))


@by_batch
def access_log(rng: random.Random) -> Batch:
    def line() -> str:
        visitor, page = skewed(rng, 60_000), skewed(rng, 5000)
        when = f"{rng.randint(1, 3):02}/May/2026:{rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}"
        return f'10.0.{visitor >> 8}.{visitor & 255} - - [{when} +0000] "GET /pages/{page} HTTP/1.1" 200 {page}\n'

    return lambda: (line() for _ in range(100))


@by_batch
def events(rng: random.Random) -> Batch:
    def event() -> dict[str, object]:
        status, ms = rng.choice((200, 200, 404, 500)), rng.randrange(4000) / 4  # quarters add up exactly in any order
        return {"type": "request", "id": filler(rng, 16), "path": f"/{skewed(rng, 5000)}", "status": status, "ms": ms}

    return lambda: (json.dumps(event()) + "\n" for _ in range(100))


@by_batch
def ticket_rows(rng: random.Random) -> Batch:
    notes = ("Replaced the part", '"Checked, cleaned and refitted"', '"Called twice.\nNo answer."')
    return lambda: (
        f"{filler(rng, 12)},Team {rng.randrange(200)},{rng.randrange(480)},{rng.choice(notes)}\n" for _ in range(100)
    )


def tickets(path: Path, size: int) -> None:
    ticket_rows(path, size)
    path.write_bytes(b"ticket,team,minutes,note\n" + path.read_bytes())


def customers(path: Path, size: int) -> None:
    path.write_text("".join(f"c{number}\tCustomer {number}\tTown {number % 97}\n" for number in range(CUSTOMERS)))


def folder_of(write: Writer, count: int, **others: Writer) -> Writer:
    def write_folder(path: Path, size: int) -> None:
        path.mkdir(exist_ok=True)
        write(first := path / "file-0", size // count)
        for number in range(1, count):
            (path / f"file-{number}").write_bytes(first.read_bytes())
        for name, write_other in others.items():
            write_other(path / name, size)

    return write_folder


def sorted_by(fields: int) -> tuple[str, ...]:
    options = (f"-Dstream.num.map.output.key.fields={fields}", "-Dmapreduce.partition.keypartitioner.options=-k1,1")
    return (*options, "-partitioner", LIB + "KeyFieldBasedPartitioner", "-numReduceTasks", "2")


TWO = ("-numReduceTasks", "2")
# Each job's input, and what Hadoop needs to run the plain scripts.
JOBS: dict[str, tuple[Writer, tuple[str, ...]]] = {
    "top_n": (folder_of(searches, 1), ()),
    "inverted_index": (folder_of(zipf_text, 4), TWO),
    "join": (folder_of(orders, 1, customers=customers), sorted_by(2)),
    "sessions": (folder_of(access_log, 1), sorted_by(3)),
    "jsonl_events": (folder_of(events, 1), TWO),
    "csv_tickets": (folder_of(tickets, 2), (f"-Dmapreduce.input.fileinputformat.split.minsize={1 << 62}", *TWO)),
}


def main(bench: Bench) -> None:
    for name, (write, options) in JOBS.items():
        if bench.wants(title := f"jobs/{name}, {MEGABYTES} MB"):
            data = bench.data(name, MEGABYTES, write)
            mapper, reducer = (f"{peers.python('plain_jobs.py')} {name}_{side}" for side in ("map", "reduce"))
            each_file = f'for file in {q(data)}/*; do mapreduce_map_input_file=$file {mapper} < "$file"; done'
            bench.compare(
                title,
                peers.run_local(ROOT / "jobs" / name / "job.yaml", data),
                Contender("pipeline", f"{each_file} | {SORT} | {reducer} > {q(OUT)}"),
                peers.hadoop(data, *options, "-mapper", mapper, "-reducer", reducer),
            )
