"""A node's settings, and its peers."""

import ipaddress
import math
import os
import re
import socket
import ssl
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from streamkit.errors import StreamkitError

TOKEN_VARIABLE = "STREAMKIT_MESH_TOKEN"
MAX_NODES = 256  # that one request may name
MAX_PEER_FILE = 1 << 20


@dataclass(frozen=True)
class Config:
    name: str = field(default_factory=lambda: socket.gethostname()[:64])
    peers: Mapping[str, str] = field(default_factory=dict)
    peer_file: str | Path | None = None
    token: str = field(default_factory=lambda: os.environ.get(TOKEN_VARIABLE, "").strip(), repr=False)
    timeout: float = 10.0
    max_size: int = 64 << 20  # of a request's body or one node's answer, after decompression
    tls_ca: str | Path | None = None
    # Tells one node under two names from two nodes with one name. A node's workers share it.
    instance: str = field(default_factory=lambda: os.urandom(8).hex())

    def __post_init__(self) -> None:
        _check_name(self.name)
        if self.token and not re.fullmatch(r"[!-~]{16,1024}", self.token):
            cause = "the token must be 16 to 1024 ASCII characters with no spaces"
            raise StreamkitError(cause, fix="make one with `openssl rand -hex 16`")
        if not 0 < self.timeout < math.inf or self.max_size < 1:
            raise StreamkitError("the timeout and the size limit must be above 0")
        _ = self.current_peers(), self.tls  # so that a mistake stops the start, not the first request

    @cached_property
    def _fixed_peers(self) -> dict[str, str]:
        return parse_peers(("", f"{name}={url}") for name, url in self.peers.items())

    @cached_property
    def tls(self) -> ssl.SSLContext | bool:
        """How to verify peers."""
        try:
            return ssl.create_default_context(cafile=self.tls_ca) if self.tls_ca else True
        except OSError as error:
            raise StreamkitError(f"cannot load PEM certificates: {error.strerror}", where=str(self.tls_ca)) from None

    def current_peers(self) -> dict[str, str]:
        """Return each peer's URL by its name. Reading the file costs little more than asking if it has changed."""
        if not self.peer_file:
            return self._fixed_peers
        try:
            with open(self.peer_file, "rb") as stream:
                data = stream.read(MAX_PEER_FILE + 1)
        except OSError as error:
            raise StreamkitError(error.strerror or "unreadable", where=str(self.peer_file)) from None
        return _peers_in(str(self.peer_file), data, tuple(self._fixed_peers.items()))


@lru_cache(4)
def _peers_in(path: str, data: bytes, fixed: tuple[tuple[str, str], ...]) -> dict[str, str]:
    if len(data) > MAX_PEER_FILE:
        raise StreamkitError(f"the file is larger than the limit of {MAX_PEER_FILE >> 20} MiB", where=path)
    try:
        lines = data.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise StreamkitError("the file is not UTF-8", where=path, fix="save it as UTF-8") from None
    entries = [(f"{path}:{n}", text) for n, line in enumerate(lines, 1) if (text := line.partition("#")[0].strip())]
    if not entries:  # as when it is being rewritten; "all peers" must not come to mean none
        raise StreamkitError("the file lists no peers", where=path, fix="add a line NAME=URL, if only for this node")
    return parse_peers([*(("", f"{name}={url}") for name, url in fixed), *entries])


def parse_peers(entries: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each entry is a place to name in errors, and the text NAME=URL."""
    peers: dict[str, str] = {}
    for where, text in entries:
        if not (found := re.fullmatch(r"([^\s=]+)(?:\s*=\s*|\s+)(\S+)", text.strip())):
            raise StreamkitError("a peer is not NAME=URL", where=where, fix="write it as b=http://127.0.0.1:8002")
        name, url = found[1], found[2].rstrip("/")
        _check_name(name, where)
        if not _is_base_url(url):
            fix = "write http://HOST:PORT or https://HOST:PORT, then any path, with no user or query"
            raise StreamkitError(f'the URL of the peer "{name}" is not valid', where=where, fix=fix)
        if peers.setdefault(name, url) != url:
            raise StreamkitError(f'the peer "{name}" has two URLs', where=where, fix="remove or rename one")
    return peers


def _is_base_url(url: str) -> bool:
    try:
        port = urlsplit(url).port
    except ValueError:
        return False
    return port != 0 and bool(re.fullmatch(r"(?i)https?://([\w.-]+|\[[\w:.]+\])(:\d+)?(/[\w.~%/-]*)?", url))


def _check_name(name: str, where: str = "") -> None:
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        fix = "use up to 80 letters, digits, dots, hyphens and underscores"
        raise StreamkitError(f"{name[:100]!r} cannot name a node", where=where, fix=fix)


@lru_cache(1024)
def is_loopback(host: str) -> bool:
    """No name is looked up, since whoever owns a name can point it anywhere."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
