"""Puts what Java says about a failed job in the user's terms."""

import re

from streamkit.errors import StreamkitError
from streamkit.hadoop.client import gist, refusal
from streamkit.plan.inputs import BAD_PATH
from streamkit.plan.settings import RECURSIVE
from streamkit.plan.tasklog import exit_meaning

# What Hadoop says, what that means, and the fix. Each says more than the exit status that may come with it.
TASK_FAULTS = (
    (
        r"(?:Timed out after|task timeout set:) (\d+)(?: secs|s, taskTimedOut: true)",
        "was killed after {0} s in which it read nothing and wrote nothing",
        "find what it waits for, have it report its status, or raise mapreduce.task.timeout",
    ),
    (
        r"beyond (?:the ')?(?i:physical|virtual)'? memory limit.*?Current usage: (.*? used)",
        "was killed for using too much memory: {0}",
        "raise --task-memory; Java's heap and the task's own process share it",
    ),
    (
        r'Cannot run program "(.*?)"',
        "could not start: the node has no Python {0!r}",
        "name the nodes' Python 3.9 or later with --python",
    ),
    (
        r"Too many counters: \d+ max=(\d+)",
        "made more than Hadoop's limit of {0} counters",
        "count with records instead, or raise mapreduce.job.counters.max",
    ),
)
LEFT_INPUT = (
    "ended without reading all of its input, which Hadoop takes for a broken pipe",
    "read to the end, as with `cat > /dev/null` after `head`",
)


def known_fault(java: str) -> tuple[str, str] | None:
    for pattern, cause, fix in TASK_FAULTS:
        if found := re.search(pattern, java):
            return cause.format(*found.groups()), fix
    return None


def other_fault(java: str) -> tuple[str, str]:
    """Explain a task whose log shows no failure, or could not be fetched."""
    if found := re.search(r"subprocess failed with code (\d+)", java):
        return exit_meaning(int(found[1])), ""
    if re.search("Broken pipe|Stream closed", java):
        return LEFT_INPUT
    return f"failed in Hadoop: {root_cause(java)}", ""


def root_cause(java: str) -> str:
    causes = re.findall(r"^(?:Caused by: |Error: |java\.lang\.Exception: )(.+)", java, re.M)
    return causes[-1][:500] if causes else gist(java.splitlines()) or "no reason was given"


def not_submitted(label: str, output: str) -> StreamkitError:
    if found := re.search(r"Input path does not exist: (.*)|Input Pattern (.*) matches 0 files", output):
        return StreamkitError(f"the input {found[1] or found[2]} does not exist or matches nothing", status=BAD_PATH)
    if found := re.search(r"Not a file: (.*)", output):
        fix = f"name the files with a glob, or set {RECURSIVE} to true"
        return StreamkitError(
            f"the input holds a folder, {found[1]}, and Hadoop fails on that", fix=fix, status=BAD_PATH
        )
    return refusal(f"submit {label}", output.partition("Usage: ")[0])
