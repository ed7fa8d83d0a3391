"""Keeps records away from the standard descriptors, which every library and child process shares."""

from __future__ import annotations

import io
import os
import sys

from .context import under_hadoop
from .errors import TaskError

INPUT_VARIABLE = "STREAMKIT_INPUT"

_records: int | None = None
claimed_late = False

if under_hadoop():
    # Hadoop ships files as links. Python follows the script's, and so misses the modules that were shipped beside it.
    sys.path.append(os.getcwd())


def claim_stdout(early: bool = False) -> int:
    """Return the descriptor for records. From the first call on, descriptor 1 leads to the task's log."""
    global _records, claimed_late
    if _records is None:
        # Nothing is flushed first: what Python or C still buffer belongs in the log too.
        _records = os.dup(1)
        os.dup2(2, 1)
        claimed_late = not early
        sys.stdout.flush()
        if sys.stdout is sys.__stdout__:  # printing a record that is not UTF-8 must not fail the task
            sys.stdout = open(1, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
    return _records


def claim_stdin() -> io.FileIO:
    """Return the task's input. A child process that reads descriptor 0 can then not swallow records."""
    if INPUT_VARIABLE in os.environ:  # a replay, which leaves stdin to the debugger
        return io.FileIO(os.environ.pop(INPUT_VARIABLE))
    if isinstance(sys.stdin, io.TextIOWrapper):
        try:
            sys.stdin.reconfigure(errors=sys.stdin.errors)  # refused once text has been read ahead
        except io.UnsupportedOperation:
            raise TaskError(
                "the script read from sys.stdin before task.run_*, and records read ahead would be lost\n"
                "  fix: pass stream=True and take the first record from the iterator"
            ) from None
    source = io.FileIO(os.dup(0))
    if not source.isatty():
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
    return source
