"""Local files and HDFS behind one small interface. Cluster nodes run this package too, so it keeps to Python 3.9."""

from __future__ import annotations

import getpass
import os
import posixpath
import re

from streamkit.errors import StreamkitError
from streamkit.storage.base import Entry, Storage
from streamkit.storage.local import Local

__all__ = ["Entry", "Local", "Storage", "default_user", "locate"]


def default_user() -> str:
    return os.environ.get("HADOOP_USER_NAME") or getpass.getuser()


def locate(location: str, webhdfs: str = "", user: str = "") -> tuple[Storage, str]:
    """Return the storage that holds a path or URI, and the path within it.

    An `hdfs://` URI does not say where the NameNode serves HTTP, so it needs `webhdfs`: see `WebHdfs`.
    """
    found = re.fullmatch(r"([A-Za-z][\w+.-]*)://([^/]*)(.*)", location, re.S)
    if not found:
        return Local(), os.path.realpath(os.path.expanduser(location))
    scheme, host, path = found[1].lower(), found[2], posixpath.normpath("/" + found[3].lstrip("/"))
    if scheme == "file" and host in ("", "localhost"):
        return Local(), os.path.realpath(path)
    if scheme not in ("hdfs", "webhdfs", "swebhdfs"):
        raise StreamkitError(
            f"cannot use {location}: only local paths and HDFS are known to rename a file in one step",
            fix="give a path, or a URI that starts with hdfs://, webhdfs:// or swebhdfs://",
        )
    if scheme != "hdfs" and host:
        webhdfs = f"{'https' if scheme == 'swebhdfs' else 'http'}://{host}"
    if not webhdfs:
        raise StreamkitError(
            f"{location} does not say where the NameNode serves HTTP",
            fix=f"pass --webhdfs http://NAMENODE:9870, or write webhdfs://NAMENODE:9870{path}",
        )
    try:
        from streamkit.storage.webhdfs import WebHdfs
    except ModuleNotFoundError as error:
        raise StreamkitError(f"HDFS needs the package {error.name}", fix="pip install hdfs") from None
    return WebHdfs(webhdfs, user or default_user()), path
