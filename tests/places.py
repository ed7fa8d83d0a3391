"""A scratch folder on each kind of storage."""

import os
import posixpath
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from streamkit.storage import Storage, locate


class Place(NamedTuple):
    storage: Storage
    root: str
    uri: str

    def put(self, files):
        for name, data in files.items():
            self.storage.make_folder(posixpath.dirname(f"{self.root}/{name}"))
            self.storage.create(f"{self.root}/{name}", [data])

    def files(self, hidden=False, below=""):
        """The content of each file by its path, leaving out what Hadoop would not read unless `hidden`."""
        found = {}
        for entry in self.storage.entries(f"{self.root}/{below}"):
            if hidden or not entry.name.startswith(("_", ".")):
                if entry.kind == "folder":
                    found |= self.files(hidden, f"{below}{entry.name}/")
                else:
                    found[below + entry.name] = b"".join(self.storage.read(f"{self.root}/{below}{entry.name}"))
        return found


def on_disk(folder):
    folder.mkdir(parents=True, exist_ok=True)
    return Place(*locate(str(folder)), str(folder))


@contextmanager
def on_hdfs():
    uri = f"{os.environ['STREAMKIT_TEST_WEBHDFS'].replace('http', 'webhdfs', 1)}/tmp/test-{os.urandom(6).hex()}"
    found = Place(*locate(uri), uri)
    found.storage.make_folder(found.root)
    try:
        yield found
    finally:
        found.storage.delete(found.root, recursive=True)


@pytest.fixture(params=["local", pytest.param("hdfs", marks=pytest.mark.cluster)])
def place(request, tmp_path):
    if request.param == "local":
        yield on_disk(tmp_path / "lake")
    else:
        with on_hdfs() as found:
            yield found
