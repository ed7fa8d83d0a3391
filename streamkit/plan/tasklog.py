"""Reads a task's stderr: Hadoop's counter lines, the runtime's notes, and the log that is left."""

import re
import signal
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from streamkit.plan.result import Counters, TaskFailed, TaskName
from streamkit.task import lines
from streamkit.task.failure import NOTE

KEPT_BYTES = 16 << 10  # of both the start and the end
TAIL_LINES = 20
MAX_NAME, MAX_GROUP = 64, 128


class Note(NamedTuple):
    """What a streamkit task says about a record that failed or was skipped."""

    kind: str
    error: str
    input: str  # the file's URI
    start: int  # the offset of the task's split
    number: int  # of the record in that split, from 1; 0 if unknown
    record: str = ""
    key: str = ""


Locate = Callable[[Note], str]  # gives a note's `file:line`


class TaskLog:
    def __init__(self, reporter_prefix: bytes = b"reporter:") -> None:
        self.counters: Counters = {}
        self.notes: list[Note] = []
        self._prefix = reporter_prefix
        self._open = bytearray()
        self._head = self._tail = b""
        self._cut = False

    def feed(self, chunk: bytes) -> bytes:
        """Take more of stderr, or b"" at its end, and return the whole log lines in it."""
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1
        limit = lines.MAX_LINE if self._open.startswith(NOTE.encode()) else 1 << 20
        if chunk and not end and len(self._open) < limit:
            self._open += chunk
            return b""
        found = (bytes(self._open) + chunk[:end]).splitlines()
        self._open = bytearray(chunk[end:])
        special = (self._prefix, NOTE.encode())
        kept = [line for line in found if line and not (line.startswith(special) and self._understand(line))]
        text = b"\n".join([*kept, b""])
        room = KEPT_BYTES - len(self._head)
        self._head += text[:room]
        self._cut = self._cut or len(self._tail) + len(text) - room > KEPT_BYTES
        self._tail = (self._tail + text[room:])[-KEPT_BYTES:]
        return text

    def _understand(self, line: bytes) -> bool:
        if not line.startswith(self._prefix):
            import json

            try:
                self.notes.append(Note(**json.loads(line[len(NOTE) :])))
            except (ValueError, TypeError):
                return False
        elif line.startswith(b"counter:", len(self._prefix)):
            text = line[len(self._prefix) + len(b"counter:") :].strip(bytes(range(33))).decode(errors="replace")
            found = re.fullmatch(r"([^,]*),([^,]*),([+-]?0*[0-9]{1,19}),*", text)
            if found and -(1 << 63) <= (amount := int(found[3])) < 1 << 63:
                group, name = self.counters.setdefault(_clip(found[1], MAX_GROUP), {}), _clip(found[2], MAX_NAME)
                group[name] = group.get(name, 0) + amount
        return True

    @property
    def text(self) -> str:
        return (self._head + b"\n[...]\n" * self._cut + self._tail).decode(errors="replace")

    def failure(self, task: TaskName, cause: str, input: str, locate: Locate, fix: str = "") -> TaskFailed:
        """Describe a failed task by the runtime's own account if it gave one, else by the end of the log."""
        details = {"input": input}
        for note in self.notes:
            if note.kind == "failed":
                if note.record:
                    details |= {"at": locate(note), "record": note.record}
                elif note.key:
                    details["key"] = note.key
                return TaskFailed(task, cause, details, note.error, fix)
        tail = "\n".join(line[:500] for line in self.text.splitlines()[-TAIL_LINES:])
        return TaskFailed(task, cause, details, tail or "(nothing on stderr)", fix)

    def skipped(self, task: TaskName, locate: Locate) -> list[dict[str, Any]]:
        """Return the rows for the store of skipped records."""
        notes = (note for note in self.notes if note.kind == "skipped")
        return [{"origin": locate(n), "step": task.step, "record": n.record, "error": n.error} for n in notes]


def _clip(name: str, limit: int) -> str:
    return name[: limit - 1] if len(name) > limit else name


def lines_before(chunks: Iterable[bytes], start: int) -> int:
    """Count the lines of a file that belong to the splits before the one at `start`, given its first bytes."""

    def head(left: int) -> Iterable[bytes]:
        for chunk in chunks:
            yield chunk[:left]
            left -= len(chunk)
            if left <= 0:
                return

    # The line that holds byte `start` is an earlier split's too, unless its line end was already counted.
    count, last = 0, b""
    for chunk in lines.unix_ends(head(start + 1) if start else ()):
        count, last = count + chunk.count(b"\n"), chunk[-1:] or last
    return count + (last not in (b"", b"\n"))


def exit_meaning(status: int) -> str:
    """Put a process's exit status in words. A negative one is a signal, as `subprocess` reports it."""
    number = -status if status < 0 else status - 128
    if number in set(signal.Signals):
        name = signal.Signals(number).name
        hint = ", often because memory ran out" if name == "SIGKILL" else f" ({signal.strsignal(number)})"
        return f"was killed by {name}{hint}" if status < 0 else f"exited with status {status}, which means {name}{hint}"
    meanings = {126: ": a program could not be executed", 127: ": a program or its interpreter was not found"}
    return f"exited with status {status}{meanings.get(status, '')}"
