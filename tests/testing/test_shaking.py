import re

import pytest
from job_support import PAIRS, TOTAL, WORDS, job
from support import script

from streamkit.testing.cases import cases

NUMBERED = "task.run_mapper(lambda lines: ((line, n) for n, line in enumerate(lines)), stream=True)"
RANKED = "task.run_reducer(lambda groups: ((key, n) for n, (key, _) in enumerate(groups)), stream=True)"
SKIPS_HEADER = "task.run_mapper(lambda lines: [(line, 1) for line in list(lines)[1:]], stream=True)"
LETTERS = "a\nb\nc\nd\n"
SECOND_STEP = [{"mapper": "map.py", "reducer": "reduce.py"}, {"name": "rank", "reducer": "rank.py"}]


def verdict(folder, **spec):
    return cases(job(folder, **spec) / "job.yaml")[0].run(update=True)


def reducing(expression):
    return f"task.run_reducer(lambda key, values: [(key, {expression})])"


@pytest.mark.parametrize(
    "spec, cause",
    [
        pytest.param({"mapper": NUMBERED, "data": "a\nb\n"}, "input splits", id="line-numbers"),
        pytest.param({"mapper": SKIPS_HEADER, "data": LETTERS}, "input splits", id="header-of-every-split"),
        pytest.param({"reducer": RANKED, "data": LETTERS}, "the number of reducers", id="rank"),
        pytest.param(
            {"mapper": PAIRS, "reducer": reducing("next(values)"), "data": "u,1\n" * 20 + "u,2\n"},
            "value order",
            id="first-value-that-seldom-differs",
        ),
        pytest.param(
            {"mapper": PAIRS, "reducer": reducing("1 / next(values)"), "data": "u,0\nu,1\n"},
            "value order",
            id="crashes-in-one-order",
        ),
        pytest.param(
            {"mapper": WORDS[:-1] + ", combiner=len)", "data": "a a a a\n"}, "the combiner", id="len-in-the-mapper"
        ),
        pytest.param({"reducer": reducing("list(set('abcdefgh'))")}, "Python's hash seed", id="set"),
        pytest.param(
            {"steps": SECOND_STEP, "files": {"rank.py": script(RANKED)}, "data": LETTERS},
            "the number of reducers, in step rank",
            id="second-step",
        ),
        pytest.param({"reducer": reducing("__import__('os').urandom(8).hex()")}, "chance", id="random"),
    ],
)
def test_only_the_cause_is_named(tmp_path, spec, cause):
    assert re.findall("the result depends on (.*)", verdict(tmp_path, **spec).message) == [cause]


@pytest.mark.parametrize(
    "spec",
    [
        pytest.param({"mapper": NUMBERED, "data": LETTERS, "step": {"whole_files": True}}, id="whole-files"),
        pytest.param({"reducer": RANKED, "data": LETTERS, "step": {"one_reducer": True}}, id="one-reducer"),
        pytest.param(
            {
                "mapper": "task.run_mapper(lambda line: [('x', float(line))], combiner=sum)",
                "data": "0.1\n0.2\n0.3\n-0.6\n1e-3\n",
            },
            id="float-sums",
        ),
        pytest.param(
            {"mapper": PAIRS, "reducer": reducing("dict.fromkeys(map(str, values), 1)"), "data": "u,1\nu,2\n"},
            id="members-of-a-json-object",
        ),
        pytest.param(
            {
                "mapper": "task.run_mapper(lambda lines: [('x', max(lines))], stream=True)",
                "reducer": reducing("max(values)"),
                "data": "a\nthe last line is by far the longest\n",
            },
            id="needs-a-line-in-each-split",
        ),
        pytest.param(
            {"step": {"mapper": "sed 's/^/LongValueSum:/; s/$/\t1/'", "reducer": "aggregate"}, "data": "a\nb\na\n"},
            id="aggregate",
        ),
        pytest.param({"mapper": "task.run_mapper(lambda line: [('lines', 1)])", "data": b"\na\nb"}, id="empty-line"),
        pytest.param({"data": ""}, id="no-input"),
        pytest.param({"steps": [{"mapper": "cat"}], "data": LETTERS, "compress": "gzip"}, id="map-only"),
    ],
)
def test_a_right_job_is_never_flagged(tmp_path, spec):
    assert verdict(tmp_path, **spec).message == ""


def test_the_smallest_difference_is_shown_and_is_the_same_each_time(tmp_path):
    data = "".join(f"long,{n}\n" for n in range(9)) + "short,1\nshort,2\nlone,1\n"
    messages = {verdict(tmp_path, mapper=PAIRS, reducer=reducing("list(values)"), data=data).message for _ in "12"}
    assert len(messages) == 1
    assert re.search(r"key 'short'\n.*: +\[1, 2\]\n.*: +\[2, 1\]\n", messages.pop())


def test_a_job_that_fails_in_every_way_is_reported_as_a_failure_only(tmp_path):
    found = verdict(tmp_path, reducer=TOTAL.replace("sum(values)", "1 / 0"))
    assert "ZeroDivisionError" in str(found.error)
    assert found.problems == []
