"""Removes a run's scratch folders and kills its tasks however the run ends, even by SIGKILL."""

import os
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Self

from streamkit.errors import StreamkitError

# Each line lists the live process groups. The pipe closes when the runner ends, for whatever reason.
_SCRIPT = """
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf -- "$@" || { sleep 1; chmod -R u+rwx "$@"; rm -rf -- "$@"; }
"""


class Janitor:
    """A context that owns one new private folder in each of the given places; None is the temporary directory."""

    def __init__(self, *places: Path | None) -> None:
        name = f"_streamkit-{os.urandom(6).hex()}"  # Hadoop does not read a name that starts with "_"
        self.folders = [
            Path(place or tempfile.gettempdir(), f"{name}-{n}").absolute() for n, place in enumerate(places)
        ]
        self._groups: set[int] = set()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._watcher = subprocess.Popen(
            ["/bin/sh", "-c", _SCRIPT, "streamkit-janitor", *self.folders],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath},
            cwd="/",
            start_new_session=True,
            bufsize=0,
        )
        for folder in self.folders:
            try:
                folder.mkdir(0o700)
            except OSError as error:
                self.__exit__()
                raise StreamkitError(f"cannot write in {folder.parent}: {error.strerror}") from None
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._watcher.communicate()

    def watch(self, group: int, alive: bool) -> None:
        """Add a process group to those that must not outlive the run, or take it off."""
        with self._lock:
            (self._groups.add if alive else self._groups.discard)(group)
            if self._watcher.stdin and not self._watcher.stdin.closed:  # a failed run's threads may end after it
                self._watcher.stdin.write(f"{' '.join(map(str, self._groups))}\n".encode())
