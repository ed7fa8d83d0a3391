"""Small data lakes for `concat`, and a storage that lets a test step in before any operation."""

import gzip
import json
import os
import signal
import traceback
from collections import Counter

from streamkit.concat import lock
from streamkit.concat.model import Folder, Options
from streamkit.concat.visit import visit


def docs(*ids):
    return b"".join(json.dumps({"uuid": str(id), "patient": f"TEST^PATIENT{id}"}).encode() + b"\n" for id in ids)


AWKWARD = {
    "a.json": docs(1, 2),
    "b.json": docs(3, 1)[:-1],
    "c.json.gz": gzip.compress(docs(4)[:-1]),
    "empty.json": b"",
}


def records(files):
    """What a job that reads these files would get."""
    texts = (gzip.decompress(data) if name.endswith(".gz") else data for name, data in files.items())
    return Counter(line for text in texts for line in text.removeprefix(b"\xef\xbb\xbf").splitlines() if line)


def concat(place, storage=None, **options):
    """Visit the place's root as one folder."""
    chosen = Options(**{"run": lock.new_run(), "id_field": "uuid", "min_age": 0} | options)
    return visit(storage or place.storage, Folder(place.root, "test"), chosen)


class Stepped:
    """Calls `hook(number, operation, *arguments)` before each operation, and in the middle of each write."""

    parallel = 1

    def __init__(self, storage, hook):
        self._storage, self._hook, self.steps = storage, hook, 0

    def _step(self, *call):
        self.steps += 1
        self._hook(self.steps, *call)

    def __getattr__(self, name):
        def operation(*arguments, **named):
            self._step(name, *arguments)
            return getattr(self._storage, name)(*arguments, **named)

        return operation

    def create(self, path, chunks, mode=0o644):
        self._step("create", path)
        data = b"".join(chunks)
        self._storage.create(path, [data[: len(data) // 2]], mode)
        if data:
            self._step("write", path)
            self._storage.append(path, [data[len(data) // 2 :]])


def at(step, action):
    """A hook that acts once, before the given step."""
    return lambda number, *call: action() if number == step else None


def killed_at(step, place, **options):
    """Run in a child that gets SIGKILL before that step. Return whether it came so far."""
    if not (pid := os.fork()):
        try:
            concat(place, Stepped(place.storage, at(step, lambda: os.kill(os.getpid(), signal.SIGKILL))), **options)
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)
