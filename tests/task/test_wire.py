"""Under bare Hadoop, both tasks work out by themselves whether the lines between them are typed."""

import shlex
from functools import partial

import pytest
from support import jar, parts, script, streamkit, write

LIB = "org.apache.hadoop.mapred.lib."
FILES = {
    "in": "10\n9\n10\n",
    "m.py": script("print('noise'); task.run_mapper(lambda n: [(int(n), 1)], combiner=sum)"),
    "agg.py": script("task.run_mapper(lambda n: [('LongValueSum:' + n, 1)])"),
    "r.py": script("print('noise'); task.run_reducer(lambda key, values: [(repr(key), sum(map(int, values)))])"),
    "c.py": script("task.run_reducer(lambda key, values: [(key, sum(values))])"),
}
TYPED, PLAIN = b"9\t1\n10\t2\n", b"'10'\t2\n'9'\t1\n"
NUMERIC = f"-Dmapreduce.job.output.key.comparator.class={LIB}KeyFieldBasedComparator "
NUMERIC += "-Dmapreduce.partition.keycomparator.options=-k1,1n"
CASES = {
    "two scripts": ("-mapper m.py -reducer r.py", TYPED),
    "through python": ("-mapper 'python3 -m streamkit.task m.py' -reducer 'python3 r.py'", TYPED),
    "no reducer": ("-mapper m.py", b"10\t1\n10\t1\n9\t1\n"),
    "zero reducers": ("-mapper m.py -reducer r.py -numReduceTasks 0", b"10\t1\n9\t1\n10\t1\n"),
    "aggregate": ("-mapper agg.py -reducer aggregate", b"10\t2\n9\t1\n"),
    "foreign reducer": ("-mapper m.py -reducer cat", b"10\t2\n9\t1\n"),
    "foreign mapper": ("-mapper 'sed s/$/\t1/' -reducer r.py", PLAIN),
    "foreign combiner": ("-mapper m.py -combiner cat -reducer r.py", PLAIN),
    "key fields": (f"{NUMERIC} -mapper m.py -reducer r.py", b"'9'\t1\n'10'\t2\n"),
    "script as combiner": ("-mapper m.py -combiner 'python3 -m streamkit.task --combine c.py' -reducer r.py", TYPED),
}
RUNNERS = [pytest.param(partial(streamkit, "streaming"), id="ours"), pytest.param(jar, marks=pytest.mark.hadoop)]


def submit(runner, folder, options, **more):
    write(folder, FILES)
    files = ["-files", "m.py,agg.py,r.py,c.py"]
    return runner(*files, *shlex.split(options), "-input", "in", "-output", "out", cwd=folder, **more)


@pytest.mark.parametrize("runner", RUNNERS)
@pytest.mark.parametrize("case", CASES)
def test_the_prefix_never_reaches_the_output_or_changes_the_sort(runner, case, tmp_path):
    submit(runner, tmp_path, CASES[case][0])
    assert parts(tmp_path / "out") == {"part-00000": CASES[case][1]}


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_script_that_cannot_know_that_it_is_the_combiner_is_refused(runner, tmp_path):
    assert "--combine c.py" in submit(runner, tmp_path, "-mapper m.py -combiner c.py -reducer c.py", ok=False).stderr
