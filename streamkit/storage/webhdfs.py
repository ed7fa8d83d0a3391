"""HDFS over its REST interface, through HdfsCLI."""

from __future__ import annotations

import errno
import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal

import hdfs
import requests
import urllib3

from streamkit.errors import StreamkitError
from streamkit.storage.base import CHUNK, Entry

TIMEOUT = (10, 120)  # seconds to connect, and to wait for the next bytes

_KINDS: dict[str, Literal["file", "folder"]] = {"FILE": "file", "DIRECTORY": "folder"}
_ERRORS = {
    "FileNotFoundException": errno.ENOENT,
    "FileAlreadyExistsException": errno.EEXIST,
    "AlreadyBeingCreatedException": errno.EEXIST,
    "AccessControlException": errno.EACCES,
    "SecurityException": errno.EACCES,
    "ParentNotDirectoryException": errno.ENOTDIR,
    "PathIsNotEmptyDirectoryException": errno.ENOTEMPTY,
    "DSQuotaExceededException": errno.EDQUOT,
    "NSQuotaExceededException": errno.EDQUOT,
}


def _entry(name: str, status: dict[str, Any]) -> Entry:
    return Entry(
        name,
        _KINDS.get(status["type"], "other"),
        status["length"],
        status["modificationTime"] * 1_000_000,
        status.get("fileId", 0),
        int(status["permission"], 8) & 0o777,
        status["owner"],
        status["group"],
    )


class WebHdfs:
    """`address` is a NameNode's HTTP URL, several with `;` between them for failover, or an alias in HdfsCLI's
    configuration file, which is where Kerberos and tokens are set up."""

    parallel = 8

    def __init__(self, address: str, user: str) -> None:
        if "://" in address:
            session = requests.Session()
            # Like Hadoop's own client, go through no proxy. Looking for one also slows each request.
            session.trust_env, session.verify = False, os.environ.get("REQUESTS_CA_BUNDLE") or True
            self._client = hdfs.InsecureClient(address, user, timeout=TIMEOUT, session=session)
        else:
            try:
                self._client = hdfs.Config().get_client(address)
            except hdfs.HdfsError as error:
                fix = "give the NameNode's URL, such as http://namenode:9870"
                raise StreamkitError(f"{address} is not a URL or a usable HdfsCLI alias: {error}", fix=fix) from None
            self._client._timeout = self._client._timeout or TIMEOUT
        # HdfsCLI would take a file named #LATEST for the newest one in its folder.
        self._client.resolve = posixpath.normpath
        # Otherwise a write that a hung DataNode holds up could bring back a folder that was deleted meanwhile.
        self._client._session.params["createparent"] = "false"

    @contextmanager
    def _at(self, path: str) -> Iterator[None]:
        try:
            yield
        except hdfs.HdfsError as error:
            cause = str(error.message).partition("\n")[0][:500]
            raise OSError(_ERRORS.get(error.exception, errno.EIO), cause, path) from None
        except (requests.JSONDecodeError, KeyError):
            raise OSError(errno.EPROTO, f"{self._client.url} does not answer as WebHDFS does", path) from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            reason: BaseException = error
            while reason.__context__:
                reason = reason.__context__
            cause = f"no whole answer from {self._client.url} or its DataNodes: {reason}"
            raise OSError(errno.EIO, cause, path) from None

    def entries(self, folder: str) -> list[Entry]:
        with self._at(folder):
            listed = self._client._list_status(folder).json()["FileStatuses"]["FileStatus"]
            found = sorted(_entry(status["pathSuffix"], status) for status in listed)
        if found and not found[0].name:
            raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), folder)
        return found

    def names(self, folder: str) -> dict[str, bool]:
        return {entry.name: entry.kind == "folder" for entry in self.entries(folder)}

    def stat(self, path: str) -> Entry | None:
        # HdfsCLI's strict=False would also answer None when permission is denied.
        with suppress(FileNotFoundError), self._at(path):
            return _entry(posixpath.basename(path), self._client.status(path))
        return None

    def read(self, path: str) -> Iterator[bytes]:
        with self._at(path), self._client.read(path, chunk_size=CHUNK) as chunks:
            yield from chunks

    def create(self, path: str, chunks: Iterable[bytes], mode: int = 0o644) -> None:
        self._write(path, chunks, permission=f"{mode:o}")

    def append(self, path: str, chunks: Iterable[bytes]) -> None:
        self._write(path, chunks, append=True)

    def _write(self, path: str, chunks: Iterable[bytes], **options: object) -> None:
        failures: list[Exception] = []

        def body() -> Iterator[bytes]:
            # Raised in here, an error would pass for the connection's, and HDFS would keep the file open.
            try:
                yield from chunks
            except Exception as error:
                failures.append(error)

        with self._at(path):
            self._client.write(path, body(), **options)
        if failures:
            raise failures[0]

    def rename(self, source: str, target: str) -> None:
        # With an option, the NameNode says why it refuses, and does not move the source into a folder at `target`.
        # HttpFS ignores the option and answers with a boolean.
        with self._at(source):
            answer = self._client._rename(source, destination=target, renameoptions="NONE")
            refused = answer.content and not answer.json()["boolean"]
        if refused:
            number = errno.EEXIST if self.stat(target) else errno.EIO if self.stat(source) else errno.ENOENT
            raise OSError(number, f"HDFS refused to rename it to {target}", source)

    def make_folder(self, path: str) -> None:
        with self._at(path):
            self._client.makedirs(path)

    def delete(self, path: str, recursive: bool = False) -> None:
        with self._at(path):
            deleted = self._client.delete(path, recursive=recursive)
        if not deleted and self.stat(path):
            raise OSError(errno.EIO, "HDFS refused to delete it", path)

    def set_access(self, path: str, mode: int | None = None, owner: str = "", group: str = "") -> None:
        with self._at(path):
            if owner or group:
                self._client.set_owner(path, owner or None, group or None)
            if mode is not None:
                self._client.set_permission(path, f"{mode:o}")

    def sync(self, folder: str) -> None:
        """The NameNode has logged each change before it answers."""
