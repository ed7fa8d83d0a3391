"""A job with one line of input, from start to finish."""

from scripts.bench import peers
from scripts.bench.harness import PROGRAMS, ROOT, Bench
from scripts.bench.wordcount import MAP, REDUCE


def main(bench: Bench) -> None:
    line = bench.data("line.txt", 0, lambda path, _: path.write_text("to be or not to be\n"))
    bench.compare(
        "A one-line job",
        peers.run_local(ROOT / "jobs/wordcount/job.yaml", line),
        peers.hadoop(line, "-mapper", MAP, "-reducer", REDUCE, "-numReduceTasks", "2", target=8),
        peers.mrjob("mr_count.py", line, "inline"),
        peers.madoop(line, PROGRAMS / "plain_map.py", PROGRAMS / "plain_reduce.py"),
    )
