"""Missing, slow and broken nodes."""

import gzip
import json
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

TOTAL = "/BookSales/Book%20A?sum=Sales&distributednodes="


def replying(body, status=200, **headers):
    def handle(request):
        request.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            request.send_header(name.replace("_", "-"), value)
        request.end_headers()
        request.wfile.write(body)

    return handle


def share(**fields):
    return json.dumps({"count": 1, "node": "x", "instance": "1", "columns": {"Sales": [1]}, **fields}).encode()


@pytest.mark.parametrize(
    "handle, reason",
    [
        pytest.param(replying(b"<html>"), "not a mesh node's", id="html"),
        pytest.param(replying(b'{"rows": []}'), "not a mesh node's", id="other-json"),
        pytest.param(replying(share(columns={})), "not a mesh node's", id="no-subtotals"),
        pytest.param(replying(share(columns={"Sales": ["x"]})), "not a mesh node's", id="sum-is-text"),
        pytest.param(replying(share(columns={"Sales": ["NaN"]})), "not a mesh node's", id="sum-is-nan"),
        pytest.param(replying(share(rows=[1])), "not a mesh node's", id="rows-are-not-objects"),
        pytest.param(replying(b"Bad Request", 400), "status 400", id="a-proxy"),
        pytest.param(replying(share(), Content_Length=999), "connection broke", id="cut-short"),
        pytest.param(lambda request: None, "connection broke", id="hangs-up"),
        pytest.param(replying(b"x", Content_Encoding="gzip"), "gzip", id="not-gzip"),
        pytest.param(replying(b" " * (3 << 20)), "larger than the limit", id="large"),
        pytest.param(replying(gzip.compress(bytes(3 << 20)), Content_Encoding="gzip"), "larger than", id="inflates"),
    ],
)
def test_a_broken_node_fails_the_request_unless_partial_is_allowed(three, handle, reason):
    three.name("x", three.mock(handle))
    answer = three.a.ask(TOTAL + "b,x")
    assert (answer.status, answer.statuses) == (502, {"a": "ok", "b": "ok", "x": "failed"})
    assert answer["error"].startswith('node "x": ') and reason in answer["error"]
    assert "rows" not in json.loads(answer.body)
    answer = three.a.ask(TOTAL + "b,x&partial=allow")
    assert answer.rows == [{"Sales": 35}]
    assert reason in answer["nodes"][2]["error"]


@pytest.mark.parametrize("rows, count", [(b" [ ] ", 3), (b' [ {"Sales": 1} ]\n', 4)])
def test_spaces_in_a_share_do_not_spoil_the_result(three, rows, count):
    three.name("x", three.mock(replying(share(rows="ROWS").replace(b'"ROWS"', rows))))
    assert len(three.a.ask("/BookSales?distributednodes=x").rows) == count


def test_a_gzipped_share_is_read(three):
    three.name("x", three.mock(replying(gzip.compress(share()), Content_Encoding="gzip")))
    assert three.a.ask(TOTAL + "x").rows == [{"Sales": 16}]


def test_a_missing_node_is_named(three):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        three.name("x", f"http://127.0.0.1:{reserved.getsockname()[1]}")
        assert three.a.ask(TOTAL + "x")["error"] == 'node "x": cannot connect: connection refused'


def test_no_request_reaches_a_url_from_a_redirect_or_a_caller(three):
    visits = []
    elsewhere = three.mock(visits.append)
    three.name("x", three.mock(replying(b"", 307, Location=elsewhere)))
    assert "redirects are not followed" in three.a.ask(TOTAL + "x")["error"]
    assert three.a.ask(TOTAL + elsewhere)["error"].startswith("unknown node")
    assert not visits


def test_a_forwarded_request_never_fans_out(three):
    visits = []
    three.name("x", three.mock(lambda request: (visits.append(request.path), replying(share())(request))))
    assert three.a.ask(TOTAL + "*").rows == [{"Sales": 66}]
    assert len(visits) == 1


def test_nodes_are_asked_all_at_once(three):
    meeting = threading.Barrier(16, timeout=30)
    for n in range(16):
        three.name(f"x{n}", three.mock(lambda request, n=n: (meeting.wait(), replying(share(node=f"x{n}"))(request))))
    assert three.a.ask(TOTAL + "*").rows == [{"Sales": 81}]


