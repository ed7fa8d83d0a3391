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
from collections.abc import Callable, Container, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from streamkit.errors import StreamkitError
from streamkit.janitor import Janitor
from streamkit.task.context import GRACE

PIPE_BYTES, NARROW_PIPE = 1 << 20, 64 << 10
LONGEST_NAP = 12.0  # milliseconds
LOG_GRACE = 1.0  # seconds that a finished command's children may hold its stderr

# Hadoop flushes a task's input 128 KiB at a time into a pipe of 64 KiB, and forgives only the last flush.
HADOOP_BUFFER, HADOOP_PIPE = 128 << 10, 64 << 10


class Cancelled(Exception):
    """Another task failed, or the user interrupted the run."""


class Stalled(StreamkitError):
    """The command would keep the job waiting for ever."""


class Block(NamedTuple):
    """Input for a command. If a file holds it at `offset`, Linux can pass it on without a copy."""

    data: memoryview
    file: int | None = None
    offset: int = 0

    def send(self, pipe: int) -> int:
        sent = 0
        if self.file is not None and hasattr(os, "splice"):
            with suppress(OSError):  # not every file system can
                sent = os.splice(self.file, pipe, len(self.data), self.offset, flags=os.SPLICE_F_NONBLOCK)
        return sent or os.write(pipe, self.data)


class Process:
    def __init__(self, argv: Sequence[str], env: Mapping[str, str], folder: Path, janitor: Janitor) -> None:
        self._janitor = janitor
        # We keep the read end too: what is left in the pipe shows exactly how much the command has read.
        self._unread_end, self._stdin = os.pipe()
        self._stdout, child_out = os.pipe()
        self._stderr, child_err = os.pipe()
        self._open = {self._unread_end, self._stdin, self._stdout, self._stderr}
        self._written, self._pending = 0, Block(memoryview(b""))
        self._room, self._nap = NARROW_PIPE, 0.0
        self.abandoned_input = False
        try:
            with suppress(AttributeError, OSError):  # only Linux has it, and it has a quota
                for descriptor in (self._stdin, self._stdout):
                    fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
                self._room = PIPE_BYTES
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
        self, blocks: Iterator[Block], log: Callable[[bytes], None], timeout: float, cancel: threading.Event
    ) -> Generator[bytes, None, None]:
        """Feed the command and yield its stdout until it has ended."""
        quiet_since, consumed, ended = time.monotonic(), 0, False
        while not cancel.is_set():
            if self._refill(blocks) and not ended:  # the time that the input took is not the command's
                quiet_since = time.monotonic()
            # Looked at before the pipes, so that empty pipes prove that we have all that it wrote.
            if not ended and (ended := self._child.poll() is not None):
                quiet_since = time.monotonic()
            if ended and not self._open & {self._stdout, self._stderr}:
                return self._finish(blocks, log)
            written, chunk, logged = self._exchange(time.monotonic() - quiet_since)
            if logged:
                log(logged)
            if chunk:
                yield chunk
            moved = max(written, len(chunk), len(logged) * self._room // NARROW_PIPE)
            if moved and (self._pending.data or self._stdin not in self._open):  # else it may be waiting for us
                self._let_pipes_fill(moved)
            if chunk or (not ended and (moved or consumed != (consumed := self._consumed()))):
                quiet_since = time.monotonic()
            elif not ended:
                if 0 < timeout < time.monotonic() - quiet_since:
                    raise Stalled(
                        f"was killed after {timeout:g} s in which it read nothing and wrote nothing",
                        fix="find what it waits for, have it report its status, or raise mapreduce.task.timeout",
                    )
            elif self._stdout not in self._open or self.status:
                if time.monotonic() - quiet_since > LOG_GRACE:
                    return self._finish(blocks, log)
            elif time.monotonic() - quiet_since > GRACE:
                raise Stalled(
                    "ended, but left a child process that holds its output open",
                    fix="wait for the child, or start it with its stdout redirected",
                )
        raise Cancelled

    def _let_pipes_fill(self, moved: int) -> None:
        """Wake seldom for a command that moves little at a time, but before a pipe holds it up."""
        if moved > self._room // 2:
            self._nap /= 4
        elif moved < self._room // 8:
            self._nap = min(1.5 * self._nap + 0.02, LONGEST_NAP)
        if self._nap >= 1 and self._stdout in self._open:
            poller = select.poll()
            poller.register(self._stdout, 0)  # only its end cuts the nap short
            poller.poll(int(self._nap))

    def _refill(self, blocks: Iterator[Block]) -> bool:
        needed = not self._pending.data and self._stdin in self._open
        while not self._pending.data and self._stdin in self._open:
            if (block := next(blocks, None)) is None:
                self._close(self._stdin)
            else:
                self._pending = block
        return needed

    def _exchange(self, quiet: float) -> tuple[int, bytes, bytes]:
        """Wait briefly for any pipe. Return the number of bytes written, and those read from stdout and stderr."""
        poller = select.poll()
        for descriptor in self._open - {self._unread_end}:
            poller.register(descriptor, select.POLLOUT if descriptor == self._stdin else select.POLLIN)
        watched = self._open & {self._stdout, self._stderr}
        ready = dict(poller.poll(50 if watched else 0))
        if not watched and not ready:  # it is about to exit, or works on in silence
            time.sleep(min(0.05, 0.0001 + quiet / 4))
        written = 0
        if self._stdin in ready:
            with suppress(BlockingIOError):
                written = self._pending.send(self._stdin)
            data, file, offset = self._pending
            self._pending, self._written = Block(data[written:], file, offset + written), self._written + written
        return written, self._read(self._stdout, ready), self._read(self._stderr, ready)

    def _read(self, descriptor: int, ready: Container[int]) -> bytes:
        if descriptor not in ready:
            return b""
        if not (chunk := os.read(descriptor, PIPE_BYTES)):
            self._close(descriptor)
        return chunk

    def _finish(self, blocks: Iterator[Block], log: Callable[[bytes], None]) -> None:
        """End the log, and see whether Hadoop would have met a broken pipe."""
        log(b"")
        total, room = self._written + len(self._pending.data), self._consumed() + HADOOP_PIPE
        while total - total % HADOOP_BUFFER <= room:
            if (block := next(blocks, None)) is None:
                return
            total += len(block.data)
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
