"""Keeps runs out of each other's way. The data is safe without it: see `batch`.

A lock is an empty file whose name says who holds it, so it is never half written, and deleting a dead run's lock
cannot hit a newer one. A run makes its own, and then holds the folder if it sees no other.
"""

from __future__ import annotations

import hashlib
import os
import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from streamkit.concat.batch import Workspace
from streamkit.errors import StreamkitError

TRIES = 4
_LOCK = re.compile(
    r"lock-(?P<run>(?P<host>.*)-(?P<machine>\w+)-(?P<boot>\w+)-(?P<space>\d+)-(?P<pid>\d{1,9})-(?P<start>\d+)-\w+)"
    r"-(?P<attempt>\d+)"
).fullmatch


class Busy(StreamkitError):
    pass


class Overtaken(Busy):
    """Another attempt at the same Hadoop task, or a run with --break-locks, has the folder now."""


def _text(path: str) -> str:
    try:
        return Path(path).read_text("latin-1")
    except OSError:
        return ""


def _here() -> tuple[str, str, str]:
    """Name this machine, its present boot, and the namespace in which our process ids mean something."""
    texts = (os.uname().nodename + _text("/etc/machine-id"), _text("/proc/sys/kernel/random/boot_id"))
    machine, boot = (hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts)
    return machine, boot, str(os.stat("/proc/self/ns/pid").st_ino if os.path.exists("/proc/self/ns/pid") else 0)


def _process(pid: int) -> tuple[str, str]:
    """Return a process's state and starting time, where the system tells."""
    fields = _text(f"/proc/{pid}/stat").rpartition(")")[2].split()
    return (fields[0], fields[19]) if fields else ("", "0")


def new_run() -> str:
    host = re.sub(r"[^A-Za-z0-9.-]", "_", os.uname().nodename)[:64]
    return "-".join((host, *_here(), str(os.getpid()), _process(os.getpid())[1], os.urandom(4).hex()))


def _is_dead(lock: re.Match[str]) -> bool:
    machine, boot, space = _here()
    if lock["machine"] != machine or lock["boot"] != boot or lock["space"] != space:
        return lock["machine"] == machine and lock["boot"] != boot
    try:
        os.kill(int(lock["pid"]), 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    state, start = _process(int(lock["pid"]))
    return state == "Z" or bool(state and start != lock["start"])


def _locks(space: Workspace) -> list[re.Match[str]]:
    return list(filter(None, map(_LOCK, space.names())))


def clear(space: Workspace, everything: bool) -> None:
    """Delete the locks of dead runs, or all."""
    for lock in _locks(space):
        if everything or _is_dead(lock):
            space.storage.delete(f"{space.path}/{lock[0]}")


def taken_by(space: Workspace, run: str) -> bool:
    return any(lock["run"] == run for lock in _locks(space))


def _busy(lock: re.Match[str], run: str) -> Busy:
    return (Overtaken if lock["run"] == run else Busy)(
        f"another run has this folder: process {lock['pid']} on {lock['host']}",
        fix="wait for it, or pass --break-locks if it is dead",
    )


def check_free(space: Workspace) -> None:
    for lock in _locks(space):
        if not _is_dead(lock):
            raise _busy(lock, "")


def _rivals(space: Workspace, run: str, attempt: int) -> list[re.Match[str]]:
    found = []
    for lock in _locks(space):
        if int(lock["attempt"]) < attempt if lock["run"] == run else _is_dead(lock):
            space.storage.delete(f"{space.path}/{lock[0]}")
        elif (lock["run"], int(lock["attempt"])) != (run, attempt):
            found.append(lock)
    return found


def _acquire(space: Workspace, mine: str, run: str, attempt: int) -> None:
    for left in reversed(range(TRIES)):
        try:
            space.storage.make_folder(space.path)
            space.storage.create(mine, [])
        except (FileNotFoundError, FileExistsError):  # a run that was leaving took the empty workspace along
            if not left:
                raise
            continue
        if not (rivals := _rivals(space, run, attempt)):
            return
        space.storage.delete(mine)
        if not left:
            raise _busy(rivals[0], run)
        time.sleep(random.uniform(0, 0.05))  # two runs that came together have both stepped back


@contextmanager
def held(space: Workspace, run: str, attempt: int) -> Iterator[None]:
    mine = f"{space.path}/lock-{run}-{attempt}"
    try:
        _acquire(space, mine, run, attempt)
        try:
            yield
        except (OSError, StreamkitError):
            if not space.storage.stat(mine):
                raise Overtaken("another run took this folder over") from None
            raise
    finally:
        with suppress(OSError):  # the workspace stays unless it is empty
            space.storage.delete(mine)
            space.storage.delete(space.path)
