"""Runs on real HDFS and YARN."""

import importlib.metadata
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from cluster_support import applications, hdfs_names, request, stopped, webhdfs_url
from hadoop.sums import SPLITTER, TOTAL
from support import JOBS, need, parts, python, run, script, shell

from streamkit.plan.jobfile import JobFile
from streamkit.storage import locate

pytestmark = pytest.mark.cluster
long = pytest.mark.long

SUMS = {"job.yaml": "steps: [{mapper: m.py, reducer: r.py}]", "m.py": SPLITTER, "r.py": TOTAL}
TWO_ATTEMPTS = ("-D", "mapreduce.map.maxattempts=2")


@pytest.fixture
def hdfs(site):
    """Reads and writes below the test's own folder, by WebHDFS and so apart from the runner's client."""
    storage, root = locate(f"hdfs://{site.scratch}", webhdfs_url(), "root")

    class Hdfs:
        uri = f"hdfs://localhost:8020{root}"

        def write(self, files):
            for name, text in files.items():
                storage.make_folder(f"{root}/{name}".rpartition("/")[0])
                storage.create(f"{root}/{name}", [text.encode()])

        def read(self, name):
            return b"".join(storage.read(f"{root}/{name}")).decode()

        def names(self, folder=""):
            return hdfs_names(f"{root}/{folder}")

    return Hdfs()


def application(said):
    """Ask the ResourceManager about the last job that a run named, which shows that it ran on YARN."""
    number = re.findall(r"http://\S+/proxy/(application_\w+)", said)[-1]
    return request(f"8088/ws/v1/cluster/apps/{number}")["app"]


def repack(name, folder):
    """Make a wheel of a pure package that is installed here, since the test cluster has no network."""
    found = importlib.metadata.distribution(name)
    with zipfile.ZipFile(folder / f"{name}-{found.version}-py3-none-any.whl", "w") as wheel:
        for file in found.files:
            if not {"..", "__pycache__"} & set(file.parts):
                wheel.write(file.locate(), file)


def until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


@pytest.mark.parametrize(
    "name",
    [pytest.param(p.parent.name, marks=[long] * (p.parent.name != "top_n")) for p in sorted(JOBS.glob("*/job.yaml"))],
)
def test_a_job_of_the_library_gives_the_same_result_on_yarn_as_locally(site, wheelhouse, name):
    job = shutil.copytree(JOBS / name, site.folder / name)
    if any(job.glob("*.cs")):
        need(shutil.which("mcs") and shutil.which("mono"), "Mono")
    if (job / "Makefile").exists():
        run("make", "-C", job)
    plan = JobFile(job).plan()
    for requirement in plan.requirements:
        repack(requirement.partition("==")[0], Path(wheelhouse["PIP_FIND_LINKS"]))
    done = site.run(job, "--output", "there", "--python", python("3.9"), env=wheelhouse)
    site.local(job, "--output", "here")
    there, here = parts(site.folder / "there"), parts(site.folder / "here")
    if not plan.steps[-1].reducers:  # each map task writes a part, and YARN has more of them
        there, here = (sorted(b"".join(side.values()).splitlines()) for side in (there, here))
    assert there == here and here
    assert application(done.stderr)["finalStatus"] == "SUCCEEDED"
    assert not hdfs_names(site.scratch)


