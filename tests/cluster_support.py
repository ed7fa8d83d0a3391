"""Helpers for tests marked `cluster`, which run inside `scripts/cluster/run`."""

import os
import runpy
import uuid
from contextlib import contextmanager

import pytest
from support import ROOT

_daemons = runpy.run_path(str(ROOT / "scripts/cluster/daemons.py"))
request = _daemons["request"]  # request("8088/ws/v1/cluster/apps") is the JSON at that port and path


def webhdfs_url():
    return os.environ.get("STREAMKIT_TEST_WEBHDFS") or pytest.fail("There is no cluster: run `make test-cluster`")


@contextmanager
def hdfs_folder():
    """A new, empty folder on HDFS, as an absolute path. It is removed afterwards."""
    webhdfs_url()
    path = f"/user/root/test-{uuid.uuid4().hex[:12]}"
    request(f"9870/webhdfs/v1{path}?op=MKDIRS&user.name=root", "PUT")
    try:
        yield path
    finally:
        request(f"9870/webhdfs/v1{path}?op=DELETE&recursive=true&user.name=root", "DELETE")


def hdfs_names(path):
    listing = request(f"9870/webhdfs/v1{path}?op=LISTSTATUS&user.name=root")
    return [status["pathSuffix"] for status in listing["FileStatuses"]["FileStatus"]]


def applications():
    """What the ResourceManager says of every application, oldest first: id, name, state, finalStatus, queue..."""
    found = request("8088/ws/v1/cluster/apps")["apps"] or {}
    return sorted(found.get("app", []), key=lambda app: app["id"])


@contextmanager
def stopped(name):
    """Do without the namenode, datanode, resourcemanager, nodemanager or historyserver for a while."""
    webhdfs_url()
    _daemons["stop_daemon"](name)
    try:
        yield
    finally:
        _daemons["start_daemon"](name)
        _daemons["await_daemon"](name)
