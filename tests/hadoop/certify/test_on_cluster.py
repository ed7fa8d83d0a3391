"""`streamkit certify` against real daemons: healthy, stopped, frozen and misconfigured."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from cluster_support import applications, hdfs_names, stopped, webhdfs_url
from support import run, streamkit, write

pytestmark = pytest.mark.cluster

STAGING = "/tmp/hadoop-yarn/staging/root/.staging"
SLACK = 60  # seconds beyond a time limit, for cleaning up on a loaded machine


def certify(*argv, ok):
    webhdfs_url()
    report = json.loads(streamkit("certify", "--json", *argv, ok=ok, timeout=900).stdout)
    return {found["name"]: found for found in report["scenarios"]}, report


def statuses(findings):
    return {name: found["status"] for name, found in findings.items()}


def ours():
    return [app for app in applications() if app["name"].startswith("streamkit certify")]


def on_hdfs():
    staged = hdfs_names(STAGING) if "root" in hdfs_names("/tmp/hadoop-yarn/staging") else []
    return {*hdfs_names("/user/root"), *staged}


@pytest.fixture(autouse=True)
def nothing_is_left():
    before = on_hdfs()
    yield
    deadline = time.monotonic() + 60  # an application master tidies up after its job has ended
    while True:
        active = [app["id"] for app in ours() if app["finalStatus"] == "UNDEFINED"]
        if not (left := [*active, *(on_hdfs() - before)]) or time.monotonic() > deadline:
            break
        time.sleep(0.2)
    assert left == []


@contextmanager
def frozen(daemon):
    """A daemon that hangs: its ports stay open, and nobody is told."""
    pid = int(Path(os.environ["STREAMKIT_TEST_CLUSTER"], f"{daemon}.pid").read_text())
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def test_a_healthy_cluster_passes_the_short_set_on_yarn():
    only = "client,hdfs-append,webhdfs,streaming,counters"
    findings, _ = certify("--only", only, "--webhdfs", webhdfs_url(), "--queue", "other", ok=True)
    assert statuses(findings) == dict.fromkeys([*only.split(","), "cleanup"], "passed")
    app = ours()[-1]
    assert app["id"].replace("application", "job") in findings["streaming"]["detail"]
    assert (app["finalStatus"], app["queue"]) == ("SUCCEEDED", "root.other")


def test_a_stopped_datanode_is_caught():
    with stopped("datanode"):
        findings, _ = certify("--time-limit", "60s", ok=False)
    assert [name for name, found in findings.items() if found["status"] == "failed"] == ["hdfs-write"]
    assert "DataNodes are up" in findings["hdfs-write"]["remedy"]
    assert findings["hdfs-write"]["seconds"] < 60
    assert findings["streaming"]["detail"] == "hdfs-write failed"


def test_a_stopped_nodemanager_is_caught():
    with stopped("nodemanager"):
        findings, _ = certify("--skip", "hdfs-*", "--time-limit", "60s", ok=False)
    assert [name for name, found in findings.items() if found["status"] == "failed"] == ["yarn"]
    assert "localhost is SHUTDOWN" in findings["yarn"]["detail"]
    assert "start the NodeManager" in findings["yarn"]["remedy"]
    assert findings["yarn"]["seconds"] < 60
    assert findings["streaming"]["detail"] == "yarn failed"


def test_a_missing_interpreter_is_caught_with_the_nodes_name():
    findings, report = certify(
        "--only", "nodes,streaming", "--python", "/opt/python3.99", "--time-limit", "2m", ok=False
    )
    assert findings["nodes"]["detail"].startswith("localhost cannot start /opt/python3.99 (")
    assert "--python" in findings["nodes"]["remedy"]
    assert findings["streaming"]["detail"] == "nodes failed"
    assert [(node["host"], node["cpu"], node["python"]) for node in report["nodes"]] == [
        ("localhost", os.uname().machine, "")
    ]


@pytest.mark.long
def test_a_healthy_cluster_passes_everything():
    findings, report = certify("--webhdfs", webhdfs_url(), "--stress", "2", "--records", "30001", ok=True)
    assert set(statuses(findings).values()) == {"passed"} and len(findings) == 18
    ended = {app["name"].removeprefix("streamkit certify "): app["finalStatus"] for app in ours()}
    assert (ended["codecs"], ended["task-log"], ended["kill"]) == ("SUCCEEDED", "FAILED", "KILLED")
    seconds = sum(done["seconds"] for done in report["runs"])
    assert report["records_a_day"] == pytest.approx(2 * 30001 / seconds * 86400, rel=0.01)


@pytest.mark.long
@pytest.mark.parametrize(
    "scenario, setting, cause",
    [
        ("secondary-sort", "mapreduce.partition.keycomparator.options=-k1,1 -k2,2r", "expected 'group"),
        ("secondary-sort", "mapreduce.partition.keypartitioner.options=-k1,2", "expected 'group"),
        ("streaming", "mapreduce.job.reduces=2", "expected 3, but found 2"),
        ("codecs", "mapreduce.map.output.compress=false", "did not compress its shuffle"),
        ("shipping", "tmpfiles=file:///etc/hosts#cached.bin", "line 2: expected 'cached.bin"),
        ("task-log", "mapreduce.map.failures.maxpercent=100", "succeeded although its task failed"),
        ("nodes", "mapreduce.job.queuename=nowhere", "unknown queue"),
    ],
)
def test_a_setting_that_changes_a_result_is_caught(scenario, setting, cause):
    findings, _ = certify("--only", scenario, "-D", setting, ok=False)
    assert cause in findings[scenario]["detail"] and findings[scenario]["remedy"]


@pytest.mark.long
@pytest.mark.parametrize(
    "fault, daemon, scenario, remedy",
    [
        (frozen, "datanode", "hdfs-write", "DataNodes"),
        (stopped, "nodemanager", "nodes", "NodeManager"),
        (frozen, "nodemanager", "nodes", "NodeManager"),
        (stopped, "resourcemanager", "yarn", "ResourceManager"),
    ],
)
def test_a_daemon_that_gives_no_answer_is_reported_at_the_time_limit(fault, daemon, scenario, remedy):
    with fault(daemon):
        findings, _ = certify("--only", scenario, "--time-limit", "25s", ok=False)
    assert findings[scenario]["status"] == "failed" and remedy in findings[scenario]["remedy"]
    assert findings[scenario]["seconds"] < 25 + SLACK


@pytest.mark.long
@pytest.mark.parametrize("listens, cause", [(True, "did not answer within 25 s"), (False, "refused")])
def test_a_webhdfs_address_that_is_silent_or_closed_is_reported(listens, cause):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        findings, _ = certify("--only", "webhdfs", "--webhdfs", address, "--time-limit", "25s", ok=False)
    assert cause in findings["webhdfs"]["detail"] and "check the address" in findings["webhdfs"]["remedy"]


@pytest.mark.long
def test_a_folder_that_cannot_be_removed_is_named(tmp_path):
    write(tmp_path, {"site.yaml": "scenarios: [{name: lock, command: hdfs dfsadmin -safemode enter}]"})
    try:
        findings, _ = certify(tmp_path / "site.yaml", "--only", "hdfs-delete,lock", ok=False)
    finally:
        run("hdfs", "dfsadmin", "-safemode", "leave")
    assert statuses(findings) == {"hdfs-delete": "passed", "lock": "passed", "cleanup": "failed"}
    run("hadoop", "fs", "-rm", "-r", findings["cleanup"]["detail"].removeprefix("could not remove "))


@pytest.mark.long
def test_a_trickle_goes_on_after_a_failure_and_keeps_its_runs_when_interrupted():
    argv = [
        sys.executable,
        "-m",
        "streamkit",
        "certify",
        "--json",
        "--only",
        "trickle",
        "--trickle",
        "1h",
        "--every",
        "1s",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with stopped("datanode"):
        process = subprocess.Popen(argv, **pipes)
        first = process.stderr.readline()
    with process:
        for _, line in zip(range(30), process.stderr):
            if "was exact" in line:
                break
        process.terminate()
        report = json.loads(process.communicate(timeout=200)[0])
    assert "FAILED" in first
    assert "datanode" in report["runs"][0]["error"] and report["runs"][-1]["error"] == ""
    assert report["status"] == "failed"


@pytest.mark.long
def test_a_trickle_ends_by_itself():
    findings, report = certify("--only", "trickle", "--trickle", "1s", ok=True)
    assert len(report["runs"]) == 1 and "1 run, all exact" in findings["trickle"]["detail"]
