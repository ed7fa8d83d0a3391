"""The list of scenarios, and the loop that runs them."""

import getpass
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import NamedTuple

from streamkit.errors import StreamkitError
from streamkit.hadoop.certify import custom, files, jobs, load, nodes
from streamkit.hadoop.certify.model import Certificate, Finding, Skip
from streamkit.hadoop.certify.site import HDFS, YARN, Scenario, Site
from streamkit.hadoop.options import Options
from streamkit.plan.result import TaskFailed

CLEANUP = "cleanup"

CLIENT = "install Hadoop's client on this machine, or name it with --hadoop"
WEB = "check the address, dfs.webhdfs.enabled, and that this machine can reach every DataNode's HTTP port"
JOB = "open the job in the ResourceManager's web page, and read its tasks' logs"
SETTINGS = "compare the job's configuration with Hadoop's defaults: a site's setting may be changing its result"
CODECS = "run `hadoop checknative` on the nodes, and check io.compression.codecs"
CACHE = "check that the NodeManagers' local folders have space, and that tar and gzip are installed"
LOGS = "set yarn.log-aggregation-enable to true, and check that you may read yarn.nodemanager.remote-app-log-dir"
KILL = "check that this machine can reach the application masters' ports, and the queue's access lists"


class Request(NamedTuple):
    """What to check, beyond the scenarios that need no options."""

    webhdfs: str = ""
    nodes: int = 1  # NodeManagers that must be running
    site_files: Sequence[Path] = ()
    stress: int = 0
    records: int = 1_000_000
    tasks: int = 0  # two for each node if 0
    trickle: float = 0.0
    every: float = 60.0
    only: Sequence[str] = ()
    skip: Sequence[str] = ()


def scenarios(request: Request) -> list[Scenario]:
    client, hdfs, python = ("client",), ("hdfs-write",), ("nodes",)
    found = [
        Scenario("client", "find and run `hadoop`, and find the streaming jar", files.client, CLIENT),
        Scenario("hdfs-write", "write a file", files.write, HDFS, client),
        Scenario("hdfs-read", "read a file back", files.read, HDFS, hdfs),
        Scenario("hdfs-rename", "rename a file", files.rename, HDFS, hdfs),
        Scenario("hdfs-append", "append to a file", files.append, HDFS, hdfs),
        Scenario("hdfs-delete", "delete a file", files.delete, HDFS, hdfs),
        Scenario("webhdfs", "write, rename and read over HTTP", partial(files.webhdfs, request.webhdfs), WEB, hdfs),
        Scenario(
            "yarn", "count the NodeManagers and ask their health", partial(nodes.yarn, request.nodes), YARN, client
        ),
        Scenario("nodes", "find each reached node's Python and CPU", nodes.python, JOB, (*hdfs, "yarn")),
        Scenario("streaming", "count words with several reducers", jobs.streaming, JOB, python),
        Scenario("counters", "compare a job's counters", jobs.counters, SETTINGS, (*python, "streaming")),
        Scenario("secondary-sort", "group by one field and sort by another", jobs.secondary_sort, SETTINGS, python),
        Scenario("codecs", "use gzip, bzip2, deflate and Snappy", jobs.codecs, CODECS, python),
        Scenario("shipping", "send files and archives to a task", jobs.shipping, CACHE, python),
        Scenario("task-log", "get a failed task's log", jobs.task_log, LOGS, python),
        Scenario("kill", "kill a running job", jobs.kill, KILL, python),
    ]
    for path in request.site_files:
        found += custom.load(path, [CLEANUP, "stress", "trickle", *(scenario.name.lower() for scenario in found)])
    repeated = []
    if request.stress:
        stress = partial(load.stress, request.stress, request.records, request.tasks)
        repeated.append(Scenario("stress", "repeat a sized job, for capacity", stress, JOB, python))
    if request.trickle:
        trickle = partial(load.trickle, request.trickle, request.every)
        repeated.append(Scenario("trickle", "run a small job at intervals", trickle, JOB, python))
    for pattern in (*request.only, *request.skip):
        if not any(_matches(scenario, [pattern]) for scenario in found + repeated):
            raise StreamkitError(f"no scenario matches {pattern!r}", fix="--list shows their names", status=2)
    return found + repeated


def chosen(request: Request) -> list[Scenario]:
    """Apply `only`. Asking for stress or trickle chooses them too."""
    only = [*request.only, "stress", "trickle"] if request.only else ["*"]
    return [scenario for scenario in scenarios(request) if _matches(scenario, only)]


def certify(
    request: Request,
    options: Options,
    limit: float,
    certificate: Certificate,
    show: Callable[[Finding], None],
    say: Callable[[str], None],
) -> None:
    """Run the scenarios in turn, each within `limit` seconds, and add what they find to the certificate."""

    def note(finding: Finding) -> None:
        certificate.findings.append(finding)
        show(finding)

    everything, wanted = scenarios(request), {scenario.name for scenario in chosen(request)}
    certificate.facts |= {"Run by": f"{getpass.getuser()} on {os.uname().nodename}"}
    blamed: dict[str, str] = {}  # for each scenario that cannot pass, the one whose failure says so
    with ExitStack() as stack:
        site = Site(stack, options, limit, certificate, say)
        for scenario in everything:
            name, began = scenario.name, time.monotonic()
            if culprit := next((blamed[need] for need in scenario.needs if need in blamed), ""):
                blamed[name.lower()] = culprit
            if name not in wanted:
                continue
            if _matches(scenario, request.skip):
                note(Finding(name, "skipped", 0.0, "left out by --skip"))
            elif culprit:
                note(Finding(name, "skipped", 0.0, f"{culprit} failed"))
            else:
                try:
                    note(_attempt(scenario, site))
                except BaseException:
                    cause = "the certification was interrupted here, and later scenarios did not run"
                    certificate.findings.append(Finding(name, "failed", _since(began), cause, "run it again"))
                    raise
                if certificate.findings[-1].status == "failed":
                    blamed[name.lower()] = name
        began = time.monotonic()
    if site.undone:
        note(
            Finding(CLEANUP, "failed", _since(began), "\n".join(site.undone), "do that by hand once the cluster works")
        )
    elif site.touched:
        note(Finding(CLEANUP, "passed", _since(began), "everything that was made has been removed"))


def _attempt(scenario: Scenario, site: Site) -> Finding:
    began = time.monotonic()
    site.restart_clock()
    try:
        seen = scenario.check(site)
    except Skip as reason:
        return Finding(scenario.name, "skipped", _since(began), str(reason))
    except OSError as error:
        return Finding(scenario.name, "failed", _since(began), str(error), scenario.remedy)
    except StreamkitError as error:
        remedy, error.fix = error.fix or scenario.remedy, ""
        cause = str(error) if isinstance(error, TaskFailed) else error.cause
        return Finding(scenario.name, "failed", _since(began), cause, remedy)
    return Finding(scenario.name, "passed", _since(began), seen)


def _matches(scenario: Scenario, patterns: Sequence[str]) -> bool:
    name = scenario.name.lower()
    return any(name == pattern.lower() or fnmatchcase(name, pattern.lower()) for pattern in patterns)


def _since(began: float) -> float:
    return round(time.monotonic() - began, 3)
