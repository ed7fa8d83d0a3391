"""A job that fails under Apache's jar says what it says locally, and leaves no output."""

import re

import pytest
from hadoop.sums import SPLITTER, TOTAL
from support import JOBS, script, shell

pytestmark = pytest.mark.hadoop

JOB = "input: in.txt\noutput: new/out\n"
THIEF = TOTAL.replace("task.run", "import os; os.read(0, 9)\ntask.run")


def error_of(done):
    return done.stderr[done.stderr.rindex("\nstreamkit: ") + 1 :]


@pytest.mark.parametrize(
    "step, files, said",
    [
        pytest.param("{mapper: m.py, reducer: r.py}", {"r.py": script("task.run_reducer(lambda k, v: 1 / 0)")},
                     "key: 'u'", id="reducer-raises"),
        pytest.param("{mapper: m.py, reducer: r.py}", {"r.py": THIEF},
                     "wrote 2 records, but the reducers accepted 0", id="lost-records"),
        pytest.param("{mapper: sh die.sh}", {"die.sh": "echo dying >&2; kill -SEGV $$"},
                     "was killed by SIGSEGV", id="signal"),
    ],
)  # fmt: skip
def test_the_error_is_that_of_a_local_run(site, step, files, said):
    site.write({"job.yaml": f"{JOB}steps: [{step}]", "in.txt": "u,1\nu,2\n", "m.py": SPLITTER} | files)
    error = error_of(site.run("job.yaml", ok=False))
    assert said in error
    assert error == error_of(site.local("job.yaml", ok=False))
    assert not (site.folder / "new").exists()


def test_a_record_in_a_later_split_has_its_line_and_the_replay_reaches_it(site):
    records = [f"{'u' * 100},1\n"] * 12_000  # enough for the emulator to cut the file too, elsewhere
    records[11_000] = "oops\n"
    site.write({"job.yaml": JOB + "steps: [{mapper: m.py}]", "in.txt": "".join(records), "m.py": SPLITTER})
    error = error_of(site.run("job.yaml", "-D", "fs.local.block.size=450000", ok=False))
    assert "task 1/map/2" in error and f"at: {site.folder}/in.txt:11001\n  record: 'oops'" in error
    assert 'File "m.py", line 5, in fields' in error and "subprocess failed" not in error
    assert "'oops'" in shell(re.search("replay: (streamkit replay .*)", error)[1], cwd=site.folder, ok=False).stderr


def test_the_skip_budget_is_the_whole_jobs(site):
    job = "input: in/\noutput: out\nskip_bad_records: 1\nsteps: [{mapper: m.py}]"
    site.write({"job.yaml": job, "in/a": "oops\n", "in/b": "oops\n", "m.py": SPLITTER})
    assert "2 bad records are more than" in site.run("job.yaml", ok=False).stderr
    assert not (site.folder / "out").exists()


@pytest.mark.parametrize(
    "options, said",
    [
        pytest.param(["--python", "python2.1"], "the node has no Python 'python2.1'\n.*--python", id="no-python"),
        pytest.param(["--input", "cut.gz"], "failed in Hadoop: java.io.IOException: not a gzip", id="java-fails"),
        pytest.param(["-D", "mapred.input.format.class=no.Such"], "submit step 1\n.*not found : no.Such", id="refused"),
    ],
)
def test_what_only_java_knows_is_put_in_words(site, options, said):
    site.write({"cut.gz": "plain text"})
    error = error_of(site.run(JOBS / "wordcount", "--output", "out", *options, ok=False))
    assert re.search(said, error, re.S) and "\tat " not in error


def test_the_time_limit_ends_a_job_that_hangs(site):
    site.write({"job.yaml": JOB + "steps: [{mapper: sleep 600}]", "in.txt": "a\n"})
    assert "time limit of 3 s" in site.run("job.yaml", "--time-limit", "3s", ok=False).stderr
