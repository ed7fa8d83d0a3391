"""Fetches the stderr of a finished job's containers, from YARN's store of logs or else from the nodes."""

import json
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.request import urlopen

from streamkit.hadoop.client import LOGS_CLIENT, Client

HTTP_LIMIT = 10.0  # seconds
_UNREACHABLE = (OSError, HTTPException, ValueError, KeyError)


def gathered(client: Client, application: str, limit: float) -> Iterator[bytes]:
    """Yield the lines of `yarn logs`, which has nothing until the nodes have handed their logs in."""
    args = [LOGS_CLIENT, "-applicationId", application, "-log_files", "stderr"]
    with client.started(args, limit, subprocess.DEVNULL) as running:
        yield from running.stdout


def left_on_nodes(tracking_url: str, application: str, wanted: Callable[[str], bool]) -> Iterator[bytes]:
    """Yield the lines of the `wanted` attempts if the site does not gather logs, which is Apache's default.

    Nodes then keep them for three hours, and the application master's own log says which container ran what.
    """
    manager, scheme = tracking_url.partition("/proxy/")[0] + "/ws/v1/cluster", tracking_url.partition(":")[0]

    def log(node: str, container: str, name: str) -> Iterator[bytes]:
        url = f"{scheme}://{node}/ws/v1/node/containers/{container}/logs/{name}"
        with suppress(*_UNREACHABLE), urlopen(url, timeout=HTTP_LIMIT) as lines:
            yield from lines

    with suppress(*_UNREACHABLE):
        if _get(f"{manager}/apps/{application}")["app"]["logAggregationStatus"] != "DISABLED":
            return
        nodes = {node["id"]: node["nodeHTTPAddress"] for node in _get(f"{manager}/nodes")["nodes"]["node"]}
        for master in _get(f"{manager}/apps/{application}/appattempts")["appAttempts"]["appAttempt"]:
            place = master["nodeHttpAddress"], master["containerId"]
            yield from log(*place, "stderr")  # in uber mode, the tasks run there
            for line in list(filter(re.compile(rb"using containerId").search, log(*place, "syslog"))):
                found = re.search(r"\[(attempt_\w+)\] using containerId: \[(\w+) on NM: \[(.*?)\]", line.decode())
                if found and wanted(found[1]) and found[3] in nodes:
                    yield from log(nodes[found[3]], found[2], "stderr")


def _get(url: str) -> Any:
    with urlopen(url, timeout=HTTP_LIMIT) as reply:
        return json.load(reply)
