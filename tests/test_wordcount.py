"""The product's main job, by every route, against an independent count."""

import shutil

import pytest
from support import JOBS, counted, jar, lines, parts, shell, streamkit, write

EXPECTED = counted((JOBS / "wordcount/data/lighthouse.txt").read_text())

NOISY = """
    import atexit, ctypes, os, subprocess
    libc = ctypes.CDLL(None)

    def chatter():
        print("python\\t1")
        print("loading...", end="", flush=True)
        os.write(1, b"raw\\t2")
        libc.printf(b"from C\\t3\\n")

    chatter()
    subprocess.run(["printf", "child"])
    atexit.register(chatter)
"""


@pytest.fixture(params=["quiet", "noisy"])
def job(request, tmp_path):
    shutil.copytree(JOBS / "wordcount", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("out"))
    write(tmp_path, {"noisy.py": NOISY})
    if request.param == "noisy":
        for path in tmp_path.glob("wc_*.py"):
            source = path.read_text().replace("from streamkit", "import noisy\nfrom streamkit")
            path.write_text(source.replace("yield ", "noisy.chatter(); yield "))
    return tmp_path


def test_run_local(job):
    streamkit("run-local", job / "job.yaml")
    assert sorted(path.name for path in (job / "out").iterdir()) == ["_SUCCESS", "part-00000", "part-00001"]
    assert lines(job / "out") == EXPECTED


def test_shell_pipeline(job):
    done = shell("./wc_map.py < data/lighthouse.txt | LC_ALL=C sort | ./wc_reduce.py", cwd=job)
    assert sorted(done.stdout.splitlines()) == EXPECTED


@pytest.mark.parametrize("runner", [pytest.param(jar, marks=pytest.mark.hadoop), "streaming"])
def test_a_streaming_command_line_gives_the_bytes_of_run_local(job, runner):
    streamkit("run-local", job / "job.yaml")
    argv = "-files wc_map.py,wc_reduce.py,noisy.py -mapper wc_map.py -reducer wc_reduce.py -numReduceTasks 2"
    argv = [*argv.split(), "-input", "data", "-output", "bare"]
    jar(*argv, cwd=job) if runner is jar else streamkit("streaming", *argv, cwd=job)
    assert parts(job / "bare") == parts(job / "out")
    assert lines(job / "bare") == EXPECTED
