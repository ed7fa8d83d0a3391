"""Says where a task's input and its records came from, in the user's own paths and line numbers."""

import subprocess
from collections.abc import Iterator

from streamkit.hadoop.attempts import Attempt
from streamkit.hadoop.session import Session
from streamkit.plan import inputs
from streamkit.plan.model import Step
from streamkit.plan.settings import INPUT_FORMAT
from streamkit.plan.tasklog import Note, lines_before

# To number a line, all of the file before it must be read, and on the cluster each read starts a JVM.
MAX_REMOTE_BYTES, MAX_REMOTE_READS = 1 << 30, 20
CHUNK = 1 << 20


class Origins:
    def __init__(self, session: Session, step: Step) -> None:
        self._session, settings = session, step.settings
        kind = settings.text(INPUT_FORMAT, "TextInputFormat").strip().rpartition(".")[2]
        other_records = ("textinputformat.record.delimiter", "mapreduce.input.linerecordreader.line.maxlength")
        self._lines = kind in ("TextInputFormat", "KeyValueTextInputFormat", "NLineInputFormat")
        self._lines &= not any(map(settings.text, other_records))
        self._before: dict[tuple[str, int], int | None] = {}
        self._reads = 0

    def input(self, attempt: Attempt) -> str:
        began = attempt.first("began")
        if attempt.task.kind == "reduce" or not began.get("file"):
            return f"{'partition' if attempt.task.kind == 'reduce' else 'split'} {attempt.task.number}"
        path, start, length = self._session.kit.original(began["file"]), int(began["start"]), int(began["length"])
        if path and path.is_file() and not start and length >= path.stat().st_size:
            return str(path)
        return f"{path or began['file']}, bytes {start} to {start + length}"

    def locate(self, note: Note) -> str:
        shown, split = self._session.kit.original(note.input) or note.input, (note.input, note.start)
        if split not in self._before:
            self._before[split] = self._count(*split) if self._lines else None
        if (before := self._before[split]) is None:
            return f"record {note.number} of {shown or 'the split'}, from byte {note.start}"
        return f"{shown}:{before + note.number}"

    def _count(self, uri: str, start: int) -> int | None:
        if not start:
            return 0
        if uri.lower().endswith(".bz2"):  # the one codec that is split, at offsets of the compressed file
            return None
        try:
            return lines_before(self._chunks(uri, start), start)
        except OSError:
            return None

    def _chunks(self, uri: str, start: int) -> Iterator[bytes]:
        """Yield a file's bytes. The reader stops at `start`, so to reach the end means that something is wrong."""
        session = self._session
        if path := session.kit.original(uri):
            with path.open("rb") as stream:
                yield from iter(lambda: stream.read(CHUNK), b"")
        elif start <= MAX_REMOTE_BYTES and self._reads < MAX_REMOTE_READS:
            self._reads += 1
            args = session.client.fs("-cat", inputs.escape(uri))
            with session.client.started(args, session.brief(), subprocess.DEVNULL) as running:
                yield from iter(lambda: running.stdout.read(CHUNK), b"")
        raise OSError
