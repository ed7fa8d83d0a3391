"""What the history server knows of a job's tasks. A site need not run one, so a run does without if it must."""

import json
import subprocess
from typing import Any, NamedTuple

from streamkit.hadoop.client import Client

PATIENCE = 30.0  # seconds
_COUNTERS = "org.apache.hadoop.mapreduce.TaskCounter"


class PastTask(NamedTuple):
    id: str
    start: float  # seconds since 1970
    end: float
    records_in: int
    records_out: int
    error: str = ""


def tasks(client: Client, job: str, limit: float) -> list[PastTask]:
    args = client.job("-history", "all", job, "-format", "json")
    with client.started(args, min(limit, PATIENCE), subprocess.STDOUT) as running:
        for line in running.stdout:
            if line.startswith(b'{"'):
                try:
                    return [_task(task) for task in json.JSONDecoder().raw_decode(line.decode())[0]["tasks"]]
                except (ValueError, KeyError):
                    break
            if b"Retrying connect" in line:
                break
    return []


def _task(task: dict[str, Any]) -> PastTask:
    counts = {item["counterName"]: item["value"] for item in task.get("counters", {}).get(_COUNTERS, ())}
    read, written = (counts.get(f"{task['type']}_{side}_RECORDS", 0) for side in ("INPUT", "OUTPUT"))
    start, end = task["startTime"] / 1000, task["finishTime"] / 1000
    return PastTask(task["taskId"], start, end, read, written, task.get("error", ""))
