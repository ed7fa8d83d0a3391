"""What every storage can do. Paths are absolute, with `/` between names, and failures are OSErrors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Protocol

CHUNK = 1 << 20


class Entry(NamedTuple):
    name: str
    kind: Literal["file", "folder", "other"]  # links are not followed
    size: int
    modified: int  # nanoseconds since 1970
    identity: int  # follows a file through renames
    mode: int
    owner: str
    group: str


class Storage(Protocol):
    parallel: int  # how many calls are worth making at once

    def entries(self, folder: str) -> list[Entry]:
        """List a folder, by name."""

    def names(self, folder: str) -> dict[str, bool]:
        """List only the names, and which are folders. On a disk that is much quicker."""

    def stat(self, path: str) -> Entry | None:
        """Describe a path, or return None if nothing is there."""

    def read(self, path: str) -> Iterator[bytes]:
        """Yield a file's content in chunks."""

    def create(self, path: str, chunks: Iterable[bytes], mode: int = 0o644) -> None:
        """Write a new file durably in a folder that exists, or raise FileExistsError. A failure can leave a part."""

    def append(self, path: str, chunks: Iterable[bytes]) -> None:
        """Add to a file that exists."""

    def rename(self, source: str, target: str) -> None:
        """Move a file or folder in one step, into a folder that exists. Whatever is at `target` is never replaced."""

    def make_folder(self, path: str) -> None:
        """Make a folder and its parents, unless they exist."""

    def delete(self, path: str, recursive: bool = False) -> None:
        """Remove a file or an empty folder, or with `recursive` any folder. A missing one is no error."""

    def set_access(self, path: str, mode: int | None = None, owner: str = "", group: str = "") -> None:
        """Change whichever of these are given, in the terms of an `Entry`."""

    def sync(self, folder: str) -> None:
        """Make the changes to a folder's list of names survive a power cut."""
