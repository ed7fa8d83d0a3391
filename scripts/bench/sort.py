"""Jobs that are all shuffle."""

from scripts.bench import inputs, peers
from scripts.bench.harness import PROGRAMS, SORT, Bench

LIB = "org.apache.hadoop.mapred.lib."
CATS = ("-mapper", "cat", "-reducer", "cat")
SECONDARY = (
    "-Dstream.num.map.output.key.fields=2",
    "-Dmapreduce.partition.keypartitioner.options=-k1,1",
    f"-Dmapreduce.job.output.key.comparator.class={LIB}KeyFieldBasedComparator",
    "-Dmapreduce.partition.keycomparator.options=-k1,1 -k2,2nr",
    *("-partitioner", LIB + "KeyFieldBasedPartitioner", "-numReduceTasks", "2", *CATS),
)


def main(bench: Bench) -> None:
    for name, shape, write, target in (
        ("random", "random keys", inputs.random_keys, 2.5),
        ("uneven", "random keys in lines of many widths", inputs.uneven_lines, 0),
        ("URL", "URL keys", inputs.url_keys, 2),
    ):
        if bench.wants(title := f"cat to cat, 300 MB, {shape}"):
            data = bench.data(f"{name}.txt", 300, write)
            bench.compare(
                title,
                peers.run_local(peers.job_file(mapper="cat", reducer="cat"), data),
                peers.pipeline(data, "cat", "cat", target=target),
                peers.hadoop(data, *CATS),
                peers.madoop(data, PROGRAMS / "cat.sh", PROGRAMS / "cat.sh"),
            )
    if bench.wants(title := "Secondary sort, 300 MB, -k1,1 -k2,2nr"):
        data = bench.data("events.txt", 300, inputs.user_events)
        bench.compare(
            title,
            peers.streaming(data, *SECONDARY),
            peers.pipeline(data, "cat", "cat", f"{SORT} -t $'\\t' -k1,1 -k2,2nr", target=2),
            peers.hadoop(data, *SECONDARY, target=5),
        )
