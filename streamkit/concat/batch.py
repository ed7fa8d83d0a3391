"""One merged file's way into its folder, in steps that a crash or a second run cannot turn into a loss.

A batch is a folder in `_concat/`, and its name ends in its state:

    ID.work-OWNER/   old/, then `part`, then manifest.json are made, in that order, and the sources move into old/.
                     The commit is the rename of `part` into the data folder.
    ID.kept/         committed, and old/ has the retired sources
    ID.purge/        old/ is being deleted
    ID.json          the manifest, which is all that stays

Each source is in exactly one place, since it only ever moves by a rename. To take over a batch is to rename it
to a new OWNER, after which every step of a previous owner that is still alive fails for want of its path.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from streamkit.concat import manifest
from streamkit.concat.manifest import Manifest
from streamkit.storage import Entry, Storage

T = TypeVar("T")
R = TypeVar("R")

WORKSPACE = "_concat"  # Hadoop, Hive and Spark do not read a name that starts with "_"
WINDOW = 64

_ID = r"\d{8}T\d{6}Z-\d{5,}-[0-9a-f]{8}"
_BATCH = re.compile(rf"({_ID})\.(work(?=-)|kept$|purge$|json$)").match
_PART = re.compile(rf"part-m-({_ID})").match


def batch_of(part: str) -> str:
    """Return the id of the batch that made a file, or "" for a file that is not ours."""
    found = _PART(part)
    return found[1] if found else ""


def each(storage: Storage, function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, with as many calls at once as suit the storage. None is still running when a result is handed out."""
    if storage.parallel == 1:
        yield from map(function, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    for start in range(0, len(items), WINDOW):
        with ThreadPoolExecutor(storage.parallel) as pool:
            results = pool.map(function, items[start : start + WINDOW])
        yield from results


class Workspace(NamedTuple):
    storage: Storage
    folder: str

    @property
    def path(self) -> str:
        return f"{self.folder}/{WORKSPACE}"

    def names(self) -> list[str]:
        try:
            return [entry.name for entry in self.storage.entries(self.path)]
        except FileNotFoundError:
            return []

    def batches(self, *states: str) -> list[Batch]:
        found = ((name, _BATCH(name)) for name in self.names())
        return [Batch(self, match[1], match[2], name) for name, match in found if match and match[2] in states]

    def begin(self, number: int) -> Batch:
        """Name a new batch. Nothing is stored yet."""
        stamp = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        return self.named(f"{stamp}-{number:05}-{os.urandom(4).hex()}", "work")

    def named(self, id: str, state: str) -> Batch:
        return Batch(self, id, state, f"{id}.{state}" + f"-{os.urandom(6).hex()}" * (state == "work"))


class Batch(NamedTuple):
    space: Workspace
    id: str
    state: str
    name: str

    @property
    def path(self) -> str:
        return f"{self.space.path}/{self.name}"

    @property
    def old(self) -> str:
        return f"{self.path}/old"

    @property
    def staged(self) -> str:
        return f"{self.path}/part"

    @property
    def manifest_path(self) -> str:
        return self.path if self.state == "json" else f"{self.path}/manifest.json"

    def manifest(self) -> Manifest:
        return manifest.decode(b"".join(self.space.storage.read(self.manifest_path)), self.manifest_path)

    def become(self, state: str) -> Batch:
        renamed = self.space.named(self.id, state)
        self.space.storage.rename(self.path, renamed.path)
        return renamed

    def retire(self, sources: Sequence[Entry]) -> set[str]:
        """Move the sources into old/, and return the names of those that are not what was listed."""
        storage, folder, old = self.space.storage, self.space.folder, self.old
        storage.sync(self.path)
        storage.sync(self.space.path)

        def move(source: Entry) -> None:
            try:
                storage.rename(f"{folder}/{source.name}", f"{old}/{source.name}")
            except FileNotFoundError:
                return  # the listing below finds it missing

        list(each(storage, move, sources))
        storage.sync(old)
        found = storage.entries(old)
        return set() if found == sources else {source.name for source in set(sources) - set(found)}

    def commit(self, part: str) -> None:
        self.space.storage.rename(self.staged, f"{self.space.folder}/{part}")
        self.space.storage.sync(self.space.folder)

    def withdraw(self, part: str) -> None:
        """Take the commit back. The sources must all still be in old/."""
        self.space.storage.rename(f"{self.space.folder}/{part}", self.staged)
        self.space.storage.sync(self.path)

    def settle(self) -> int:
        """Keep a batch at work if it has committed. Otherwise undo it, and return how many sources went back."""
        storage = self.space.storage
        # A request that timed out may yet be served, so even our own batch gets a new name first.
        mine = self.become("work")
        names = {entry.name for entry in storage.entries(mine.path)}
        if {"old", "manifest.json"} <= names and "part" not in names:
            mine.become("kept")
            return 0
        # Without old/, it is the end of an undoing, or HDFS made the folder anew for a write by a previous owner.
        sources = storage.entries(mine.old) if "old" in names else []
        list(each(storage, mine._put_back, sources))
        storage.sync(self.space.folder)
        storage.delete(mine.old)
        storage.sync(mine.path)
        storage.delete(mine.path, recursive=True)
        return len(sources)

    def _put_back(self, source: Entry) -> None:
        storage, folder, retired = self.space.storage, self.space.folder, f"{self.old}/{source.name}"
        try:
            storage.rename(retired, f"{folder}/{source.name}")
        except FileExistsError:  # a new file has its name. The end is kept, as it may name a codec.
            storage.rename(retired, f"{folder}/restored-{os.urandom(6).hex()}-{source.name[-50:]}")

    def purge(self) -> None:
        """Finish a batch in the state `purge`."""
        storage = self.space.storage
        storage.delete(self.old, recursive=True)
        if storage.stat(self.manifest_path):
            for earlier in filter(None, (batch_of(source.name) for source in self.manifest().sources)):
                storage.delete(self.space.named(earlier, "json").path)
            storage.rename(self.manifest_path, self.space.named(self.id, "json").path)
        storage.delete(self.path)
