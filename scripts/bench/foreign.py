"""Code that was not written for streamkit: an MRJob, and programs behind `streamkit wrap`."""

from dataclasses import replace

from scripts.bench import inputs, peers
from scripts.bench.harness import PROGRAMS, Bench
from scripts.bench.wordcount import MAP, REDUCE


def main(bench: Bench) -> None:
    text = bench.data("zipf.txt", 50, inputs.zipf_text)
    bench.compare(
        "Word count, 50 MB, an unmodified MRJob",
        replace(peers.run_local(PROGRAMS / "mr_count.py", text), tidy=peers.unquoted),
        peers.mrjob("mr_count.py", text, target=4),
    )
    wrapped = {
        role: {"command": peers.python(script), "prefix": "@@"}
        for role, script in (("mapper", "prefixed_map.py"), ("reducer", "prefixed_reduce.py"))
    }
    bare = peers.run_local(peers.job_file(mapper=MAP, reducer=REDUCE, reducers=2), text)
    bench.compare(
        "Word count, 50 MB, plain scripts behind wrap",
        replace(peers.run_local(peers.job_file(**wrapped, reducers=2), text), name="streamkit, wrapped"),
        replace(bare, name="streamkit, bare", target=round(1 / 1.1, 2)),  # wrap may add a tenth
    )
