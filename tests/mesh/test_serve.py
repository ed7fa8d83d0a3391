"""The command, its settings, and the demo."""

import os
import re
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support import JOBS, run, streamkit, write

from streamkit.errors import StreamkitError
from streamkit.mesh import Mesh, server

APP = "from streamkit.mesh import Mesh\napp = Mesh()\n"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Goes as far as binding a socket, and fails the test there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STREAMKIT_MESH_TOKEN", raising=False)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(server, "_bound", lambda *address: pytest.fail(f"it would listen on {address}"))

    def go(source=APP, target="shop_app.py", **how):
        write(tmp_path, {"shop_app.py": source})
        server.serve(target, (), {}, server.Listening(**how), print)

    yield go
    sys.modules.pop("shop_app", None)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0", "192.0.2.1", "shop.example"])
def test_any_address_but_loopback_needs_a_token(start, host):
    with pytest.raises(StreamkitError, match="needs a token"):
        start(host=host)


@pytest.mark.parametrize(
    "how, message",
    [
        ({"target": "other.py"}, "other.py: there is no such file"),
        ({"target": "shop_app.py:other"}, "no such Mesh"),
        ({"source": APP + "second = Mesh()"}, "several meshes"),
        ({"source": APP + "1 / 0"}, "(?s)shop_app.py:3: the app failed to load.*ZeroDivisionError"),
        ({"source": APP + "def ("}, "(?s)line 3.*SyntaxError"),
        ({"source": APP + "app.route('sales')"}, "shop_app.py:3: 'sales' cannot be a route"),
        ({"source": APP + "app.route('/{x:date}')"}, "is not valid"),
        ({"source": APP + "app.route('/{x}')(lambda y: 1)"}, 'no parameter "x"'),
        ({"source": APP + "app.route('/x')(app.route('/x')(lambda: 1))"}, "defined twice"),
        ({"source": APP + "app.configure(token='short')"}, "16 to 1024"),
        ({"source": APP + "app.configure(name='a,b')"}, "cannot name a node"),
        ({"source": APP + "app.configure(tls_ca=__file__)"}, "cannot load PEM"),
        ({"tls_cert": "shop_app.py"}, "PEM certificate"),
    ],
)
def test_a_mistake_stops_the_start(start, how, message):
    with pytest.raises(StreamkitError, match=message):
        start(**how)


def test_a_peer_file_is_read_as_people_save_it(tmp_path):
    text = "\ufeff# shops\r\n\r\n b = HTTP://127.0.0.1:2/ # new\r\nc\thttp://[::1]:3/mesh\r\nb=HTTP://127.0.0.1:2"
    write(tmp_path, {"peers": text.encode()})
    found = Mesh(peer_file=tmp_path / "peers", peers={"a": "https://localhost"}).config.current_peers()
    assert found == {"a": "https://localhost", "b": "HTTP://127.0.0.1:2", "c": "http://[::1]:3/mesh"}


@pytest.mark.parametrize(
    "text, message",
    [
        (b"", "lists no peers"),
        (b"\nhttp://localhost:1", "peers:2: a peer is not NAME=URL"),
        (b"b=localhost:1", "peers:1: the URL"),
        (b"b=http://localhost:99999", "peers:1: the URL"),
        (b"b=http://user:secret@localhost", "peers:1: the URL"),
        (b"b=http://localhost:1\nb=http://localhost:2", 'peers:2: the peer "b" has two URLs'),
        ("b=http://localhost:1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_peer_file_names_its_line(tmp_path, text, message):
    with pytest.raises(StreamkitError, match=message):
        Mesh(peer_file=write(tmp_path, {"peers": text}) / "peers")


def test_a_peer_file_that_goes_bad_fails_requests_until_it_is_mended(three):
    three.peer_file.write_text("b=")
    assert three.a.ask("/BookSales?distributednodes=*").status == 503
    assert "peers.txt:1: a peer is not NAME=URL" in three.a.log
    three.save()
    assert len(three.a.ask("/BookSales?distributednodes=*")["nodes"]) == 3


def test_a_port_in_use_is_a_plain_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = streamkit("serve", write(tmp_path, {"a.py": APP}) / "a.py", "--port", taken.getsockname()[1], ok=False)
    assert "address already in use" in done.stderr


def test_without_the_extra_there_is_help_and_what_to_install():
    code = "import sys; sys.modules.update(aiohttp=None, starlette=None); from streamkit.cli import main; main()"
    assert b"--peer NAME=URL" in run(sys.executable, "-c", code, "serve", "--help").stdout
    assert "pip install '.[mesh]'" in run(sys.executable, "-c", code, "serve", "app.py", ok=False).stderr


def test_a_hangup_stops_a_node_even_if_a_function_hangs(network):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    node = network.start("a")
    signal.signal(signal.SIGHUP, before)
    assert node.ask("/sleep?on=a&seconds=600&timeout=0.1").status == 504
    node.process.send_signal(signal.SIGHUP)
    assert node.process.wait(60) == -signal.SIGTERM
    assert "Traceback" not in node.log


def test_a_second_signal_stops_a_node_at_once_and_without_a_traceback(network):
    node = network.start("a")
    address = urlsplit(node.url)
    with socket.create_connection((address.hostname, address.port)) as caller:
        caller.sendall(b"GET /sleep?on=a&seconds=600 HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        assert node.ask("/sleep?on=a&seconds=600&timeout=0.1").status == 504

        def stopped_by_one_more():
            node.process.send_signal(signal.SIGINT)
            time.sleep(0.5)
            return node.process.poll() is not None

        network.until(stopped_by_one_more)
    assert node.process.returncode == -signal.SIGINT and "Traceback" not in node.log


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_workers_are_one_node_and_end_with_their_parent(three, network):
    node, pids = network.start("w", "--workers", 2, "--peer", f"b={three.b.url}"), set()
    three.name("w", node.url)
    three.name("w2", node.url)

    def both_have_answered():
        with ThreadPoolExecutor(8) as pool:
            pids.update(answer.rows[0]["pid"] for answer in pool.map(node.ask, ["/pid"] * 8))
        return len(pids) == 2

    network.until(both_have_answered)
    assert node.ask("/BookSales?sum=Sales&distributednodes=b").rows == [{"Sales": 27}]
    for _ in range(20):
        assert three.a.ask("/pid?count&distributednodes=w,w2").rows == [{"count": 2}]
    node.process.kill()
    network.until(lambda: not any(map(alive, pids)))


def test_the_demo_answers_its_own_examples_and_stops_its_nodes(network):
    demo = network.process(JOBS / "mesh/demo.py", "--port", 0)
    network.until(lambda: "Ctrl-C" in demo.log)
    demo._url = re.search(r"Open (\S+)/", demo.log)[1]
    paths = re.findall(r"curl 'http://[^/]+(.*)'", demo.log)
    sales, alarms, words = (demo.ask(path).rows for path in paths)
    notes = " ".join(path.read_text() for path in JOBS.glob("mesh/data/*/notes.txt"))
    assert sales == [{"BookName": "Book A", "Sales": 2091.39}]
    assert sorted(row["Id"] for row in alarms) == ["A-101", "A-102", "A-201", "A-202", "A-301"]
    assert words[0] == {"Word": "the", "Count": notes.split().count("the")}
    pids = re.findall(r"process (\d+)", demo.log)
    os.killpg(demo.process.pid, signal.SIGINT)
    assert demo.process.wait(60) == 0
    assert len(pids) == 3 and not any(map(alive, pids)) and "Traceback" not in demo.log
