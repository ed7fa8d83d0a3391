"""Scenarios for the client, HDFS and WebHDFS."""

import hashlib
import posixpath
import threading
from concurrent.futures import Future
from random import Random

from streamkit.errors import StreamkitError
from streamkit.hadoop.certify.model import Skip
from streamkit.hadoop.certify.site import Site, expect, lines_of
from streamkit.hadoop.client import TimedOut
from streamkit.hadoop.destination import split_uri
from streamkit.storage import locate

SIZE = 1_000_003  # bytes; not a multiple of the checksum chunk, so that an append has to reopen one


def client(site: Site) -> str:
    version = "".join(lines_of(site.client.run(["version"], "run `hadoop version`", site.left()))[:1])
    site.certificate.facts |= {"Client": f"{version}, {site.client.hadoop}", "Streaming jar": site.client.jar}
    return f"{version}, with {posixpath.basename(site.client.jar)}"


def write(site: Site) -> str:
    path, _ = _put(site, "write")
    size, _, replicas = site.fs("look at the file", "-stat", "%b %r", path).decode().strip().partition(" ")
    expect("the size of the file", size, str(SIZE))
    return f"{SIZE:,} bytes to {site.certificate.facts['File system']}, with a replication of {replicas}"


def read(site: Site) -> str:
    path, data = _put(site, "read")
    _expect_bytes("the file", site.fs("read the file", "-cat", path), data)
    return f"the same {SIZE:,} bytes came back"


def rename(site: Site) -> str:
    path, data = _put(site, "rename")
    site.fs("rename the file", "-mv", path, f"{path}d")
    expect("the names after the rename", _names(site, "rename"), ["renamed"])
    _expect_bytes("the renamed file", site.fs("read the renamed file", "-cat", f"{path}d"), data)
    return "the content is under the new name, and the old name is gone"


def append(site: Site) -> str:
    path, data = _put(site, "append")
    try:
        site.fs("append to the file", "-appendToFile", _local(site, data[::-1]), path)
    except StreamkitError as error:
        system = site.certificate.facts["File system"]
        if "not supported" in error.cause.lower() and not system.startswith("hdfs:"):
            raise Skip(f"{system} has no append") from None
        raise
    _expect_bytes("the longer file", site.fs("read the file", "-cat", path), data + data[::-1])
    return f"{SIZE:,} more bytes follow the first"


def delete(site: Site) -> str:
    path, _ = _put(site, "delete")
    site.fs("delete the file", "-rm", "-skipTrash", path)
    expect("the names after the delete", _names(site, "delete"), [])
    return "the file is gone"


def webhdfs(address: str, site: Site) -> str:
    if not address:
        raise Skip("no address was given: pass --webhdfs http://NAMENODE:9870")
    storage, _ = locate("hdfs:///", address)
    folder = split_uri(site.work)[1]
    if not site.work.startswith("/") and "://" not in site.work:  # it is in the home folder
        folder = "/user/" + site.fs("look at the work folder", "-stat", "%u", site.work).decode().strip() + folder
    _, data = _put(site, "web")
    outcome: Future[tuple[bytes, bytes]] = Future()

    def exercise() -> None:
        try:
            if not storage.stat(folder):
                fix = "give the address of the cluster that `hadoop fs` uses, and an absolute path as --scratch"
                raise StreamkitError(f"{address} does not show {folder}, which `hadoop fs` has just made", fix=fix)
            first = b"".join(storage.read(f"{folder}/web"))
            storage.create(f"{folder}/web.draft", [data[::-1]])
            storage.rename(f"{folder}/web.draft", f"{folder}/web.copy")
            outcome.set_result((first, b"".join(storage.read(f"{folder}/web.copy"))))
        except Exception as error:
            outcome.set_exception(error)

    # The HTTP client limits each wait, but not their sum.
    threading.Thread(target=exercise, daemon=True).start()
    try:
        failure = outcome.exception(site.left())
    except TimeoutError:
        raise TimedOut(f"{address} or a DataNode did not answer within {site.limit:g} s") from None
    if isinstance(failure, OSError):
        raise StreamkitError(failure.strerror or str(failure))
    _expect_bytes("the file that `hadoop fs` wrote", outcome.result()[0], data)
    _expect_bytes("the file that WebHDFS wrote", outcome.result()[1], data[::-1])
    return f"wrote, renamed and read {SIZE:,} bytes through {address}"


def _local(site: Site, data: bytes) -> str:
    """Return a path from the client's own folder, since Hadoop reads an absolute one as a URI."""
    return f"{site.folder({'data': data}).name}/data"


def _put(site: Site, name: str) -> tuple[str, bytes]:
    path, data = f"{site.work}/{name}", Random(site.id + name).randbytes(SIZE)
    site.fs("write a file", "-put", _local(site, data), path)
    return path, data


def _names(site: Site, prefix: str) -> list[str]:
    names = map(posixpath.basename, lines_of(site.fs("list the folder", "-ls", "-C", site.work)))
    return [name for name in names if name.startswith(prefix)]


def _expect_bytes(what: str, found: bytes, expected: bytes) -> None:
    expect(what, *(f"{len(data):,} bytes, SHA-256 {hashlib.sha256(data).hexdigest()}" for data in (found, expected)))
