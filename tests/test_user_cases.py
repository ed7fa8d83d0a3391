"""Small inputs on which other tools fail their users."""

import pytest
from job_support import PAIRS, TOTAL, WORDS, job, said
from support import lines, script, streamkit

COUNTS = [b"a\t2", b"b\t1"]
PLAIN_MAP = "import sys\nfor word in sys.stdin.read().split():\n    print(word, 1, sep='\\t')\n"


@pytest.mark.parametrize("command", ["run-local", "check"])
@pytest.mark.parametrize("first_line", ["#!/usr/bin/python1.9", "#!/usr/bin/env python1.9"])
def test_a_missing_interpreter_is_named_with_the_way_to_change_it(tmp_path, command, first_line):
    job(tmp_path, step={"mapper": "./old.py --fast"}, files={"old.py": f"{first_line}\n{PLAIN_MAP}"})
    text = said(streamkit(command, tmp_path, ok=False))
    assert "old.py:1: the interpreter" in text
    assert "python1.9 is not installed" in text
    assert "#!/usr/bin/env python3" in text


def test_a_streamkit_script_with_crlf_line_ends_runs(tmp_path):
    job(tmp_path, files={"map.py": script(WORDS).replace("\n", "\r\n").encode()})
    streamkit("check", tmp_path)
    streamkit("run-local", tmp_path)
    assert lines(tmp_path / "out") == COUNTS


@pytest.mark.parametrize("command", ["run-local", "check"])
@pytest.mark.parametrize("mapper", ["./map.sh", "sh map.sh", "cat | ./map.sh", {"command": "map.sh", "prefix": "@"}])
def test_a_command_with_crlf_line_ends_has_them_named(tmp_path, command, mapper):
    job(tmp_path, step={"mapper": mapper}, files={"map.sh": b"#!/bin/sh\r\ncat\r\n"})
    assert "map.sh:1: the script has Windows (CRLF) line ends" in said(streamkit(command, tmp_path, ok=False))


def test_a_helper_beside_the_mapper_is_shipped(tmp_path):
    job(tmp_path, "import helper\ntask.run_mapper(helper.words)", files={"helper.py": HELPER})
    streamkit("check", tmp_path)
    streamkit("run-local", tmp_path)
    assert lines(tmp_path / "out") == COUNTS


HELPER = "def words(line):\n    return [(word, 1) for word in line.split()]\n"


@pytest.mark.parametrize("command", ["run-local", "check"])
def test_a_helper_that_only_this_machine_would_find_is_named(tmp_path, command):
    mapper = "from lib.helper import words\ntask.run_mapper(words)"
    job(tmp_path, mapper, files={"lib/helper.py": HELPER})
    text = said(streamkit(command, tmp_path, env={"PYTHONPATH": str(tmp_path)}, ok=False))
    assert "map.py:3: it imports lib/helper.py" in text
    assert "add lib/helper.py under files:" in text
    job(tmp_path, mapper, step={"files": "lib/helper.py"})
    streamkit(command, tmp_path)


def test_listing_the_values_depends_on_their_order_until_a_sort_is_declared(tmp_path):
    data, listed = "u,5\nu,9\nu,1\nu,7\n", "u\t[1, 5, 7, 9]\n"
    job(tmp_path, PAIRS, "task.run_reducer(lambda key, values: [(key, list(values))])", data, listed)
    assert "the result depends on value order" in said(streamkit("test", tmp_path, ok=False))
    mapper = "task.run_mapper(lambda line: [((line[0], int(line[2:])), None)])"
    reducer = "task.run_reducer(lambda key, values: [(key, [number for number, _ in values])])"
    job(tmp_path, mapper, reducer, data, listed, step={"sort": {"then": "ascending"}})
    streamkit("test", tmp_path)


MEAN = "def mean(values):\n    values = list(values)\n    return sum(values) / len(values)\n"
NUMBERS = {"data": "1\n2\n3\n4\n100\n", "expected": "all\t22.0\n"}
MEAN_REDUCER = MEAN + "task.run_reducer(lambda key, values: [(key, mean(values))])"
EACH_NUMBER = "task.run_mapper(lambda line: [('all', int(line))]"


@pytest.mark.parametrize(
    "spec",
    [
        pytest.param(
            {
                "data": "A B a b\n",
                "expected": "a\t2\nb\t2\n",
                "step": {"combiner": "lower.py"},
                "files": {"lower.py": script(TOTAL.replace("(key,", "(key.lower(),"))},
            },
            id="lower-cases-keys",
        ),
        pytest.param(
            {"mapper": EACH_NUMBER + ")", "reducer": MEAN_REDUCER, "step": {"combiner": "reduce.py"}, **NUMBERS},
            id="mean-as-a-program",
        ),
        pytest.param(
            {"mapper": f"{MEAN}{EACH_NUMBER}, combiner=mean)", "reducer": MEAN_REDUCER, **NUMBERS},
            id="mean-in-the-mapper",
        ),
    ],
)
def test_a_wrong_combiner_is_named_and_nothing_else_is(tmp_path, spec):
    text = said(streamkit("test", cwd=job(tmp_path, **spec), ok=False))
    assert "the result depends on the combiner" in text
    assert not any(word in text for word in ("split", "order", "reducer"))


def test_a_bad_record_is_shown_with_its_line_and_the_traceback(tmp_path):
    mapper = "def pairs(line):\n    key, value = line.split(',')\n    yield key, int(value)\ntask.run_mapper(pairs)"
    text = said(streamkit("run-local", job(tmp_path, mapper, data="u,1\nu,2\noops\nu,3\n"), ok=False))
    for part in ("in.txt:3", "record: 'oops'", 'File "map.py", line 4, in pairs', "ValueError: not enough values"):
        assert part in text
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("mapper", ["map.py", "sleep 600"])
def test_a_mapper_that_hangs_is_killed_and_named(tmp_path, mapper):
    hang = "import time\ntask.run_mapper(lambda line: time.sleep(600))"
    job(tmp_path, hang, step={"mapper": mapper}, settings={"mapreduce.task.timeout": 500})
    assert "task 1/map/0: the mapper was killed after 0.5 s" in said(streamkit("run-local", tmp_path, ok=False))


def test_a_slow_mapper_that_still_reads_records_is_not_killed(tmp_path):
    slow = "import time\ndef slow(line):\n    time.sleep(0.05)\n    yield 'a', 1\ntask.run_mapper(slow, combiner=sum)"
    streamkit("run-local", job(tmp_path, slow, data="x\n" * 70, settings={"mapreduce.task.timeout": 2500}))
    assert lines(tmp_path / "out") == [b"a\t70"]


def test_a_hot_key_streams_in_bounded_memory_and_is_named(tmp_path):
    mapper = "task.run_mapper(lambda line: [(line, 'x' * 10_000)])"
    reducer = """
        import tracemalloc
        tracemalloc.start()
        task.run_reducer(lambda key, values: [(key, (sum(1 for _ in values), tracemalloc.get_traced_memory()[1]))])
    """
    data = "".join(f"key{number}\n" + "popular\n" * 99 for number in range(100))
    done = streamkit("run-local", job(tmp_path, mapper, reducer, data, step={"reducers": 2}))
    assert "hot key 'popular': 9,900 of 10,000 records (99%)" in done.stderr
    assert "lopsided partitions" in done.stderr
    count, peak = next(line.split()[1:] for line in lines(tmp_path / "out") if line.startswith(b"popular"))
    assert int(count) == 9900
    assert int(peak) < 10_000_000  # of the key's 99 MB