def test_an_attempt_that_is_killed_counts_for_nothing(site, hdfs):
    """Input, output and skipped records are on HDFS here, and the output replaces an older one."""
    dying = SPLITTER.replace(
        "    yield",
        "    if user == 'v' and task.setting('mapreduce.task.attempt.id').endswith('_0'):\n"
        "        import os; os.killpg(0, 9)\n"
        "    yield",
    )
    site.write(SUMS | {"job.yaml": SUMS["job.yaml"] + "\nskip_bad_records: 1", "m.py": dying})
    hdfs.write({"a,b é/in": "u,1\n" * 50 + "oops\nv,2\n", "out/_SUCCESS": "", "out/part-00009": "old"})
    options = ["--output", f"{hdfs.uri}/out", "--overwrite", "--queue", "other", "--task-memory", "384M", "--json"]
    done = site.run(".", f"{hdfs.uri}/a,b é", *options)
    assert hdfs.names() == ["a,b é", "out"]
    assert hdfs.names("out") == ["_SUCCESS", "_skipped", "part-00000"]
    assert hdfs.read("out/part-00000") == "u\t50\nv\t2\n"
    assert json.loads(hdfs.read("out/_skipped/records.jsonl"))["origin"] == f"{hdfs.uri}/a,b é/in:51"
    step = json.loads(done.stdout)["steps"][0]
    assert step["counters"]["Job Counters"]["Failed map tasks"] == 1
    assert step["counters"]["streamkit"] == {"Bad records skipped": 1, "Records accepted": 51, "Records written": 51}
    assert step["partitions"] == [51]
    assert application(done.stderr)["queue"].endswith("other")


def test_a_failure_shows_the_tasks_own_error_and_leaves_nothing(site, hdfs):
    site.write(SUMS)
    hdfs.write({"in.txt": "u,1\nu,2\nu,3\noops\n"})
    done = site.run(".", f"{hdfs.uri}/in.txt", "--output", f"{hdfs.uri}/new/out", *TWO_ATTEMPTS, ok=False)
    assert "the mapper exited with status 1\n  | Traceback" in done.stderr and "subprocess failed" not in done.stderr
    assert f"at: {hdfs.uri}/in.txt:4\n  record: 'oops'" in done.stderr
    assert hdfs.names() == ["in.txt"]
    assert "in.txt:4" in shell(re.search("replay: (.*)", done.stderr)[1], cwd=site.folder, ok=False).stderr


@pytest.mark.parametrize(
    "source, options, said",
    [
        pytest.param("in", ["out"], "already exists", id="exists"),
        pytest.param("o*/part-*", ["out", "--overwrite"], "holds one of the job's inputs", id="holds-input"),
        pytest.param("in", ["mine", "--overwrite"], "is not just a job's output", id="other-files"),
        pytest.param("in", ["in", "--overwrite"], "holds one of the job's inputs", id="is-input", marks=long),
        pytest.param("none*", ["new"], "does not exist or matches nothing", id="no-input", marks=long),
    ],
)
def test_a_path_on_hdfs_that_is_wrong_is_refused_with_nothing_changed(site, hdfs, source, options, said):
    site.write(SUMS)
    hdfs.write({"in": "u,1\n", "out/_SUCCESS": "", "out/part-00000": "u,1\n", "mine/notes": ""})
    done = site.run(".", f"{hdfs.uri}/{source}", "--output", f"{hdfs.uri}/{options[0]}", *options[1:], ok=False)
    assert said in done.stderr and done.returncode == 5
    assert hdfs.names() == ["in", "mine", "out"] and hdfs.read("out/part-00000") == "u,1\n"


def started(site, *options):
    """Start a job whose mapper waits for the file `go`, and return once that mapper runs."""
    mapper = f"touch {site.folder}/running; until test -e {site.folder}/go; do sleep 0.1; done; cat"
    site.write({"job.yaml": json.dumps({"input": "in", "steps": [{"mapper": mapper, "whole_files": True}]}), "in": "a"})
    argv = [sys.executable, "-m", "streamkit", "run-hadoop", ".", *site.options, *options]
    process = subprocess.Popen(
        argv, cwd=site.folder, env=os.environ | site.env, stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    until(lambda: (site.folder / "running").exists() or process.poll() is not None)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, pytest.param(signal.SIGKILL, marks=long)])
def test_stopping_the_command_kills_the_application_and_cleans_up(site, hdfs, number):
    process = started(site, "--output", f"{hdfs.uri}/out")
    os.killpg(process.pid, number)
    said = process.communicate()[1]
    assert process.returncode == -number and "warning" not in said
    if number == signal.SIGKILL:
        until(lambda: not hdfs.names() and not site.leftovers())
    assert not hdfs.names() and not site.leftovers()
    until(lambda: application(said)["finalStatus"] == "KILLED")


