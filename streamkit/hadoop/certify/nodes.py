"""Scenarios for the nodes: what YARN says of them, and what a task finds on them."""

import io
import re
import shlex
import tarfile
from collections import Counter

from streamkit.errors import StreamkitError
from streamkit.hadoop.certify.model import NodeFacts
from streamkit.hadoop.certify.site import Site, expect, lines_of
from streamkit.hadoop.launcher import OLDEST
from streamkit.plan import settings as names

MAX_PROBES = 400
NAMED = 10  # nodes in one message

# A shell script, so that a node without the Python still answers, and by name.
PROBE = r"""#!/bin/sh
cat >/dev/null
found=$(PYTHON -c 'import sys; print("%d.%d.%d\t" % sys.version_info[:3] + sys.executable)' 2>&1) ||
    found=$(printf '\t%s' "${found#*probe.sh: *: }" | tr '\n' ' ')
found=$(printf '%s\n' "$found" | tail -n 1)
printf '%s\t%s\t%s\t%s\n' "${NM_HOST:-$(uname -n)}" "$(uname -m)" "$(getconf _NPROCESSORS_ONLN)" "$found"
"""


def states(site: Site) -> dict[str, str]:
    """Return the state of each NodeManager's host. One that was restarted on another port is listed twice."""
    listed = re.findall(r"(?m)^\s*(\S+):-?\d+\s+([A-Z_]+)\s", site.yarn("list the nodes", "NodeCLI", "-list", "-all"))
    return dict(sorted(listed, key=lambda node: ({"RUNNING": 1, "UNHEALTHY": 2}.get(node[1], 0), node[0])))


def running(site: Site) -> int:
    return sum(state == "RUNNING" for state in states(site).values())


def yarn(expected: int, site: Site) -> str:
    found = states(site)
    counts = Counter(found.values())
    up = f"{counts['RUNNING']} of {len(found)} NodeManagers running"
    others = _some([f"{host} is {state}" for host, state in found.items() if state != "RUNNING"])
    seen = f"{up}; {others}" if others else up
    if counts["UNHEALTHY"]:
        raise StreamkitError(seen, fix="read the health report in `yarn node -status`; a full disk is the usual cause")
    if counts["RUNNING"] < expected or counts["LOST"]:
        fix = "start the NodeManager on each missing node, and read its log; decommission a node that is gone for good"
        raise StreamkitError(f"{seen}; expected at least {expected}, and none lost", fix=fix)
    return seen


def python(site: Site) -> str:
    total = running(site)
    probes = min(MAX_PROBES, max(1, 3 * total - 2))
    folder = site.folder({"in/probes": "probe\n" * probes, "probe.tar": _probe(site.options.python)})
    step = {"mapper": "cat", "settings": {names.INPUT_FORMAT: names.LIB + "NLineInputFormat"}}
    # The runner starts each task with the "Python" that it is given, so the probe takes that place.
    done = site.run("nodes", folder, {"archives": "probe.tar#probe", "steps": [step]}, python="probe/probe.sh")
    answers = lines_of(*done.parts.values())
    expect("the number of answers", len(answers), probes)
    nodes = site.certificate.nodes = sorted({NodeFacts(*(line + "\t" * 4).split("\t")[:5]) for line in answers})
    return f"{judge(nodes, site.options.python)}; {done.job} reached {len(nodes)} of {total} nodes"


def judge(nodes: list[NodeFacts], name: str) -> str:
    """Fail unless every node can run streamkit's tasks, and describe them."""
    faults = []
    for node in nodes:
        if not re.fullmatch(r"\d+(\.\d+)+", node.python):
            faults.append(f"{node.host} cannot start {name} ({node.path.strip()})")
        elif tuple(map(int, node.python.split("."))) < OLDEST:
            faults.append(f"{node.host} has Python {node.python}, which is too old")
    if faults:
        fix = "install Python {}.{} or later there, or name one that every node has with --python".format(*OLDEST)
        raise StreamkitError(_some(faults), fix=fix)
    kinds = sorted({f"Python {node.python.rpartition('.')[0]} on {node.cpu}" for node in nodes})
    return " and ".join(kinds) + ", so compiled requirements cannot suit every node" * (len(kinds) > 1)


def _probe(python: str) -> bytes:
    script = PROBE.replace("PYTHON", shlex.quote(python)).encode()
    member, packed = tarfile.TarInfo("probe.sh"), io.BytesIO()
    member.size, member.mode = len(script), 0o755
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(member, io.BytesIO(script))
    return packed.getvalue()


def _some(items: list[str]) -> str:
    return ", ".join(items[:NAMED]) + f" and {len(items) - NAMED} more" * (len(items) > NAMED)
