"""`streamkit bundle`, and its launcher started as Hadoop starts it."""

import os
import shlex
import shutil
import zipfile

import pytest
from support import JOBS, python, run, streamkit, write

from streamkit.hadoop import attempts, bundle
from streamkit.hadoop.wheels import Wheels
from streamkit.plan.jobfile import JobFile

ATTEMPT = "attempt_1_0001_m_000000_0"


def test_the_bytes_depend_on_neither_the_place_nor_the_time(tmp_path, wheelhouse):
    made = []
    for place, mode in (("a", 0o600), ("b, c", 0o755)):
        job = shutil.copytree(JOBS / "wordcount", tmp_path / place)
        write(job, {"job.yaml": (job / "job.yaml").read_text() + "requirements: fast\n"})
        os.utime(job / "wc_map.py", (mode, mode))
        os.chmod(job / "wc_map.py", mode)
        words = shlex.split(streamkit("bundle", ".", cwd=job, env=wheelhouse).stdout.decode())
        (packed,) = job.glob("wordcount-*.zip")
        assert any(word.endswith(f"{packed.as_uri()}#streamkit-bundle") for word in words)
        made.append((packed.name, packed.read_bytes()))
    assert made[0] == made[1]
    archive = zipfile.ZipFile(packed)
    assert b"cp39-cp39-manylinux2014_x86_64" in archive.read("lib/fast.py")
    assert "lib/old.py" in archive.namelist()  # by the nodes' version of Python, not ours
    assert not [name for name in archive.namelist() if "data/" in name or "pycache" in name]


def test_wheels_are_for_the_python_and_cpu_that_are_named(tmp_path, wheelhouse):
    write(
        tmp_path, {"job.yaml": "requirements: needs.txt\nsteps: [{mapper: cat}]", "needs.txt": b"\xef\xbb\xbffast\r\n"}
    )
    streamkit("bundle", tmp_path, "--wheels-for", "3.12-ARM64", "--output", tmp_path / "b.zip", env=wheelhouse)
    archive = zipfile.ZipFile(tmp_path / "b.zip")
    assert b"cp312-cp312-manylinux2014_aarch64" in archive.read("lib/fast.py")
    assert "lib/old.py" not in archive.namelist()


@pytest.mark.parametrize(
    "options, said",
    [
        (["--wheels-for", "3.10-x86_64"], "cannot get the job's requirements as wheels for 3.10-x86_64"),
        (["--wheels-for", "linux"], "does not name a Python and a CPU"),
        (["--output", "b.tar"], "only if its name ends in .zip"),
        (["--python", "env/bin/python"], "is not inside one of the job's archives"),
        (["--task-memory", "2048"], "give a unit"),
        (["-D", "mapred.reduce.tasks=2"], "would add a reduce phase"),
        (["-D", "a=\x01"], "control character"),
    ],
)
def test_a_wrong_option_is_explained_and_nothing_is_written(tmp_path, wheelhouse, options, said):
    needs = "requirements: fast\n" * ("--wheels-for" in options)
    write(tmp_path, {"job/job.yaml": needs + "steps: [{mapper: cat}]"})
    assert said in streamkit("bundle", ".", *options, cwd=tmp_path / "job", env=wheelhouse, ok=False).stderr
    assert os.listdir(tmp_path / "job") == ["job.yaml"]


def launch(folder, mapper, files, wheels=None):
    write(folder / "job", {"job.yaml": f"steps: [{{mapper: {mapper}}}]"} | files)
    bundle.write(JobFile(folder / "job").plan(), folder / "bundle.zip", wheels)
    zipfile.ZipFile(folder / "bundle.zip").extractall(folder / bundle.ALIAS)
    run("chmod", "-R", "u+x", folder / bundle.ALIAS)
    argv = (python("3.9"), f"{bundle.ALIAS}/launch.py", 1, "mapper")
    done = run(*argv, cwd=folder, env={"mapreduce_task_attempt_id": ATTEMPT}, input=b"in\n", ok=None, timeout=60)
    (folder / "log").write_text(done.stderr)
    return done, attempts.read(folder / "log", 1)[0]


@pytest.mark.parametrize(
    "mapper, source, said",
    [
        ("./m.py", b"#!/usr/bin/env python3\r\n", "m.py:1: the script has Windows (CRLF) line ends"),
        ("./m.py x", b"#!/opt/python2.1\n", "the interpreter /opt/python2.1 is not installed"),
        ("{command: ./m.py, prefix: '@'}", b"#!/usr/bin/env python2.1\n", "the interpreter python2.1 is not installed"),
        ("no-such-program", b"", "there is no program 'no-such-program'"),
    ],
)
def test_a_program_that_cannot_start_on_the_node_is_explained(tmp_path, mapper, source, said):
    done, attempt = launch(tmp_path, "{command: ./m.py}" if mapper == "./m.py" else mapper, {"m.py": source})
    assert done.returncode == 1 and said in attempt.fault["cause"]


def test_a_node_that_the_wheels_do_not_suit_is_named(tmp_path):
    _, attempt = launch(tmp_path, "cat", {}, Wheels(tmp_path / "none", "3.12-riscv64"))
    assert f"--wheels-for 3.9-{os.uname().machine}" in attempt.fault["fix"]


def test_records_and_counters_reach_hadoop_untouched_and_the_rest_is_tagged(tmp_path):
    program = r"cat; printf 'a\rreporter:counter:g,n,1\nunfinished' >&2; sleep 5 >/dev/null &"
    done, attempt = launch(tmp_path, "./m", {"m": program})  # it has no #! line either
    assert done.stdout == b"in\n" and "\nreporter:counter:g,n,1\n" in done.stderr
    assert attempt.succeeded and attempt.log.text == "a\nunfinished\n"


def test_a_link_that_dangles_or_leads_in_a_circle_is_left_out(tmp_path):
    write(tmp_path, {"job/side/file": ""})
    (tmp_path / "job/side/loop").symlink_to(".")
    (tmp_path / "job/side/gone").symlink_to("nowhere")
    assert launch(tmp_path, "ls side, files: side", {})[0].stdout == b"file\n"
