"""The stored account of one merged file. docs/concat.md describes the format, and every release reads version 1."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from streamkit.errors import StreamkitError

VERSION = 1


class Stored(NamedTuple):
    """A file as it lies in storage, compressed or not."""

    name: str
    size: int
    sha256: str


class Manifest(NamedTuple):
    run: str
    created: float  # seconds since 1970
    id_field: str
    records: int
    duplicates: int  # in all the files that the run merged in this folder
    part: Stored
    sources: list[Stored]

    def encode(self) -> bytes:
        return json.dumps({"version": VERSION, **self._asdict()}).encode() + b"\n"


def _stored(row: list[Any]) -> Stored:
    name, size, sha256 = row
    if not isinstance(name, str) or "/" in name:
        raise ValueError(f"{name!r} is not a file's name")
    return Stored(name, int(size), sha256)


def decode(data: bytes, path: str) -> Manifest:
    try:
        found = json.loads(data)
        if found["version"] != VERSION:
            cause = f"the manifest has version {found['version']}, and this release reads {VERSION}"
            raise StreamkitError(cause, where=path, fix="upgrade streamkit")
        return Manifest(
            str(found["run"]),
            float(found["created"]),
            str(found["id_field"]),
            int(found["records"]),
            int(found["duplicates"]),
            _stored(found["part"]),
            list(map(_stored, found["sources"])),
        )
    except (ValueError, KeyError, TypeError) as error:
        cause = f"the manifest is damaged ({type(error).__name__}: {error})"
        raise StreamkitError(cause, where=path, fix="restore it from a backup") from None
