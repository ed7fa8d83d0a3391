"""Three real nodes, asked as a user would."""

import gzip
import json
from urllib.parse import urlencode

import pytest

TOTAL = "/BookSales/Book%20A?union=BookName&sum=Sales&distributednodes="


def given(options, **rows):
    return f"/given?distributednodes=*&{options}&" + urlencode({node: json.dumps(r) for node, r in rows.items()})


def test_one_call_gives_the_total_of_three_nodes(three):
    answer = three.a.ask(TOTAL + "b,c")
    assert answer.rows == [{"BookName": "Book A", "Sales": 65}]
    assert [(n["name"], n["status"], n["rows"]) for n in answer["nodes"]] == [
        ("a", "ok", 2),
        ("b", "ok", 1),
        ("c", "ok", 1),
    ]
    assert all(node["ms"] > 0 for node in answer["nodes"])


@pytest.mark.parametrize("nodes, total", [("", 15), ("a", 15), ("c", 45), ("*", 65), ("b,b,a,+b", 35), ("*,b", 65)])
def test_the_asking_node_and_each_named_one_count_once(three, nodes, total):
    assert three.a.ask(TOTAL + nodes).rows[0]["Sales"] == total


def test_a_node_under_two_names_counts_once(three):
    three.name("b2", three.b.url.replace("127.0.0.1", "localhost"))
    three.name("me", three.a.url)
    answer = three.a.ask(TOTAL + "*")
    assert answer.rows[0]["Sales"] == 65
    assert answer.statuses == {"a": "ok", "b": "ok", "b2": "duplicate", "c": "ok", "me": "duplicate"}


def test_the_result_depends_neither_on_who_is_asked_nor_on_who_is_slow(three):
    for node, slow in ((three.a, "a"), (three.b, "ab"), (three.c, "b")):
        answer = node.ask(given(f"slow={slow}", a=[1], b=[2], c=[3]))
        assert [row["value"] for row in answer.rows] == [1, 2, 3]


@pytest.mark.parametrize(
    "path, got",
    [
        ("/typed/2025/01?", "(2025, 1, None, (), 'SMALL', False, 3)"),
        ("/typed/1/-2?day=2025-03-04&tags=1&tags=2&size=small&flag=Yes&arg.limit=9&limit=5",
         "(1, -2, datetime.date(2025, 3, 4), [1, 2], 'SMALL', True, 9)"),
        ("/files/any/in/x/y%20%25%3F%C3%A9?", "x/y %?é"),
        ("/anything/at/all?", "none"),
    ],
)  # fmt: skip
def test_parameters_reach_the_function_alike_on_each_node(three, path, got):
    assert [[*row.values()] for row in three.a.ask(path + "&distributedNodes=b").rows] == [[got]] * 2


@pytest.mark.parametrize(
    "path, status, message",
    [
        ("/BookSales?distributednodes=*&sum=sales", 400, 'unknown field "sales" did you mean "Sales"?'),
        ("/BookSales?summ=Sales", 400, 'unknown parameter "summ" did you mean "sum"?'),
        ("/BookSales?distributednodes=d", 400, 'unknown node "d" use one of: a, b, c'),
        ("/BookSales?reduce=eval", 400, 'unknown reducer "eval"'),
        ("/BookSales?timeout=51", 400, "limit of 50 seconds"),
        ("/BookSales/x?book=y", 400, '"book" cannot be set in the query'),
        ("/BookSale", 404, 'did you mean "/BookSales"?'),
        ("/typed/x/1", 404, "unknown route"),
        ("/typed/1/x", 400, '"month" must be a whole number'),
        ("/typed/1/1?day=soon", 400, '"day" must be a date'),
        ("/many", 400, '"n" is missing'),
        ("/many?n=1&n=2", 400, "given twice"),
        ("/files/a/in/%2e%2e/x", 400, '".."'),
        ("/endless", 500, "larger than the limit of 2,097,152 bytes"),
        pytest.param("/BookSales/" + "x" * 3000, 414, "limit", id="long-path"),
        pytest.param("/BookSales?x=" + "x" * 33000, 414, "limit", id="long-query"),
    ],
)
def test_a_bad_request_says_what_is_wrong(three, path, status, message):
    answer = three.a.ask(path)
    assert answer.status == status
    assert message in f"{answer['error']} {json.loads(answer.body).get('fix')}"


def test_partial_does_not_forgive_a_bad_request(three):
    answer = three.a.ask(given("sum=v&partial=allow", a={"v": 1}, b={"v": "2"}))
    assert (answer.status, answer["error"]) == (400, 'node "b": cannot add up "v": it holds text')


