"""Reports an error in user code: its own traceback for people, and a one-line note for the runner."""

from __future__ import annotations

import os
import sys

from .context import input_file, setting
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
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(_RUNTIME)]
    for frame in summary.stack:
        frame.line  # noqa: B018  (loads the source line while the path is still whole)
        frame.filename = frame.filename.removeprefix(os.getcwd() + os.sep)
    if isinstance(error, TaskError):
        return "".join(summary.stack.format()) + f"streamkit: {error}\n"
    misshapen = not summary.stack and ("unpack" in str(error) or "not iterable" in str(error))
    return "".join(summary.format()) + ("  fix: the function must yield (key, value) pairs\n" if misshapen else "")


def note(kind: str, **facts: Any) -> None:
    """Tell the runner about a record, on one line of stderr. `streamkit.plan.notes` reads it."""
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
