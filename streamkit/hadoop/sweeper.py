"""Kills a run's job and removes its folders on the cluster however the run ends, even by SIGKILL.

A process of its own hears what would have to be undone, and does it once the pipe from the runner closes.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Self

from streamkit.hadoop.client import Client, TimedOut
from streamkit.hadoop.options import Options
from streamkit.plan.result import Observer

UNDONE = "could not "


class Sweeper:
    def __init__(self, hadoop: str, limit: float, observer: Observer) -> None:
        self._hadoop, self._limit, self._observer = hadoop, limit, observer
        self._chores: dict[str, list[str]] = {}

    def __enter__(self) -> Self:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as s; s.sweep()", self._hadoop, str(self._limit)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            text=True,
        )
        return self

    def __exit__(self, *exception: object) -> None:
        if killing := [doing for doing in self._chores if doing.startswith("kill ")]:
            self._observer.say(f"asking Hadoop to {killing[0]}")
        undone = self._process.communicate()[0].splitlines()
        for doing in self._chores if self._process.returncode else undone:
            self._observer.warn(f"{UNDONE}{doing}")

    def plan(self, doing: str, args: list[str] | None) -> None:
        """Add a client command to those that run at the end, last first, or take it off."""
        if args:
            self._chores[doing] = args
        else:
            self._chores.pop(doing, None)
        print(json.dumps(self._chores), file=self._process.stdin, flush=True)


def sweep() -> None:
    chores: dict[str, list[str]] = {}
    for line in sys.stdin:
        chores = json.loads(line)
    undone = []
    with tempfile.TemporaryDirectory(prefix="_streamkit-") as folder:
        client = Client(Options(hadoop=sys.argv[1], command_limit=float(sys.argv[2])), Path(folder))
        for doing, args in reversed(chores.items()):
            try:
                reply = client.ask(args)
                if reply.status and not re.search(b"already|Could not find job", reply.out):  # nothing to kill
                    undone.append(doing)
            except TimedOut:
                undone.append(doing)
    sys.stdout.writelines(f"{doing}\n" for doing in undone)
