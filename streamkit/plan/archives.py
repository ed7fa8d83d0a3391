"""Unpacks a shipped archive as Hadoop does, within limits and never outside its folder."""

import os
import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path

from streamkit.errors import StreamkitError

MAX_BYTES = 16 << 30
MAX_RATIO, RATIO_FROM = 500, 1 << 30  # past that size, it may not be that many times the archive
MAX_ENTRIES = 1_000_000


class _Meter:
    def __init__(self, source: Path) -> None:
        self._source, self._bytes, self._entries = source, 0, 0
        self._limit = min(MAX_BYTES, max(RATIO_FROM, MAX_RATIO * source.stat().st_size))

    def add(self, name: str, size: int) -> None:
        self._bytes, self._entries = self._bytes + size, self._entries + 1
        if ".." in Path(name).parts:
            raise StreamkitError(f"the entry {name!r} leads out of the archive's folder", where=str(self._source))
        if self._bytes > self._limit or self._entries > MAX_ENTRIES:
            cause = f"the archive expands past the limit of {self._limit >> 20} MiB or {MAX_ENTRIES} entries"
            raise StreamkitError(cause, where=str(self._source))


def unpack(source: Path, target: Path) -> None:
    """Fill the new folder `target`. A file with no archive's suffix is put in it as it is."""
    target.mkdir()
    meter, name = _Meter(source), source.name.lower()
    try:
        if name.endswith((".zip", ".jar")):
            with zipfile.ZipFile(source) as archive:
                for entry in archive.infolist():
                    meter.add(entry.filename, entry.file_size)
                archive.extractall(target)
        elif name.endswith((".tar", ".tar.gz", ".tgz")):
            with tarfile.open(source) as tar:
                for member in tar:
                    meter.add(member.name, member.size)
                tar.extraction_filter = lambda member, folder: member  # Python before 3.11.4 has no filters to use
                for member in tar:
                    _check_inside(member, target)
                    tar.extract(member, target, set_attrs=False)
        else:
            shutil.copyfile(source, target / source.name)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, KeyError, RuntimeError) as error:
        raise StreamkitError(f"cannot unpack it: {error}", where=str(source)) from None
    for folder, _, files in os.walk(target):
        for path in (os.path.join(folder, file) for file in files):
            if not os.path.islink(path):
                os.chmod(path, 0o555)


def _check_inside(member: tarfile.TarInfo, folder: Path) -> None:
    """A symbolic link may point anywhere, as a packed environment's does, but nothing is written through one."""
    for name in (member.name, member.linkname) if member.islnk() else (member.name,):
        if member.isdev() or not Path(os.path.realpath(folder / name)).is_relative_to(os.path.realpath(folder)):
            raise tarfile.TarError(f"the entry {member.name!r} is a device, or leads out of the archive's folder")