def test_two_nodes_with_one_name_are_not_taken_for_one(three):
    three.name("x", three.mock(replying(share(node="b"))))
    assert 'both call themselves "b"' in three.a.ask(TOTAL + "b,x&partial=allow")["error"]


def test_fan_out_and_the_answers_together_have_limits(three):
    large = three.mock(replying(share() + b" " * (2_000_000)))
    three.urls |= {f"x{n}": large for n in range(255)}
    three.save()
    assert "names 257 nodes, and the limit is 256" in three.a.ask(TOTAL + "*")["error"]
    answer = three.a.ask(TOTAL + ",".join(f"x{n}" for n in range(9)) + "&partial=allow")
    assert "the sum of the nodes' answers is larger" in answer["error"]


@pytest.mark.parametrize("node, how", [("a", "raise"), ("b", "raise"), ("b", "exit"), ("b", "stop"), ("a", "timeout")])
def test_an_exception_reaches_the_log_and_not_the_caller(three, node, how):
    before = getattr(three, node).log.count("hunter2")
    answer = three.a.ask(f"/broken?on={node}&how={how}&distributednodes=b")
    assert answer["error"] == f'node "{node}": the function broken failed; the node\'s log has the details'
    assert answer.status >= 500 and b"hunter2" not in answer.body
    assert getattr(three, node).log.count("hunter2") > before


def test_a_result_from_no_node_is_no_partial_result(three):
    assert three.a.ask("/broken?on=ab&distributednodes=b&partial=allow").status == 502


def trickle(request):
    replying(b"", Content_Length=1000)(request)
    for _ in range(400):
        request.wfile.write(b" ")
        time.sleep(0.05)


@pytest.mark.parametrize(
    "path, message",
    [
        ("/sleep?on=a&seconds=20", 'node "a": no answer before the deadline'),
        ("/sleep?on=b&seconds=20&distributednodes=b", 'node "b": no answer before the deadline'),
        (TOTAL + "x", 'node "x": no answer before the deadline'),
        ("/BookSales?reduce=slow", "before the deadline"),
    ],
)
def test_one_deadline_covers_the_request(three, path, message):
    three.name("x", three.mock(trickle))
    began = time.monotonic()
    answer = three.a.ask(path + "&timeout=0.3")
    assert answer.status == 504 and message in answer["error"]
    assert time.monotonic() - began < 15


def test_a_function_that_hangs_starves_no_other(three):
    with ThreadPoolExecutor(40) as pool:
        assert {a.status for a in pool.map(three.c.ask, ["/sleep?on=c&seconds=20&timeout=0.3"] * 40)} == {504}
    assert three.c.ask(TOTAL + "&timeout=10").rows == [{"Sales": 30}]


def test_no_answer_is_wrong_while_nodes_are_stalled_and_killed_under_load(network):
    a, b, c = network.mesh("abc")
    own, answers, stop = {"a": 15, "b": 20, "c": 30}, [], threading.Event()

    def load(partial):
        for _ in range(5000):
            answers.append((partial, a.ask(f"{TOTAL}*&timeout=1&partial={partial}")))
            if stop.wait(0.01):
                return

    def wait_for(**statuses):
        for partial in ("allow", "deny"):
            start = len(answers)
            network.until(lambda: any(p == partial and x.statuses == statuses for p, x in answers[start:]))  # noqa: B023

    with ThreadPoolExecutor(6) as pool:
        clients = [pool.submit(load, partial) for partial in ("allow", "deny") * 3]
        try:
            wait_for(a="ok", b="ok", c="ok")
            b.process.send_signal(signal.SIGSTOP)
            wait_for(a="ok", b="timeout", c="ok")
            b.process.send_signal(signal.SIGCONT)
            wait_for(a="ok", b="ok", c="ok")
            c.stop()
            wait_for(a="ok", b="ok", c="failed")
            network.name("c", network.start("c").url)
            wait_for(a="ok", b="ok", c="ok")
        finally:
            stop.set()
        for client in clients:
            client.result()
    for partial, answer in answers:
        good = [name for name, status in answer.statuses.items() if status == "ok"]
        if len(good) == 3 or (good and partial == "allow"):
            assert answer.rows == [{"Sales": sum(map(own.get, good))}]
        else:
            assert answer.status in (502, 504)
            assert all(f'node "{name}"' in answer["error"] for name in own.keys() - good)
