"""How answers are judged, for the states that one healthy node cannot be put in."""

from collections import defaultdict
from types import SimpleNamespace

import pytest
from support import HADOOP, streamkit

from streamkit.errors import StreamkitError
from streamkit.hadoop.certify import load, nodes
from streamkit.hadoop.certify.model import NodeFacts


def listing(*rows):
    """A site whose `yarn node -list -all` prints these nodes."""
    head = (
        f"Total Nodes:{len(rows)}\n         Node-Id\t     Node-State\tNode-Http-Address\tNumber-of-Running-Containers\n"
    )
    body = "".join(
        f"{node:>16}\t{state:>15}\t{node.split(':')[0]}:8042\t{0:>28}\n" for node, state in map(str.split, rows)
    )
    return SimpleNamespace(yarn=lambda *args: head + body)


@pytest.mark.parametrize(
    "rows, said",
    [
        pytest.param(["a:1 RUNNING", "b:1 RUNNING"], "2 of 2 NodeManagers running", id="all-up"),
        pytest.param(["a:2 RUNNING", "a:1 LOST"], "1 of 1 NodeManagers running", id="restarted-on-another-port"),
        pytest.param(["a:1 RUNNING", "b:-1 DECOMMISSIONED"], "1 of 2 NodeManagers running; b is DECOMMISSIONED"),
    ],
)
def test_nodes_that_run_or_were_retired_pass(rows, said):
    assert nodes.yarn(1, listing(*rows)) == said


@pytest.mark.parametrize(
    "rows, expected, cause",
    [
        ([], 1, "0 of 0 NodeManagers"),
        (["a:1 RUNNING", "b:1 UNHEALTHY"], 1, "b is UNHEALTHY"),
        (["a:1 RUNNING", "b:1 LOST"], 1, "b is LOST"),
        (["a:1 RUNNING", "b:1 SHUTDOWN"], 2, "b is SHUTDOWN; expected at least 2"),
    ],
)
def test_missing_lost_and_unhealthy_nodes_fail(rows, expected, cause):
    with pytest.raises(StreamkitError, match=cause):
        nodes.yarn(expected, listing(*rows))


def node(host, python, cpu="x86_64", path="/usr/bin/python3"):
    return NodeFacts(host, cpu, "8", python, path)


def test_only_the_nodes_without_a_usable_python_are_named():
    with pytest.raises(StreamkitError) as caught:
        nodes.judge(
            [node("a", "3.9.0"), node("b", "3.6.8"), node("c", "", path="not found"), node("d", "3.10.1")], "py"
        )
    assert caught.value.cause == "b has Python 3.6.8, which is too old, c cannot start py (not found)"


def test_nodes_that_differ_are_pointed_out():
    assert nodes.judge([node("a", "3.9.1"), node("b", "3.9.2")], "py") == "Python 3.9 on x86_64"
    assert "cannot suit every node" in nodes.judge([node("a", "3.9.1"), node("b", "3.9.1", "aarch64")], "py")


@pytest.mark.parametrize("numbers", [range(1), range(7, 900), range(2500, 5000)], ids=str)
def test_the_sized_jobs_expected_output_equals_a_plain_sum(numbers):
    by_key = defaultdict(list)
    for number in numbers:
        by_key[number % load.KEYS].append(number)
    assert load.sums(numbers) == sorted(f"{key}\t{len(n)}\t{sum(n)}\t{100 * len(n)}" for key, n in by_key.items())


@pytest.mark.hadoop
def test_local_mode_does_not_pass_for_a_cluster():
    said = streamkit("certify", "--hadoop", HADOOP, "--only", "hdfs-write", ok=False).stdout.decode()
    assert "this machine's own disk, and not HDFS" in said and "set fs.defaultFS" in said
    said = streamkit("certify", "--hadoop", HADOOP, "--only", "streaming", ok=False).stdout.decode()
    assert "local mode, on this machine, and not to YARN" in said and "set mapreduce.framework.name" in said
