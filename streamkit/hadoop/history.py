"""What the history server knows of a job's tasks. A site need not run one, so a run does without if it must."""

import json
from typing import NamedTuple

from streamkit.hadoop.client import Client, TimedOut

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
    try:
        out = client.ask(client.job("-history", "all", job, "-format", "json"), min(limit, PATIENCE)).out
        listed = json.loads(out[out.index(b'{"') :].splitlines()[0])["tasks"]
    except (TimedOut, ValueError, KeyError):
        return []
    found = []
    for task in listed:
        counts = {item["counterName"]: item["value"] for item in task.get("counters", {}).get(_COUNTERS, ())}
        records = (counts.get(f"{task['type']}_{side}_RECORDS", 0) for side in ("INPUT", "OUTPUT"))
        times = task["startTime"] / 1000, task["finishTime"] / 1000
        found.append(PastTask(task["taskId"], *times, next(records), next(records), task.get("error", "")))
    return found
