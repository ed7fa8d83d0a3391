"""The test cluster itself: that it is real, private, and gone afterwards."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from cluster_support import applications, hdfs_folder, request
from support import ROOT, run

RUN = ROOT / "scripts/cluster/run"


def test_a_command_is_required():
    assert "name a command" in run(RUN, ok=False).stderr


@pytest.mark.cluster
def test_the_daemons_have_no_network_but_loopback():
    assert request("8088/ws/v1/cluster/metrics")["clusterMetrics"]["activeNodes"] == 1
    up = run("ip", "-oneline", "address").stdout.decode().splitlines()
    assert {line.split()[1] for line in up} == {"lo"}
    assert socket.gethostname() == "localhost"


@pytest.mark.cluster
@pytest.mark.long
def test_a_task_runs_in_a_container_with_shared_class_data_and_without_streamkit(tmp_path):
    mapper = tmp_path / "look.sh"
    mapper.write_text(
        "cat >/dev/null; echo $CONTAINER_ID; grep -q classes.jsa /proc/$PPID/maps && echo shared\n"
        "python3 -c 'import streamkit' 2>&1 | tail -1\n"
    )
    with hdfs_folder() as folder:
        run("hadoop", "fs", "-put", mapper, f"{folder}/in")
        options = ["-Dmapreduce.job.maps=1", "-files", mapper, "-input", f"{folder}/in", "-output", f"{folder}/out"]
        run("mapred", "streaming", *options, "-mapper", "sh look.sh", "-reducer", "NONE", cwd=tmp_path)
        container, *rest = run("hadoop", "fs", "-cat", f"{folder}/out/part-*").stdout.decode().split("\t\n")
    assert rest == ["shared", "ModuleNotFoundError: No module named 'streamkit'", ""]
    assert "_".join(["application", *container.split("_")[1:3]]) in [app["id"] for app in applications()]


def members(namespace):
    """The live processes in a network namespace."""
    found = []
    for link in Path("/proc").glob("[0-9]*/ns/net"):
        with suppress(OSError):
            if os.readlink(link) == namespace:
                found.append(link.parts[2])
    return found


@pytest.mark.cluster
@pytest.mark.long
@pytest.mark.parametrize(
    "end, status",
    [
        pytest.param(lambda cluster: cluster.stdin.close(), 7, id="the-command-ends"),
        pytest.param(lambda cluster: os.killpg(cluster.pid, signal.SIGINT), 130, id="ctrl-c"),
        pytest.param(lambda cluster: cluster.terminate(), 143, id="sigterm"),
        pytest.param(lambda cluster: cluster.kill(), -9, id="sigkill"),
    ],
)
def test_no_process_outlives_the_cluster(tmp_path, end, status):
    command = [RUN, "sh", "-c", "readlink /proc/self/ns/net; read line; exit 7"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, start_new_session=True, env=os.environ | {"TMPDIR": tmp_path}) as cluster:
        namespace = cluster.stdout.readline().strip()
        assert namespace != os.readlink("/proc/self/ns/net") and len(members(namespace)) > 5
        end(cluster)
        assert cluster.wait(60) == status
    if status < 0:  # nobody is left to wait for the kernel, or to remove the files
        deadline = time.monotonic() + 60
        while members(namespace) and time.monotonic() < deadline:
            time.sleep(0.1)
    else:
        assert list(tmp_path.iterdir()) == []
    assert members(namespace) == []
