"""Word count, written in each of the ways that users write it."""

from scripts.bench import inputs, peers
from scripts.bench.harness import PROGRAMS, ROOT, Bench

MAP, REDUCE = peers.python("plain_map.py"), peers.python("plain_reduce.py")


def main(bench: Bench) -> None:
    text = bench.data("zipf.txt", 50, inputs.zipf_text)
    bench.compare(
        "Word count, 50 MB, streamkit scripts",
        peers.run_local(ROOT / "jobs/wordcount/job.yaml", text),
        peers.pipeline(text, MAP, REDUCE, target=5),
        peers.mrjob("mr_count.py", text),
        peers.hadoop(text, "-mapper", MAP, "-reducer", REDUCE, "-numReduceTasks", "2"),
        peers.madoop(text, PROGRAMS / "plain_map.py", PROGRAMS / "plain_reduce.py"),
    )
    bench.compare(
        "Word count, 50 MB, plain scripts",
        peers.run_local(peers.job_file(mapper=MAP, reducer=REDUCE, reducers=2), text),
        peers.pipeline(text, MAP, REDUCE, target=2),
    )
    if bench.wants(title := "Word count, 200 MB, a mapper that takes blocks"):
        text = bench.data("zipf.txt", 200, inputs.zipf_text)
        scripts = {"mapper": str(PROGRAMS / "block_map.py"), "reducer": str(ROOT / "jobs/wordcount/wc_reduce.py")}
        bench.compare(
            title,
            peers.run_local(peers.job_file(**scripts, reducers=2), text),
            peers.pipeline(text, peers.python("counter_map.py"), REDUCE, target=2),
        )
