"""Shows a run on stderr while it lasts: a bar on a terminal, plain lines elsewhere."""

import re
import sys
import threading
import time
from collections import Counter
from pathlib import Path
from typing import Any

from streamkit.plan.result import Observer, TaskName

LINES_PER_TASK, LINES_IN_ALL = 20, 200
BAR_AFTER, LINE_EVERY = 0.2, 10.0  # seconds


def printable(text: str) -> str:
    """Keep control characters in keys and logs from acting on the terminal."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


class Console(Observer):
    def __init__(self, quiet: bool = False, logs: Path | None = None) -> None:
        self._quiet, self._logs = quiet, logs
        self._lock = threading.RLock()
        self._bar: Any = None
        self._label, self._done, self._total = "", 0, 0
        self._shown_at = self._began = time.monotonic()
        self._logged: Counter[TaskName] = Counter()
        self._printed = 0
        if logs:
            logs.mkdir(parents=True, exist_ok=True)

    def say(self, message: str) -> None:
        if not self._quiet:
            self._print(message)

    def warn(self, message: str) -> None:
        self._print(f"warning: {message}")

    def _print(self, message: str) -> None:
        with self._lock:
            (self._bar.write if self._bar is not None else print)(printable(message), file=sys.stderr)

    def phase(self, label: str, total: int) -> None:
        with self._lock:
            self._end_bar()
            self._label, self._done, self._total, self._shown_at = label, 0, total, time.monotonic()
            if not sys.stderr.isatty():
                self.say(label)

    def advance(self, amount: int) -> None:
        with self._lock:
            self._done += amount
            now = time.monotonic()
            if self._bar is not None:
                self._bar.update(amount)
            elif self._quiet or now - self._began < BAR_AFTER:
                pass
            elif sys.stderr.isatty():
                from tqdm import tqdm

                layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
                self._bar = tqdm(
                    desc=self._label, total=self._total, initial=self._done, leave=False, bar_format=layout
                )
            elif now - self._shown_at > LINE_EVERY:
                self._shown_at = now
                self.say(f"{self._label} {100 * self._done // max(self._total, 1)}%")

    def log(self, task: TaskName, text: bytes) -> None:
        with self._lock:
            if self._logs:
                with (self._logs / f"{str(task).replace('/', '-')}.log").open(
                    "ab" if self._logged[task] else "wb"
                ) as log:
                    log.write(text)
            room = max(0, min(LINES_PER_TASK - self._logged[task], LINES_IN_ALL - self._printed))
            self._logged[task] += text.count(b"\n")
            for line in text.split(b"\n", room)[:-1]:
                self._printed += 1
                self.say(f"[{task}] {line[:1000].decode(errors='replace')}")

    def _end_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def close(self) -> None:
        self._end_bar()
        if hidden := self._logged.total() - self._printed:
            where = f"they are in {self._logs}" if self._logs else "--logs DIR keeps them all"
            self.say(f"{hidden:,} more lines of the tasks' logs are not shown; {where}")
