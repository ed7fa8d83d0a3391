"""Jobs whose programs are not streamkit scripts, in the emulator and under Apache's jar."""

import json
import shutil

import pytest
from support import HADOOP, JOBS, jar, lines, need, run, streamkit, write

RUNNERS = [
    pytest.param(["run-local"], id="local"),
    pytest.param(["run-hadoop", "--hadoop", HADOOP], id="hadoop", marks=pytest.mark.hadoop),
]

# One program for all three roles, since a count of counts is a count.
NOISY_COUNT = r"""
    #!/bin/sh
    printf loading...
    awk -F '\t' 'NF == 2 { n[$1] += $2; next } { for (i = split($0, words, " "); i; i--) n[words[i]]++ }
        END { for (word in n) print "@@" word "\t" n[word] | "sort" }'
    echo "goodbye	99"
"""


@pytest.fixture
def csharp(tmp_path):
    need(shutil.which("mcs") and shutil.which("mono"), "Mono (Debian's mono-mcs and mono-runtime)")
    folder = shutil.copytree(JOBS / "csharp", tmp_path / "csharp", ignore=shutil.ignore_patterns("out"))
    run("make", cwd=folder)
    return folder


@pytest.mark.parametrize("runner", RUNNERS)
def test_csharp_word_count_is_right_despite_its_chatty_dependency(runner, csharp):
    streamkit(*runner, csharp / "job.yaml")
    assert lines(csharp / "out") == (csharp / "expected/counts.tsv").read_bytes().splitlines()


def test_the_dependency_does_spoil_the_csharp_mappers_own_output(csharp):
    assert b"tokenizing...@@a\t1\n" in run("mono", "Map.exe", cwd=csharp, input=b"a b a\n").stdout


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_prefixed_program_works_as_mapper_combiner_and_reducer(runner, tmp_path):
    roles = {role: {"command": "count.sh", "prefix": "@@"} for role in ("mapper", "combiner", "reducer")}
    job = {"input": "in.txt", "output": "out", "steps": [roles]}
    write(tmp_path, {"job.yaml": json.dumps(job), "count.sh": NOISY_COUNT, "in.txt": "a b a\n"})
    done = streamkit(*runner, tmp_path)
    assert lines(tmp_path / "out") == [b"a\t2", b"b\t1"]
    assert "Stray lines dropped = 6" in done.stderr


@pytest.mark.hadoop
def test_wrap_works_on_a_bare_streaming_command_line(tmp_path):
    write(tmp_path, {"count.sh": NOISY_COUNT, "in.txt": "a b a\n"})
    wrapped = "python3 -m streamkit.task.wrap --prefix=@@ -- count.sh"
    argv = ["-files", "count.sh", "-mapper", wrapped, "-reducer", wrapped, "-input", "in.txt", "-output", "out"]
    assert "Stray lines dropped=4" in jar(*argv, cwd=tmp_path).stderr
    assert lines(tmp_path / "out") == [b"a\t2", b"b\t1"]


@pytest.mark.parametrize(
    "mapper, source, said",
    [
        ("{command: m.sh, prefix: x}", b"#!/bin/sh\nexit 3\n", "exited with status 3"),
        ("{command: m.sh, prefix: x}", b"#!/no/such/perl\n", "/no/such/perl is not installed"),
        ("{command: m.sh, prefix: x}", b"#!/usr/bin/env sh\r\n", "CRLF"),
        ('{command: m.sh, prefix: "x\\n"}', b"", "job.yaml:4: the prefix 'x\\n' is empty or holds a line break"),
        ("{command: m.sh, prefix: x, records: descriptor}", b"", "job.yaml:4: records on a descriptor"),
    ],
)
def test_a_mistake_in_a_wrapped_step_is_named(mapper, source, said, tmp_path):
    write(tmp_path, {"job.yaml": f"input: m.sh\noutput: out\nsteps:\n  - mapper: {mapper}\n", "m.sh": source})
    assert said in streamkit("run-local", tmp_path, ok=False).stderr
