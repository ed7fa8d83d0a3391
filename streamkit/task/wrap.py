"""`python3 -m streamkit.task.wrap (--prefix=P | --descriptor) -- COMMAND...`: pass on a program's records alone."""

from __future__ import annotations

import errno
import fcntl
import os
import select
import signal
import sys
import time
from contextlib import suppress

from . import lines, report
from .context import GRACE, under_hadoop
from .errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import NoReturn

RECORDS_DESCRIPTOR = 3  # low enough for `>&3` in any shell
RECORDS_ENV = {"STREAMKIT_RECORDS_FD": str(RECORDS_DESCRIPTOR), "STREAMKIT_RECORDS": f"/dev/fd/{RECORDS_DESCRIPTOR}"}
BLOCK = 1 << 18
FORWARDED = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2)

_NO_PREFIX = b"\r"  # no line holds it, as it ends one


def prefix_problem(prefix: str) -> str:
    unusable = not prefix or "\n" in prefix or "\r" in prefix
    return f"the prefix {prefix!r} is empty or holds a line break\n  fix: use a mark such as @@" if unusable else ""


def sift(chunks: Iterable[bytes], prefix: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield (records, noise). A record runs from a line's first prefix to its end. Long lines pass in pieces."""
    held, in_record = b"", False
    for chunk in lines.unix_ends(chunks):
        if in_record:
            rest, end, chunk = chunk.partition(b"\n")
            in_record = not end
            yield rest + end, b""
        chunk = held + chunk
        cut = chunk.rfind(b"\n") + 1
        yield _sift_lines(chunk[:cut], prefix)
        held, found, record = chunk[cut:].partition(prefix)
        if found:
            yield record, held and held + b"\n"
            held, in_record = b"", True
        elif len(held) > BLOCK:  # its end may be the start of a prefix
            yield b"", held[: -len(prefix)]
            held = held[-len(prefix) :]
    yield b"\n" * in_record, held and held + b"\n"


def _sift_lines(block: bytes, prefix: bytes) -> tuple[bytes, bytes]:
    if block.startswith(prefix):
        records = block[len(prefix) :].replace(b"\n" + prefix, b"\n")
        if len(block) - len(records) == len(prefix) * records.count(b"\n"):
            return records, b""
    cut = [line.partition(prefix) for line in block.split(b"\n")]
    kept, noise = [record for _, found, record in cut if found], [before for before, _, _ in cut if before]
    return b"\n".join([*kept, b""]), b"\n".join([*noise, b""])


class _Program:
    """The wrapped program. It reads our stdin itself, so there is nothing to feed and nothing to deadlock."""

    def __init__(self, argv: list[str], outputs: list[int], env: dict[str, str]) -> None:
        """`pipes` gets the read end of a pipe for each of the program's descriptors in `outputs`."""
        ends = [os.pipe() for _ in outputs]
        self.pipes = [ours for ours, _ in ends]
        self.status: int | None = None
        if sys.platform == "linux":
            with suppress(OSError):  # there is a quota
                fcntl.fcntl(self.pipes[0], 1031, BLOCK)  # F_SETPIPE_SZ, which Python names from 3.10 on
        actions = [(os.POSIX_SPAWN_DUP2, theirs, number) for (_, theirs), number in zip(ends, outputs)]
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, FORWARDED)  # until there is a process to pass them to
        self._pid = _spawn(argv, env, actions, mask)
        for number in FORWARDED:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._forward)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for _, theirs in ends:
            os.close(theirs)

    def _forward(self, number: int, frame: object) -> None:
        if self.status is not None:
            _exit_like(-number)
        with suppress(ProcessLookupError):
            os.kill(self._pid, number)

    def wait(self, flags: int = 0) -> int | None:
        if self.status is None:
            pid, status = os.waitpid(self._pid, flags)
            self.status = os.waitstatus_to_exitcode(status) if pid else None
        return self.status

    def records(self) -> Iterator[bytes]:
        """Read the first pipe. A program that has failed is not waited for, whoever still holds the pipe."""
        pipe, silent = self.pipes[0], 0.0
        while True:
            if select.select([pipe], [], [], 0.1)[0]:
                if not (chunk := os.read(pipe, BLOCK)):
                    return
                yield chunk
                silent = 0.0
                if len(chunk) < BLOCK // 8:
                    time.sleep(0.002)  # let the pipe fill, instead of waking for each small write
            elif self.status is None:
                self.wait(os.WNOHANG)
            elif self.status:
                return
            elif (silent := silent + 0.1) > GRACE:
                raise TaskError(
                    "the program ended, but left a child process that holds its output open\n"
                    "  fix: wait for the child, or start it with its output redirected"
                )

    def noise(self) -> Iterator[bytes]:
        """Read the second pipe, up to the first pause after the program's end."""
        while True:
            ended = self.status is not None
            if select.select(self.pipes[1:], [], [], 0 if ended else 0.1)[0]:
                if not (chunk := os.read(self.pipes[1], BLOCK)):
                    return
                yield chunk
            elif ended:
                return


