"""What all the parts of one run share: the client, the clock and the list of what to undo."""

import math
import time
from typing import NamedTuple

from streamkit.hadoop.client import Client, TimedOut
from streamkit.hadoop.kit import Kit
from streamkit.hadoop.options import Options
from streamkit.hadoop.sweeper import Sweeper
from streamkit.plan.result import Observer


class Session(NamedTuple):
    options: Options
    observer: Observer
    client: Client
    kit: Kit
    sweeper: Sweeper
    began: float  # by time.monotonic

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.began

    def left(self) -> float:
        """Return the seconds that the run may still take."""
        left = math.inf if self.options.time_limit is None else self.options.time_limit - self.elapsed
        if left <= 0:
            raise self.overdue()
        return left

    def brief(self) -> float:
        """Return the limit for a command that moves no data."""
        return min(self.left(), self.options.command_limit)

    def overdue(self, state: str = "", fix: str = "") -> TimedOut:
        cause = f"the job was stopped at its time limit of {self.options.time_limit:g} s{state and f', {state}'}"
        return TimedOut(cause, fix=fix or "raise --time-limit")

    def fs(self, args: list[str], doing: str) -> None:
        self.client.run(self.client.fs(*args), doing, self.brief())

    def move_data(self, args: list[str], doing: str) -> None:
        self.client.run(self.client.fs(*args), doing, self.left())

    def remove_later(self, path: str, needed: bool = True) -> None:
        args = self.client.fs("-rm", "-r", "-f", "-skipTrash", path)
        self.sweeper.plan(f"remove {path}", args if needed else None)