def test_a_reducer_gets_each_nodes_rows_in_turn_and_options_follow_it(three):
    rows = {"a": [{"id": 2}, {"id": 4, "deleted": True}], "b": [{"id": 2, "from": "b"}, {"id": 1}], "c": [{"id": 3}]}
    assert three.b.ask(given("reduce=union_if_not_deleted", **rows)).rows == [{"id": 2}, {"id": 1}, {"id": 3}]
    assert three.b.ask(given("reduce=union_if_not_deleted&sum=id&count", **rows)).rows == [{"id": 6, "count": 3}]
    assert three.b.ask(given("reduce=in_place&limit=1", **rows), [{"id": 0}]).rows == [{"id": 3}]


def test_a_chain_equals_one_request_to_all_its_nodes(three):
    path = "/BookSales?union=BookName&sum=Sales&max=Sales&count&distributednodes="
    assert three.c.ask(path, three.a.ask(path + "b").body).rows == three.a.ask(path + "*").rows


def test_a_function_that_takes_previous_gets_the_chained_rows_on_each_node(three):
    rows = three.a.ask("/stock?distributednodes=*", {"rows": [{"BookName": "Book B"}]}).rows
    assert [(row["Shop"], row["Sales"]) for row in rows] == [("a", 1), ("c", 2)]


def test_a_partial_result_stays_partial_down_a_chain(three):
    first = three.a.ask("/broken?on=b&distributednodes=b&partial=allow").body
    assert three.c.ask("/BookSales", first)["error"] == 'the earlier result lacks the node "b"'
    second = three.c.ask("/BookSales?partial=allow", first)
    assert second.statuses == {"c": "ok", "b": "failed"}
    assert three.c.ask("/BookSales", second.body).status == 400


GZIP = {"Content-Encoding": "gzip"}


@pytest.mark.parametrize(
    "body, headers, status",
    [
        pytest.param(b'\xef\xbb\xbf{"rows": [{}]}\r\n', {}, 200, id="bom"),
        pytest.param(gzip.compress(b'[{"x": 1}]'), GZIP, 200, id="gzip"),
        pytest.param(b"", {}, 400, id="empty"),
        pytest.param(b'{"error": "it failed", "nodes": []}', {}, 400, id="an-error"),
        pytest.param(b'{"rows": [1]}', {}, 400, id="not-objects"),
        pytest.param(b'[{"x": "\xff"}]', {}, 400, id="not-utf8"),
        pytest.param(b'[{"x":' + b"[" * 50_000 + b"]" * 50_000 + b"}]", {}, 400, id="deep"),
        pytest.param(gzip.compress(b"[]")[:-3], GZIP, 400, id="cut-gzip"),
        pytest.param(gzip.compress(b" " * (3 << 20)), GZIP, 413, id="large-once-inflated"),
        pytest.param(b"[]", {"Content-Length": str(3 << 20)}, 413, id="declared-large"),
        pytest.param(b"[]", {"Content-Encoding": "br"}, 415, id="other-encoding"),
        pytest.param(b"[", {"Content-Length": "2"}, 408, id="never-ends"),
    ],
)
def test_bodies(three, body, headers, status):
    assert three.a.ask("/BookSales" + "?timeout=0.2" * (status == 408), body, headers).status == status


@pytest.mark.parametrize("accepted, zipped", [("br, GZIP", True), ("*", True), ("gzip; q=0, *", False), ("br", False)])
def test_an_answer_is_gzipped_if_the_client_allows_it(three, accepted, zipped):
    answer = three.a.ask("/many?n=3000&distributednodes=b", headers={"Accept-Encoding": accepted})
    assert answer.headers["Content-Encoding"] == ("gzip" if zipped else None)
    assert len(json.loads(gzip.decompress(answer.body) if zipped else answer.body)["rows"]) == 6000


def test_a_mesh_works_mounted_in_another_service(three, network):
    (network.folder / "service.py").write_text(f"""
import socket, sys, uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
sys.path.insert(0, {str(__file__).rpartition("/")[0]!r})
from sample_app import app
app.configure(name="m", peers={{"b": {three.b.url!r}}})
listener = socket.create_server(("127.0.0.1", 0))
print("m listens on http://127.0.0.1:%d" % listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(Starlette(routes=[Mount("/api/mesh", app)]))).run([listener])
""")
    service = network.process(network.folder / "service.py", env={"NODE": "c"})
    three.name("m", service.url + "/api/mesh/")
    assert service.ask("/api/mesh" + TOTAL + "b").rows[0]["Sales"] == 50
    assert three.a.ask(TOTAL + "m").rows[0]["Sales"] == 45
    assert b"<title>" in service.ask("/api/mesh/").body
