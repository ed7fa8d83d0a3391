"""Counters, status and signs of life, all of which Hadoop reads from stderr."""

from __future__ import annotations

import _thread
import os
import time

from .context import setting, under_hadoop
from .errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

GROUP = "streamkit"
WRITTEN, ACCEPTED = "Records written", "Records accepted"
DROPPED, SKIPPED = "Stray lines dropped", "Bad records skipped"

_totals: dict[tuple[str, str], int] = {}
_sent: dict[tuple[str, str], int] = {}
_status = _sent_status = "running"
_lock = _thread.allocate_lock()


def count(name: str, amount: int = 1, group: str = "job") -> None:
    """Add to a counter. Additions are summed here and sent in batches."""
    if type(amount) is not int:
        if not hasattr(amount, "__index__"):
            raise TaskError(f"counter {name!r}: the amount must be an int, not {amount!r}")
        amount = amount.__index__()
    try:
        _totals[group, name] += amount
    except KeyError:
        _totals[group, name] = amount


def take_counters() -> dict[tuple[str, str], int]:
    """Return the totals by group and name, and start again. For tests that call a task's function."""
    totals = _totals.copy()
    _totals.clear()
    return totals


def status(message: str) -> None:
    """Set the line that Hadoop shows for this task."""
    global _status
    _status = message


def _field(text: str) -> str:
    # Hadoop ignores a counter line with an extra comma.
    return " ".join(str(text).replace(",", ";").splitlines())


def flush(alive: bool = False) -> None:
    """Send what changed since the last call."""
    global _sent_status
    with _lock:
        prefix = setting("stream.stderr.reporter.prefix", "reporter:")
        lines = []
        for (group, name), total in _totals.copy().items():
            if _sent.get((group, name)) != total:
                lines.append(f"{prefix}counter:{_field(group)},{_field(name)},{total - _sent.get((group, name), 0)}")
                _sent[group, name] = total
        if alive or _status != _sent_status:
            _sent_status = _status
            lines.append(f"{prefix}status:{' '.join(str(_status).splitlines())}")
        for line in lines:
            # One write each, starting on a fresh line: stray text on stderr may lack its newline.
            os.write(2, f"\n{line}\n".encode("utf-8", "backslashreplace"))


def keep_alive(position: Callable[[], object]) -> None:
    """Report regularly while `position` moves, so that only a task that is really stuck times out."""
    if not under_hadoop():
        return
    timeout = int(setting("mapreduce.task.timeout", "600000")) / 1000
    interval = min(5.0, timeout / 5) if timeout > 0 else 5.0

    def watch() -> None:
        last = position()
        while True:
            time.sleep(interval)
            now = position()
            flush(alive=now != last)
            last = now

    _thread.start_new_thread(watch, ())
