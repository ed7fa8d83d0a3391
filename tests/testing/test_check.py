import pytest
from cluster_support import hdfs_folder
from job_support import WORDS, job, said
from support import streamkit

from streamkit.plan.jobfile import JobFile
from streamkit.plan.preflight import check_before_run
from streamkit.testing.check import problems
from streamkit.testing.needs import Doubt

SIDE = {"files": {"words.txt": "a", "ref/list.txt": "a"}}


def before(code, **spec):
    return {"mapper": f"{code}\n{WORDS}", **spec}


def found(folder, spec, version=(3, 9), on_nodes=()):
    return problems(JobFile(job(folder, **spec)).plan(), version, on_nodes, False)


@pytest.mark.parametrize(
    "spec, message",
    [
        (before("import numpy"), "map.py:3: it imports numpy"),
        (before("def later():\n    from yaml import load"), "add PyYAML under requirements:"),
        (before("import helper", files={"helper.py": "x = 1\nimport nowhere"}), "helper.py:2: it imports nowhere"),
        (before("from lib import util", files={"lib/util.py": ""}), "add lib/util.py under files:"),
        (before("import sys\nsys.path.append('lib')\nimport util", files={"lib/util.py": ""}), "add lib/util.py"),
        (before("open('words.txt')", **SIDE), "map.py:3: it names words.txt"),
        (before("NAME = 'ref/list.txt'", **SIDE), "add ref/list.txt under files:"),
        (before("import os\nos.path.join(os.path.dirname(__file__), 'ref', 'list.txt')", **SIDE), "ref/list.txt"),
        (before("open('in.txt')"), "add in.txt under files:"),
        (before("match 1:\n    case 1: pass"), "map.py:3: Python 3.9 cannot read this"),
        (before("def broken(:"), "map.py:3: Python 3.9 cannot read this"),
        (before("import tomllib"), "Python 3.9 has no tomllib"),
        (before("import itertools\nitertools.pairwise"), "map.py:4: Python 3.9 has no itertools.pairwise"),
        (before("def f(x: int | None): pass"), "from __future__ import annotations"),
        ({"mapper": "print(1)"}, "never calls task.run_mapper"),
        ({"step": {"mapper": "no-such-program -x"}}, "there is no program 'no-such-program'"),
        ({"step": {"mapper": "cat | LC_ALL=C no-such-program '|'"}}, "there is no program 'no-such-program'"),
        ({"step": {"mapper": "python3 absent.py"}}, "names absent.py, which does not exist"),
        ({"step": {"mapper": "./m"}, "files": {"m": b"\xef\xbb\xbf#!/bin/sh\ncat"}}, "byte order mark"),
        ({"input": "absent"}, "absent does not exist"),
        ({"files": {"out/part-00000": ""}}, "out already exists"),
    ],
)
def test_what_would_fail_on_a_node_is_an_error(tmp_path, spec, message):
    (problem,) = found(tmp_path, spec)
    assert message in str(problem)
    assert not isinstance(problem, Doubt)


@pytest.mark.parametrize(
    "spec",
    [
        before("import os.path, json\nfrom collections import abc"),
        before("try:\n    import ujson\nexcept ImportError:\n    import json"),
        before("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import numpy"),
        before("import yaml", requirements="pyyaml>=6"),
        before("import pluggy", requirements="needs.txt", files={"needs.txt": b"\xef\xbb\xbfpytest  # brings it\r\n"}),
        before("from pkg import a", files={"pkg/__init__.py": "", "pkg/a.py": "from . import b", "pkg/b.py": ""}),
        before("", files={"test_map.py": "import pytest", "notes.py": "print 'old'"}),
        before("import json", files={"json/sample.json": "{}"}),
        before("open('words.txt')", step={"files": "words.txt"}, **SIDE),
        before("task.input_name() == 'words.txt' or task.input_file().endswith('words.txt')", **SIDE),
        before("SOURCE = 'in.txt'"),
        before("open('scratch', 'w')\nopen('scratch')"),
        before("def f():\n    x: int | None = 1"),
        {"step": {"mapper": "grep -v a\\|b | cut -d'|' -f1"}},
        {"step": {"mapper": "type absent || cat"}},
        {"step": {"mapper": "awk '{print $1 \"|\" $2}' | sort 2> /dev/null"}},
    ],
)
def test_a_right_job_has_no_problem(tmp_path, spec):
    assert found(tmp_path, spec) == []
    check_before_run(JobFile(tmp_path).plan())


@pytest.mark.parametrize(
    "spec",
    [
        before("open('/srv/words.txt')"),
        before("import nowhere", requirements="some-distribution-that-is-not-installed"),
        {"files": {"map.py": f"#!/usr/bin/python1.9\nfrom streamkit import task\n{WORDS}"}},
    ],
)
def test_what_only_a_node_could_say_is_a_warning(tmp_path, spec):
    assert [type(problem) for problem in found(tmp_path, spec)] == [Doubt]


def test_the_command_lists_every_problem_runs_nothing_and_believes_what_it_is_told_of_the_nodes(tmp_path):
    code = f"import numpy, tomllib\nopen({str(tmp_path / 'ran')!r}, 'w')"
    job(tmp_path, **before(code, step={"reducer": "only-on-nodes"}))
    assert "3 problems" in said(streamkit("check", tmp_path, ok=False))
    streamkit("check", tmp_path, "--python-version", "3.11", "--on-nodes", "numpy,only-on-nodes")
    assert not (tmp_path / "ran").exists()


def test_a_cluster_run_is_not_refused_for_what_this_machine_lacks(tmp_path):
    job(tmp_path, step={"mapper": "./m", "reducer": "only-on-nodes"}, files={"m": "#!/opt/only/on/nodes\n"})
    check_before_run(JobFile(tmp_path).plan(), here=False)
    assert len(found(tmp_path, {"step": {"mapper": "./m", "reducer": "only-on-nodes"}})) == 2


def test_uris_that_cannot_be_looked_at_are_a_warning(tmp_path):
    done = streamkit("check", job(tmp_path, input="hdfs:///logs"), "--hadoop", tmp_path / "absent")
    assert "warning: hdfs:///logs could not be checked" in said(done)


@pytest.mark.cluster
def test_missing_input_and_existing_output_are_found_on_hdfs(tmp_path):
    with hdfs_folder() as path:
        job(tmp_path, input=[f"hdfs://{path}", f"hdfs://{path}/absent*"], output=f"hdfs://{path}")
        text = said(streamkit("check", tmp_path, ok=False))
    assert f"the input hdfs://{path}/absent* does not exist" in text
    assert f"the output hdfs://{path} already exists" in text
    assert "2 problems" in text
