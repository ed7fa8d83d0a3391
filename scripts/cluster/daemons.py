"""Start and stop the test cluster's daemons, one at a time. Works only inside `scripts/cluster/run`."""

import json
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

START_SECONDS = 180

# For each daemon: the command that runs it, a status page, and what that page says once the daemon is at work.
DAEMONS = {
    "namenode": (
        "hdfs",
        "9870/jmx?qry=Hadoop:*,name=NameNodeStatus",
        lambda page: page["beans"][0]["State"] == "active",
    ),
    "datanode": ("hdfs", "9864/jmx?qry=Hadoop:*,name=DataNodeInfo", lambda page: _is_registered(page["beans"][0])),
    "resourcemanager": ("yarn", "8088/ws/v1/cluster/info", lambda page: page["clusterInfo"]["state"] == "STARTED"),
    "nodemanager": ("yarn", "8088/ws/v1/cluster/metrics", lambda page: page["clusterMetrics"]["activeNodes"]),
    "historyserver": ("mapred", "19888/ws/v1/history/info", lambda page: page["historyInfo"]),
}


def request(address: str, method: str = "GET") -> Any:
    """Return the JSON at PORT/PATH."""
    ask = Request(f"http://localhost:{address}", headers={"Accept": "application/json"}, method=method)
    with build_opener(ProxyHandler({})).open(ask, timeout=60) as answer:
        return json.load(answer)


def start_daemon(name: str) -> None:
    subprocess.run([DAEMONS[name][0], "--daemon", "start", name], check=True)


def stop_daemon(name: str) -> None:
    subprocess.run([DAEMONS[name][0], "--daemon", "stop", name], check=True, timeout=START_SECONDS)


def await_daemon(name: str) -> None:
    state = Path(os.environ["STREAMKIT_TEST_CLUSTER"])
    _, address, working = DAEMONS[name]
    process = Path("/proc", (state / f"{name}.pid").read_text().strip(), "stat")
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError, LookupError, TypeError, ValueError):  # a page that is not there yet, or half there
            if working(request(address)):
                return
        time.sleep(0.2)
        if not process.exists() or ") Z " in process.read_text():
            break
    raise SystemExit(f"The {name} did not start:\n{(state / f'logs/{name}.log').read_text()[-4000:]}")


def _is_registered(datanode: dict[str, str]) -> bool:
    return bool(json.loads(datanode["BPServiceActorInfo"])[0]["ActorState"] == "RUNNING")
