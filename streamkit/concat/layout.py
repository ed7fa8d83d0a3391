"""Finds the folders of a tree such as ROOT/<doc-type>/<yyyy>/<mm>/<dd>/."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from datetime import date

from streamkit.concat.batch import WORKSPACE
from streamkit.concat.model import Folder, counted
from streamkit.errors import StreamkitError
from streamkit.plan.settings import HIDDEN
from streamkit.storage import Storage

# 2024/01/05 and 2024-01-05, also with Hive's names: year=2024/month=1/day=5 and dt=2024-01-05.
_DAY = re.compile(r"/(?:\w+=)?(\d{4})(?:/(?:\w+=)?(\d\d?)/(?:\w+=)?(\d\d?)|-(\d\d)-(\d\d))$", re.A).search


def _day_of(path: str) -> tuple[str, date] | None:
    """If a folder is a day, return the path above its date, and the date."""
    found = _DAY(path)
    try:
        return (path[: found.start()], date(*map(int, filter(None, found.groups())))) if found else None
    except ValueError:
        return None


class _Walk:
    def __init__(self, storage: Storage, root: str, day: date, sweep: bool) -> None:
        self._storage, self._root, self._day, self._sweep = storage, root, day, sweep
        self.dated = False
        self.unreadable: list[Folder] = []

    def below(self, path: str, dated: tuple[str, date] | None = None) -> Iterator[Folder]:
        dated = dated or _day_of(path)
        if dated:
            self.dated = True
            chosen = dated[1] <= self._day if self._sweep else dated[1] == self._day
            folder = Folder(path, self._doc_type(dated[0]), dated[1].isoformat(), chosen)
        else:
            folder = Folder(path, self._doc_type(path))
        try:
            if not folder.chosen:  # it may hold a million files, so it is not listed
                yield from [folder] if self._storage.stat(f"{path}/{WORKSPACE}") else []
                return
            names = self._storage.names(path)
        except OSError:
            if path == self._root:
                raise
            self.unreadable.append(folder)
            return
        visible = [name for name in names if not name.startswith(HIDDEN)]
        subfolders = sorted(filter(names.get, visible))
        if names.get(WORKSPACE) or len(visible) > len(subfolders):
            yield folder
        del names, visible
        for name in subfolders:
            yield from self.below(posixpath.join(path, name), dated)

    def _doc_type(self, path: str) -> str:
        return path[len(self._root) :].lstrip("/") or posixpath.basename(path)


def folders(storage: Storage, root: str, day: date, sweep: bool, say: Callable[[str], None]) -> list[Folder]:
    """List the folders of one day, or with `sweep` of every day up to it, and those that earlier runs worked in.

    Where a tree has dates, a folder outside them holds something else, such as a schema, and is left out.
    """
    walk = _Walk(storage, root, day, sweep)
    found = list(walk.below(root))
    if found and not (walk.dated or sweep):
        raise StreamkitError(f"no folder under {root} is a day, such as 2024/01/31", fix="pass --all to merge them all")
    if outside := [folder.path for folder in found if walk.dated and not folder.day]:
        say(f"left alone: files in {counted(len(outside), 'folder')} outside the days, such as {outside[0]}")
    # A visit to an unreadable one fails in its turn, and so it is reported.
    return [folder for folder in found if folder.day or not walk.dated] + walk.unreadable
