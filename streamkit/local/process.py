"""Runs one command on real pipes, serving its stdin, stdout and stderr together from one thread."""

import errno
import fcntl
import os
import select
import signal
import subprocess
import sys
import termios
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from streamkit.errors import StreamkitError
from streamkit.janitor import Janitor

PIPE_BYTES = 1 << 20
GRACE = 5.0  # seconds that a finished command's children may hold its stdout in silence

# Hadoop flushes a task's input 128 KiB at a time into a pipe of 64 KiB, and forgives only the last flush.
HADOOP_BUFFER, HADOOP_PIPE = 128 << 10, 64 << 10


class Cancelled(Exception):
    """Another task failed, or the user interrupted the run."""


class Stalled(StreamkitError):
    """The command would keep the job waiting for ever."""


class Process:
    def __init__(self, argv: Sequence[str], env: Mapping[str, str], folder: Path, janitor: Janitor) -> None:
        self._janitor = janitor
        # We keep the read end too: what is left in the pipe shows exactly how much the command has read.
        self._unread_end, self._stdin = os.pipe()
        self._stdout, child_out = os.pipe()
        self._stderr, child_err = os.pipe()
        self._open = {self._unread_end, self._stdin, self._stdout, self._stderr}
        self._written = 0
        self.abandoned_input = False
        try:
            for descriptor in (self._stdin, self._stdout):
                with suppress(AttributeError, OSError):  # only Linux has it, and it has a quota
                    fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
            os.set_blocking(self._stdin, False)
            self._child = start(argv, env, folder, (self._unread_end, child_out, child_err))
        except BaseException:
            self._close(*self._open)
            raise
        finally:
            os.close(child_out)
            os.close(child_err)
        janitor.watch(self._child.pid, True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self._janitor.watch(self._child.pid, False)
        self._close(*self._open)

    def _close(self, *descriptors: int) -> None:
        for descriptor in descriptors:
            self._open.remove(descriptor)
            os.close(descriptor)

    @property
    def status(self) -> int:
        return self._child.wait()

    def _consumed(self) -> int:
        return self._written - int.from_bytes(fcntl.ioctl(self._unread_end, termios.FIONREAD, bytes(4)), sys.byteorder)

    def output(
        self, blocks: Iterator[memoryview], log: Callable[[bytes], None], timeout: float, cancel: threading.Event
    ) -> Generator[bytes, None, None]:
        """Feed the command and yield its stdout until it has ended."""
        poller = select.poll()
        for descriptor in (self._stdout, self._stderr):
            poller.register(descriptor, select.POLLIN)
        poller.register(self._stdin, select.POLLOUT)
        pending: memoryview | None = memoryview(b"")
        quiet_since, consumed, trickles, pause = time.monotonic(), 0, 0, 0.05
        while not cancel.is_set():
            while pending is not None and not pending:
                if (pending := next(blocks, None)) is None:
                    poller.unregister(self._stdin)
                    self._close(self._stdin)
                quiet_since = time.monotonic()
            if self._stdout not in self._open:  # the end is near, or the command works on in silence
                pause = min(0.05, 0.0002 + (time.monotonic() - quiet_since) / 4)
            moved = 0
            for descriptor, _ in poller.poll(pause * 1000) if self._open - {self._unread_end} else self._nap(pause):
                if descriptor == self._stdin and pending:
                    with suppress(BlockingIOError):
                        sent = os.write(descriptor, pending)
                        pending, self._written, moved = pending[sent:], self._written + sent, moved + sent
                    continue
                chunk = os.read(descriptor, PIPE_BYTES if descriptor == self._stdout else 1 << 16)
                moved += len(chunk)
                if not chunk:
                    poller.unregister(descriptor)
                    self._close(descriptor)
                elif descriptor == self._stderr:
                    log(chunk)
                else:
                    yield chunk
                quiet_since = time.monotonic()
            trickles = trickles + 1 if 0 < moved < 1 << 15 else trickles - (moved >= 1 << 18 and trickles > 0)
            if 0 < moved < 1 << 15 and trickles > 8:
                time.sleep(0.002)  # let the pipes fill, instead of waking for each of the command's small writes
            if moved and self._stdout in self._open:
                continue
            if consumed != (consumed := self._consumed()):
                quiet_since = time.monotonic()
            quiet = time.monotonic() - quiet_since
            if self._child.poll() is None:
                if 0 < timeout < quiet:
                    raise Stalled(
                        f"was killed after {timeout:g} s in which it read nothing and wrote nothing",
                        fix="find what it waits for, have it report its status, or raise mapreduce.task.timeout",
                    )
            elif self._stdout not in self._open or self._child.returncode:
                self._finish(pending, blocks, log)
                return
            elif quiet > GRACE:
                raise Stalled(
                    "ended, but left a child process that holds its output open",
                    fix="wait for the child, or start it with its stdout redirected",
                )
        raise Cancelled

    def _nap(self, seconds: float) -> list[tuple[int, int]]:
        time.sleep(seconds)
        return []

    def _finish(self, pending: memoryview | None, blocks: Iterator[memoryview], log: Callable[[bytes], None]) -> None:
        """Collect the rest of the log, and see whether Hadoop would have met a broken pipe."""
        if self._stderr in self._open:
            os.set_blocking(self._stderr, False)
            with suppress(BlockingIOError):
                log(os.read(self._stderr, PIPE_BYTES))
        log(b"")
        total, room = self._written + len(pending or b""), self._consumed() + HADOOP_PIPE
        while total - total % HADOOP_BUFFER <= room:
            if (block := next(blocks, None)) is None:
                return
            total += len(block)
        self.abandoned_input = True


def start(
    argv: Sequence[str], env: Mapping[str, str], folder: Path, streams: tuple[int | None, ...], own_group: bool = True
) -> "subprocess.Popen[bytes]":
    stdin, stdout, stderr = streams
    try:
        return subprocess.Popen(
            argv, stdin=stdin, stdout=stdout, stderr=stderr, env=env, cwd=folder, start_new_session=own_group
        )
    except OSError as error:
        if error.errno != errno.ENOEXEC or argv[0] == "/bin/sh":
            raise
        return start(["/bin/sh", *argv], env, folder, streams, own_group)  # as Java does without a #! line