def _spawn(argv: list[str], env: dict[str, str], actions: list[tuple[int, int, int]], mask: Iterable[int]) -> int:
    """Start a program as Hadoop does: a shipped file comes before the PATH, and needs no #! line."""
    program = os.path.abspath(argv[0]) if under_hadoop() and os.path.isfile(argv[0]) else argv[0]
    ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
    try:
        return os.posix_spawnp(program, argv, env, file_actions=actions, setsigmask=mask, setsigdef=ignored_by_python)
    except OSError as error:
        if error.errno == errno.ENOEXEC and program != "/bin/sh":
            return _spawn(["/bin/sh", program, *argv[1:]], env, actions, mask)
        if error.errno != errno.ENOENT:
            problem = error.strerror
        elif "/" in program and os.path.isfile(program):
            problem = "its #! line names an interpreter that is not installed, or has a Windows (CRLF) line end"
        else:
            problem = "there is no such program"
        sys.stderr.write(f"streamkit: cannot start {argv[0]}: {problem}\n")
        sys.exit(127 if error.errno == errno.ENOENT else 126)


def _log(noise: bytes) -> None:
    if noise:
        report.count(report.DROPPED, noise.count(b"\n"), report.GROUP)
    start = 0
    while start < len(noise):
        # A write of this size is atomic, so none of the program's own counter lines lands inside a line of noise.
        end = noise.rfind(b"\n", start, start + select.PIPE_BUF) + 1 or start + select.PIPE_BUF
        start += os.write(2, noise[start:end])


def _log_all(chunks: Iterable[bytes]) -> None:
    for _, noise in sift(chunks, _NO_PREFIX):
        _log(noise)


def _send(records: bytes) -> None:
    rest = memoryview(records)
    while rest:
        rest = rest[os.write(1, rest) :]


def _environment() -> dict[str, str]:
    env = dict(os.environ)
    if sys.flags.utf8_mode and "PYTHONUTF8" not in env and env.get("LC_CTYPE", "").upper().endswith(("UTF-8", "UTF8")):
        env["LC_CTYPE"] = "C"  # Python replaced the C locale for itself, which would change what awk or tr does
    return env


def _relay(program: _Program, prefix: str) -> None:
    if not prefix:
        for chunk in program.records():
            _send(chunk)
        return
    any_record = any_noise = False
    for records, noise in sift(program.records(), os.fsencode(prefix)):
        _send(records)
        _log(noise)
        any_record, any_noise = any_record or bool(records), any_noise or bool(noise)
    if any_noise and not any_record:
        sys.stderr.write(f"streamkit: no line of the program's output has the prefix {prefix!r}\n")


def _exit_like(status: int) -> NoReturn:
    if status < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # ours would overwrite the program's
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status if status >= 0 else 128 - status)


def run(argv: list[str], prefix: str) -> NoReturn:
    """Run a program and end as it does. With no prefix, its records are what it writes to RECORDS_DESCRIPTOR."""
    logger, failed = None, 0
    if prefix:
        program = _Program(argv, [1], _environment())
    else:
        import threading

        program = _Program(argv, [RECORDS_DESCRIPTOR, 1], {**_environment(), **RECORDS_ENV})
        logger = threading.Thread(target=_log_all, args=[program.noise()], daemon=True)
        logger.start()
    try:
        _relay(program, prefix)
    except BrokenPipeError:  # the reader has seen enough
        failed = -signal.SIGPIPE
    except (OSError, TaskError) as error:
        sys.stderr.write(f"streamkit: {error}\n")
        failed = 1
    os.close(program.pipes[0])
    status = program.wait()
    if logger:
        logger.join()
    report.flush()
    _exit_like(failed or status or 0)


def main(args: list[str]) -> None:
    if args[:1] == ["--prefix"]:
        args = ["=".join(args[:2]), *args[2:]]
    if len(args) < 3 or args[1] != "--" or not (args[0] == "--descriptor" or args[0].startswith("--prefix=")):
        sys.exit(f"usage: {__doc__}")
    prefix = args[0].partition("=")[2]
    if args[0] != "--descriptor" and (problem := prefix_problem(prefix)):
        sys.exit(f"streamkit: {problem}")
    run(args[2:], prefix)


if __name__ == "__main__":
    main(sys.argv[1:])
