"""Reports an error in user code: its own traceback for people, and a one-line note for the runner."""

from __future__ import annotations

import os
import sys

from .context import input_file, setting, under_hadoop
from .errors import TaskError
from .wire import WIRE_VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

NOTE = "streamkit-note:"
DEBUG_VARIABLE = "STREAMKIT_DEBUG"
SHOWN = 300  # characters of a record in a message

_RUNTIME = os.path.dirname(__file__) + os.sep


def describe(error: BaseException) -> str:
    """Format an error without the runtime's frames."""
    import traceback

    summary = traceback.TracebackException.from_exception(error)
    _trim(summary)
    if isinstance(error, TaskError):
        return "".join(summary.stack.format()) + f"streamkit: {error}\n"
    fix = _unshipped(error) if under_hadoop() else ""
    if not summary.stack and ("unpack" in str(error) or "not iterable" in str(error)):
        fix = "the function must yield (key, value) pairs"
    return "".join(summary.format()) + (f"  fix: {fix}\n" if fix else "")


def _trim(summary: Any) -> None:
    """Drop our frames and the task's scratch folder, also from the errors that led to this one."""
    pending = [summary]
    for summary in pending:
        summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(_RUNTIME)]
        for frame in summary.stack:
            frame.line  # noqa: B018  (loads the source line while the path is still whole)
            frame.filename = frame.filename.removeprefix(os.getcwd() + os.sep)
        if isinstance(getattr(summary, "filename", None), str):  # of a SyntaxError
            summary.filename = summary.filename.removeprefix(os.getcwd() + os.sep)
        pending += filter(None, (summary.__cause__, summary.__context__))


def _unshipped(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"add {error.name.partition('.')[0]} under files: in job.yaml, or its package under requirements:"
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str):
        name = error.filename.removeprefix(os.getcwd() + os.sep)
        if not os.path.isabs(name):
            return f"a task's folder holds only what is shipped, so add {name} under files: in job.yaml"
    return ""


def note(kind: str, **facts: Any) -> None:
    """Tell the runner about a record, on one line of stderr. `streamkit.plan.tasklog` reads it."""
    import json

    facts.update(kind=kind, input=input_file(), start=int(setting("mapreduce.map.input.start", "0")))
    sys.stderr.write(f"\n{NOTE}{json.dumps(facts)}\n")
    sys.stderr.flush()


def fail(error: BaseException, number: int = 0, record: str = "", key: str = "") -> NoReturn:
    """End the task. `number` counts the task's input lines from 1; `record` and `key` are ready to be shown."""
    text = describe(error)
    if WIRE_VARIABLE in os.environ and DEBUG_VARIABLE not in os.environ:  # a runner started this task
        note("failed", error=text, number=number, record=record, key=key)
    elif record:
        text += f"  record{f' on input line {number}' if number else ''}: {record}\n"
    elif key:
        text += f"  key: {key}\n"
    sys.stderr.write("\n" + text)
    if os.environ.get(DEBUG_VARIABLE) and error.__traceback__:
        import pdb

        pdb.post_mortem(error.__traceback__)
    sys.exit(1)
