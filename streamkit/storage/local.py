"""The files of this machine."""

from __future__ import annotations

import ctypes
import errno
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from streamkit.storage.base import CHUNK, Entry

_AT_FDCWD, _RENAME_NOREPLACE = -100, 1
_id_text = cache(str)  # one object for all of a folder's entries
_renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)


def _entry(name: str, found: os.stat_result) -> Entry:
    mode = found.st_mode
    return Entry(
        name,
        "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "other",
        found.st_size,
        found.st_mtime_ns,
        found.st_ino,
        mode & 0o777,
        _id_text(found.st_uid),
        _id_text(found.st_gid),
    )


def _write(path: str, chunks: Iterable[bytes], flags: int, mode: int = 0) -> None:
    try:
        with open(os.open(path, os.O_WRONLY | flags, mode), "wb", CHUNK) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        error.filename = error.filename or path
        raise


class Local:
    parallel = 1

    def entries(self, folder: str) -> list[Entry]:
        found = []
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            for name in sorted(os.listdir(descriptor)):
                try:
                    found.append(_entry(name, os.lstat(name, dir_fd=descriptor)))
                except FileNotFoundError:  # it went after it was listed
                    continue
        finally:
            os.close(descriptor)
        return found

    def names(self, folder: str) -> dict[str, bool]:
        with os.scandir(folder) as found:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in found}

    def stat(self, path: str) -> Entry | None:
        try:
            return _entry(os.path.basename(path), os.lstat(path))
        except FileNotFoundError:
            return None

    def read(self, path: str) -> Iterator[bytes]:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            size = CHUNK >> 4  # most files are small, and a large buffer costs system calls to get and to shrink
            while chunk := os.read(descriptor, size):
                yield chunk
                size = CHUNK if len(chunk) == size else size
        except OSError as error:
            error.filename = path
            raise
        finally:
            os.close(descriptor)

    def create(self, path: str, chunks: Iterable[bytes], mode: int = 0o644) -> None:
        _write(path, chunks, os.O_CREAT | os.O_EXCL, mode)

    def append(self, path: str, chunks: Iterable[bytes]) -> None:
        _write(path, chunks, os.O_APPEND)

    def rename(self, source: str, target: str) -> None:
        if _renameat2:
            if not _renameat2(_AT_FDCWD, os.fsencode(source), _AT_FDCWD, os.fsencode(target), _RENAME_NOREPLACE):
                return
            if (number := ctypes.get_errno()) not in (errno.EINVAL, errno.ENOSYS):
                raise OSError(number, os.strerror(number), source, None, target)
        # NFS and macOS lack that call. A link and an unlink would not be one step, so look first.
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
        os.rename(source, target)

    def make_folder(self, path: str) -> None:
        os.makedirs(path, exist_ok=True)

    def delete(self, path: str, recursive: bool = False) -> None:
        with suppress(FileNotFoundError):
            if not stat.S_ISDIR(os.lstat(path).st_mode):
                os.unlink(path)
            elif recursive:
                shutil.rmtree(path)
            else:
                os.rmdir(path)

    def set_access(self, path: str, mode: int | None = None, owner: str = "", group: str = "") -> None:
        if owner or group:
            os.chown(path, int(owner or -1), int(group or -1))
        if mode is not None:
            os.chmod(path, mode)

    def sync(self, folder: str) -> None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
