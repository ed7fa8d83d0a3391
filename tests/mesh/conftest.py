import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPSConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

APP = Path(__file__).with_name("sample_app.py")


class Answer:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()

    def __getitem__(self, key):
        return json.loads(self.body)[key]

    @property
    def rows(self):
        assert self.status == 200, self.body
        return self["rows"]

    @property
    def statuses(self):
        return {node["name"]: node["status"] for node in self["nodes"]}


class Node:
    """A server process in a group of its own, which prints its URL at the end of its first line."""

    def __init__(self, argv, log, env):
        self.log_path, self.tls, self._url = log, None, None
        with log.open("wb") as stream:
            self.process = subprocess.Popen(
                list(map(str, argv)), stdout=stream, stderr=stream, env=os.environ | env, start_new_session=True
            )

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def url(self):
        if not self._url:
            until(lambda: "\n" in self.log or self.process.poll() is not None)
            assert " listens on " in self.log, self.log
            self._url = self.log.splitlines()[0].split()[-1]
        return self._url

    def ask(self, path, body=None, headers={}, method=None):  # noqa: B006
        address = urlsplit(self.url).netloc
        link = (
            HTTPSConnection(address, timeout=60, context=self.tls) if self.tls else HTTPConnection(address, timeout=60)
        )
        try:
            body = json.dumps(body).encode() if isinstance(body, (dict, list)) else body
            link.request(method or ("GET" if body is None else "POST"), path, body, headers)
            return Answer(link.getresponse())
        finally:
            link.close()

    def stop(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def until(condition, seconds=60):
    for _ in range(seconds * 50):
        if found := condition():
            return found
        time.sleep(0.02)
    pytest.fail(f"still not so after {seconds} s")


class Network:
    """Nodes and stand-ins for broken ones, all on loopback and all in one peer file."""

    until = staticmethod(until)

    def __init__(self, folder):
        self.folder, self.peer_file, self.urls = folder, folder / "peers.txt", {}
        self._nodes, self._mocks = [], []
        self.name("idle", self.mock(lambda request: request.send_error(500)))  # a peer file cannot be empty
        del self.urls["idle"]

    def process(self, *argv, env={}):  # noqa: B006
        self._nodes.append(Node([sys.executable, "-P", *argv], self.folder / f"{len(self._nodes)}.log", env))
        return self._nodes[-1]

    def start(self, name, *options, app=APP, env={}):  # noqa: B006
        serve = ("-m", "streamkit", "serve", app, "--name", name, "--port", 0, "--peer-file", self.peer_file)
        return self.process(*serve, "--timeout", 50, *options, env={"NODE": name, **env})

    def mesh(self, names, *options, **how):
        nodes = [self.start(name, *options, **how) for name in names]
        for name, node in zip(names, nodes):
            self.name(name, node.url)
        return nodes

    def name(self, name, url):
        self.urls[name] = url
        self.save()

    def save(self):
        (self.folder / "new").write_text("".join(f"{name}={url}\n" for name, url in self.urls.items()))
        (self.folder / "new").replace(self.peer_file)

    def mock(self, handle):
        handler = type("Handler", (BaseHTTPRequestHandler,), {"do_GET": handle, "log_message": lambda *_: None})
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        self._mocks.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for node in self._nodes:
            node.stop()
        for server in self._mocks:
            server.shutdown()
            server.server_close()
        for node in self._nodes:
            assert "Exception in ASGI application" not in node.log


@pytest.fixture
def network(tmp_path):
    with Network(tmp_path) as own:
        yield own


@pytest.fixture(scope="session")
def _three(tmp_path_factory):
    with Network(tmp_path_factory.mktemp("mesh")) as shared:
        shared.a, shared.b, shared.c = shared.mesh("abc", "--max-size", "2M")
        yield shared


@pytest.fixture
def three(_three):
    """The nodes a, b and c of sample_app.py. A test may add peers, but must leave these running."""
    before = dict(_three.urls)
    yield _three
    _three.urls = before
    _three.save()
