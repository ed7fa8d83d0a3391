"""Which of a folder's files are merged, and what the merged file takes over from them."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import reduce
from operator import and_

from streamkit.concat import records
from streamkit.concat.batch import batch_of
from streamkit.concat.model import Options, counted
from streamkit.plan import codecs
from streamkit.plan.settings import HIDDEN
from streamkit.storage import Entry, Storage

TEMPORARY = (".tmp", ".temp", "._copying_", ".inprogress", ".partial", ".part", ".filepart", "~")


def visible(entries: Sequence[Entry]) -> list[Entry]:
    """The files that a job would read."""
    return [entry for entry in entries if entry.kind != "folder" and not entry.name.startswith(HIDDEN)]


def choose(
    folder: str, files: Sequence[Entry], options: Options, changed: Collection[str] = ()
) -> tuple[list[Entry], list[str]]:
    """Return the files to merge, and notes about those that are left."""
    newest = (time.time() - options.min_age) * 1e9 if options.min_age else float("inf")
    chosen = []
    left: Counter[str] = Counter()
    for file in files:
        if file.kind != "file":
            left["not a regular file"] += 1
        elif file.name.lower().endswith(TEMPORARY):
            left["a temporary name"] += 1
        elif file.name in changed:
            left["changed during the merge"] += 1
        elif file.modified > newest and not batch_of(file.name):
            left[f"younger than --min-age ({options.min_age:g}s)"] += 1
        elif file.size < options.target_size:
            records.check_name(f"{folder}/{file.name}")
            chosen.append(file)
    if len(chosen) == 1 and batch_of(chosen[0].name):
        chosen = []
    return chosen, [f"{counted(count, 'file')} left alone: {reason}" for reason, count in left.items()]


def suffix(sources: Sequence[Entry], options: Options) -> str:
    """Keep a suffix that all sources share, so that a pattern such as *.json still finds their records."""
    endings = {source.name[source.name.find(".") :].lower() for source in sources}
    names = (ending.removesuffix(codecs.suffix_of_file(ending)) for ending in endings)
    found = {name[name.rfind(".") :] for name in names}
    shared = found.pop() if len(found) == 1 else ""
    plain = re.fullmatch(r"\.[a-z][a-z0-9]{0,9}", shared) and not codecs.suffix_of_file(shared)
    return shared * bool(plain) + ".gz" * options.gzip


def inherit_access(storage: Storage, path: str, sources: Sequence[Entry]) -> None:
    """Let nobody read the merged file who could not read all of its sources."""
    mode = reduce(and_, {source.mode for source in sources}, 0o666) | 0o400
    owners, groups = {source.owner for source in sources}, {source.group for source in sources}
    if len(groups) == 1:
        with suppress(OSError):  # only a member may choose a group
            storage.set_access(path, group=min(groups))
    made = storage.stat(path)
    if not made or {made.group} != groups:
        mode &= 0o607 | mode << 3 & 0o070
    storage.set_access(path, mode)
    if made and len(owners) == 1 and made.owner not in owners:
        with suppress(PermissionError):  # only the superuser may give a file away
            storage.set_access(path, owner=min(owners))