@long
def test_an_output_that_another_run_wrote_meanwhile_is_left_alone(site, hdfs):
    process = started(site, "--output", f"{hdfs.uri}/out")
    hdfs.write({"out/theirs": ""})
    site.write({"go": ""})
    assert "was written by another run meanwhile" in process.communicate()[1]
    assert hdfs.names() == ["out"] and hdfs.names("out") == ["theirs"]


@long
def test_a_task_that_hangs_is_named(site):
    site.write({"job.yaml": "steps: [{mapper: 'echo waiting >&2; sleep 600', whole_files: true}]", "in": "a"})
    limits = [
        "mapreduce.map.maxattempts=1",
        "mapreduce.task.timeout=20000",
        "mapreduce.task.timeout.check-interval-ms=500",
    ]
    said = site.run(".", "in", "--output", "out", *(f"-D{limit}" for limit in limits), ok=False).stderr
    assert "task 1/map/0: the mapper was killed after 20 s in which it read nothing" in said and "| waiting" in said


@long
def test_the_nodes_are_asked_which_wheels_they_need(site, wheelhouse):
    files = {"job.yaml": "requirements: fast\nsteps: [{mapper: m.py}]", "in": "a"}
    site.write(files | {"m.py": script("import fast\ntask.run_mapper(lambda line: [(line, fast.TAG)])")})
    done = site.run(".", "in", "--output", "-", "--python", python("3.9"), env=wheelhouse)
    assert done.stdout.decode() == f"a\tcp39-cp39-manylinux2014_{os.uname().machine}\n"


@long
def test_a_file_that_is_already_on_hdfs_can_join_the_tasks_folder(site, hdfs):
    site.write({"job.yaml": "steps: [{mapper: cat table, whole_files: true}]", "in": "a"})
    hdfs.write({"big": "k\tv\n"})
    done = site.run(".", "in", "--output", "-", "-D", f"mapreduce.job.cache.files={hdfs.uri}/big#table")
    assert done.stdout == b"k\tv\n"


@long
def test_the_summary_names_the_key_behind_a_lopsided_partition(site):
    job = "steps: [{mapper: m.py, reducer: r.py, reducers: 2}]"
    site.write(SUMS | {"job.yaml": job, "in": "hot,1\n" * 9900 + "".join(f"u{n},1\n" for n in range(100))})
    said = site.run(".", "in", "--output", "out").stderr
    assert "hot key 'hot': 9,900 of 10,000" in said and "lopsided partitions" in said


@long
def test_a_job_that_never_gets_a_node_is_killed_at_its_time_limit(site):
    site.write(SUMS | {"in": "u,1\n"})
    with stopped("nodemanager"):
        said = site.run(".", "in", "--output", "out", "--time-limit", "40s", ok=False).stderr
    assert "still waited to start" in said and applications()[-1]["finalStatus"] == "KILLED"
    assert re.search(r"job_\w+", said)[0] not in hdfs_names("/tmp/hadoop-yarn/staging/root/.staging")


@pytest.fixture
def apache_defaults():
    """A cluster that gathers no logs and has no history server."""
    settings = Path(os.environ["HADOOP_CONF_DIR"], "yarn-site.xml")
    usual = settings.read_text()

    def restart(text):
        with stopped("nodemanager"), stopped("resourcemanager"):
            settings.write_text(text)

    restart(usual.replace("log-aggregation-enable</name><value>true", "log-aggregation-enable</name><value>false"))
    with stopped("historyserver"):
        yield
    restart(usual)


@long
def test_errors_and_skipped_records_come_from_the_nodes_where_no_logs_are_gathered(site, apache_defaults):
    site.write(SUMS | {"in": "u,1\noops\n", "skip.yaml": SUMS["job.yaml"] + "\nskip_bad_records: 1"})
    said = site.run(".", "in", "--output", "out", *TWO_ATTEMPTS, ok=False).stderr
    assert "in:2\n  record: 'oops'" in said and application(said)["logAggregationStatus"] == "DISABLED"
    site.run("skip.yaml", "in", "--output", "out")
    assert json.loads((site.folder / "out/_skipped/records.jsonl").read_text())["record"] == "oops"
