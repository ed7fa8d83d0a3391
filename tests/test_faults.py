"""Whatever goes wrong, a job gives the right result or fails clearly, and leaves no output, process or scratch file."""

import gzip
import os
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
from support import lines, need, run, script, shell, streamkit, write

from streamkit.janitor import Janitor
from streamkit.local.process import Process

BIG = "".join(f"{n:07}\tsome value\n" for n in range(200_000))


class Job:
    def __init__(self, folder):
        self.folder, self.scratch = folder / "job", folder / "scratch"
        self.scratch.mkdir()
        self.env = {"TMPDIR": str(self.scratch)}

    def define(self, step, data="a\n", more="", **files):
        write(self.folder, {"job.yaml": f"input: in*\noutput: out\nsteps: [{step}]\n{more}", "in": data, **files})
        self.files = set(os.listdir(self.folder))

    def run(self, *options, ok=False):
        stderr = streamkit("run-local", self.folder, *options, env=self.env, ok=ok).stderr
        self.assert_clean(ok)
        return stderr

    @contextmanager
    def start(self):
        argv = ["streamkit", "run-local", self.folder]
        with subprocess.Popen(argv, env=os.environ | self.env, stderr=subprocess.PIPE, text=True) as runner:
            try:
                yield runner
            finally:
                runner.kill()

    def processes(self):
        """Those whose working folder is a task's."""
        links = run("find", "/proc", "-maxdepth", "2", "-name", "cwd", "-printf", "%l\\n", ok=None).stdout
        return [link for link in links.splitlines() if link.startswith(bytes(self.scratch))]

    def assert_clean(self, with_output=False):
        expected = ([], [], self.files | ({"out"} if with_output else set()))
        until(lambda: (self.processes(), os.listdir(self.scratch), set(os.listdir(self.folder))) == expected)


def until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def test_a_failed_task_is_named_with_its_input_status_and_stderr(job):
    job.define("{mapper: sh m.sh, reducer: cat}", **{"m.sh": "seq 100 >&2; exit 127"})
    message = job.run().partition("streamkit: ")[2]
    assert message.startswith("task 1/map/0: the mapper exited with status 127: a program or its interpreter")
    assert "  | 100\n" in message and "  | 1\n" not in message and f"input: {job.folder}/in\n" in message


def test_a_task_that_is_killed_in_the_middle_of_a_line_stops_the_others(job):
    killed = "case $mapreduce_task_partition in 0) head -c 99999; kill -9 $$;; *) sleep 600;; esac"
    job.define("{mapper: cat, reducer: sh r.sh, reducers: 2}", BIG, **{"r.sh": killed})
    assert "the reducer was killed by SIGKILL" in job.run("--workers=2")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_runner_leaves_nothing_and_a_rerun_works(job, number):
    job.define("{mapper: cat, reducer: sleep 600 & sleep 600}")
    with job.start() as runner:
        until(lambda: len(job.processes()) >= 2)
        runner.send_signal(number)
        assert runner.wait(30) == -number and "Traceback" not in runner.stderr.read()
    job.assert_clean()
    job.define("{mapper: cat, reducer: cat}")
    job.run(ok=True)


@pytest.mark.parametrize("full", ["scratch", "job/disk"])
def test_a_full_disk_during_a_spill_or_the_output(job, tmp_path, full):
    need(run("sh", "-c", "unshare -rm true", ok=None).returncode == 0, "A kernel that allows mount namespaces")
    job.define("{mapper: cat, reducer: cat}", BIG, **{"disk/.keep": ""})
    command = "streamkit run-local job --memory 1M --output job/disk/out; echo $?; find scratch job/disk -mindepth 1"
    mounted = f"mount -t tmpfs -o size=1m none {full} && {{ {command}; }}"
    done = run("unshare", "-rm", "sh", "-c", mounted, cwd=tmp_path, env=job.env)
    assert "No space left on device" in done.stderr and "TMPDIR" in done.stderr
    assert set(done.stdout.split()) - {b"job/disk/.keep"} == {b"1"}


def test_a_truncated_gzip_is_named(job):
    job.define("{mapper: cat}", **{"in.gz": gzip.compress(BIG.encode())[:-100]})
    assert "in.gz is not a whole .gz file" in job.run()


def test_a_flood_on_stderr_neither_blocks_nor_fills_the_screen(job):
    job.define(
        "{mapper: sh m.sh}", BIG, **{"m.sh": "yes noise | head -c 9000000 >&2; head -c 9000000 /dev/zero >&2; cat"}
    )
    assert len(job.run(ok=True)) < 10_000
    assert len(lines(job.folder / "out")) == 200_000


def test_a_task_that_never_reads_stdin_fails_only_where_hadoop_would(job):
    job.define("{mapper: echo hello}", BIG)
    assert "without reading all of its input" in job.run()
    job.define("{mapper: echo hello}", "small\n")
    job.run(ok=True)


def test_a_child_that_holds_the_output_open_fails_the_task(job):
    job.define("{mapper: cat; sleep 600 &}")
    assert "left a child process" in job.run()


def test_a_child_of_a_script_cannot_hold_its_output_and_is_killed(job):
    mapper = script("import subprocess; subprocess.Popen(['sleep', '600']); task.run_mapper(lambda l: [(l, 1)])")
    job.define("{mapper: m.py}", **{"m.py": mapper})
    job.run(ok=True)


def test_a_task_that_closes_its_output_and_hangs_times_out(job):
    job.define("{mapper: exec >&- 2>&-; sleep 600}", more="settings: {mapreduce.task.timeout: 300}")
    assert "was killed after 0.3 s" in job.run()


def test_of_two_runs_aimed_at_one_output_one_wins(job, tmp_path):
    job.define("{mapper: sh m.sh}", **{"m.sh": f"until [ -e {tmp_path}/go ]; do sleep 0.02; done; echo $$; echo $$"})
    with job.start() as first, job.start() as second:
        until(lambda: len(set(job.processes())) == 2)
        (tmp_path / "go").touch()
        assert sorted([first.wait(60), second.wait(60)]) == [0, 5]
    job.assert_clean(with_output=True)
    assert len(set(lines(job.folder / "out"))) == 1


def test_stdout_closed_early_by_head(job):
    job.define("{mapper: cat, reducer: cat}", BIG)
    done = shell(f"streamkit run-local {job.folder} -q --output - | head -1", env=job.env, ok=None)
    assert (done.stdout, done.stderr) == (b"0000000\tsome value\n", "")
    job.assert_clean()


def test_a_line_past_the_limit_is_refused_under_a_memory_cap(job):
    job.define("{mapper: cat /dev/zero, reducer: cat}")
    done = shell(f"ulimit -d 1000000; streamkit run-local {job.folder}", env=job.env, ok=False)
    assert "longer than the limit of 256 MiB" in done.stderr
    job.assert_clean()


def test_more_runs_than_the_open_file_limit(job):
    job.define("{mapper: cat, reducer: cat, reducers: 2}", BIG, "settings: {mapreduce.job.maps: 120}")
    shell(f"ulimit -n 40; streamkit run-local {job.folder} --memory 1M --workers 2", env=job.env)
    assert lines(job.folder / "out") == BIG.encode().splitlines()


def test_a_task_may_end_after_its_run_has_failed(tmp_path):
    """A reducer's pipes have a thread of their own, which outlives a failed write of its part file."""
    with Janitor(tmp_path) as janitor:
        task = Process(["sleep", "600"], os.environ, tmp_path, janitor)
    with task:
        assert task.status == -signal.SIGKILL
