"""What a task can learn about its job. Hadoop passes all of it in the environment."""

from __future__ import annotations

import os

from .errors import TaskError

PARAM_PREFIX = "STREAMKIT_PARAM_"
NEVER_SPLIT = 1 << 62  # as the smallest split size, which is how a step asks for whole files
GRACE = 5.0  # seconds that a finished program's children may hold its output open in silence


def env_name(name: str) -> str:
    """Return the variable under which Hadoop exports a setting."""
    return "".join(char if char.isascii() and char.isalnum() else "_" for char in name)


def setting(name: str, default: str = "") -> str:
    """Return a Hadoop setting such as `mapreduce.job.reduces`."""
    return os.environ.get(env_name(name), default)


def param(name: str, default: str | None = None) -> str:
    """Return a job parameter. Without a default, a missing one is an error."""
    value = os.environ.get(PARAM_PREFIX + env_name(name), default)
    if value is None:
        raise TaskError(
            f"the job has no parameter {name!r}\n"
            f"  fix: add it under params: in job.yaml, pass --param {name}=VALUE, "
            f"or set {PARAM_PREFIX}{env_name(name)}"
        )
    return value


def input_file() -> str:
    """Return the URI of the file that this mapper reads, or "" in a reducer or a shell pipeline."""
    return os.environ.get("mapreduce_map_input_file", "")  # noqa: SIM112


def input_name() -> str:
    """Return that file's name without its folder, such as `orders.csv`."""
    return input_file().rpartition("/")[2]


def under_hadoop() -> bool:
    """Tell Hadoop and the emulator from a shell."""
    return "mapreduce_task_id" in os.environ
