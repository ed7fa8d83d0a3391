import sys
from decimal import Decimal

import pytest
from job_support import job, said
from support import JOBS, run

from streamkit import task


def words(line):
    task.count("lines")
    for word in line.split():
        yield word, 1


def test_a_mapper_runs_on_lines_with_its_combiner_and_counters(streamkit):
    assert streamkit.map(words, ["a b", "a"], combiner=sum) == [("a", 2), ("b", 1)]
    assert streamkit.counters == {"lines": 2}


def test_pairs_come_back_as_the_wire_delivers_them(streamkit):
    assert streamkit.map(lambda line: [((1.0, line), (1, {2: None}))], [b"\xff\t"]) == [
        ((1, "\udcff\t"), [1, {"2": None}])
    ]
    with pytest.raises(task.TaskError, match="Decimal"):
        streamkit.map(lambda line: [("ok", 1), ("k", Decimal(1))], ["x"])


def test_a_mapper_gets_pairs_parameters_and_a_file_name(streamkit):
    def tagged(key, value):
        yield (task.input_name(), task.param("n"), key), value

    assert streamkit.map(tagged, [(1, 2)], {"n": 3}, "in/a.txt", takes="pair") == [(("a.txt", "3", 1), 2)]


def test_a_reducer_gets_sorted_groups_and_gives_final_lines(streamkit):
    pairs = [(10, 1), (9, 2), (10, 3)]
    assert streamkit.reduce(lambda key, values: [(key, (sum(values), "x"))], pairs) == ["9\t2\tx", "10\t4\tx"]


def test_a_reducer_gets_a_secondary_sort(streamkit):
    pairs = [(("u", 2), "b"), (("u", 10), "a"), (("u", 1), "c")]
    found = streamkit.reduce(lambda key, values: [(key, list(values))], pairs, sort={"then": "descending"})
    assert found == ['u\t[[10, "a"], [2, "b"], [1, "c"]]']


def test_a_whole_job_runs_on_lines(streamkit):
    assert streamkit.run(JOBS / "top_n", ["a", "b", "a"], {"n": 1}) == ["1\ta\t2"]


def test_pytest_collects_and_shakes_the_cases_of_job_files_only(tmp_path):
    job(tmp_path / "good", files={"../deploy/job.yaml": "kind: Job\n"})
    job(tmp_path / "shaky", "task.run_mapper(lambda s: [(w, 1) for w in s.split()], combiner=len)", data="a a a b")
    text = said(run(sys.executable, "-m", "pytest", "-q", "--streamkit-update", cwd=tmp_path, ok=False))
    assert "FAILED shaky/job.yaml::expected.tsv" in text
    assert "the result depends on the combiner" in text
    assert "1 failed, 1 passed" in text


def test_loading_the_plugin_imports_nothing_heavy():
    code = (
        "import sys, streamkit.testing.plugin; print({'numpy', 'yaml', 'click', 'streamkit.plan'} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", code).stdout == b"set()\n"
