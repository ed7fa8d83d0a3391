"""Tokens, TLS, and callers that a node must turn away."""

import shutil
import ssl

import pytest
from support import need, run

from streamkit.mesh.errors import Refusal
from streamkit.mesh.guard import check_caller

TOKEN = "0123456789abcdef"
TOTAL = "/BookSales/Book%20A?sum=Sales&distributednodes="


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Sec-Fetch-Site": "none"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Host": "rebound.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
    ],
)
def test_only_the_nodes_own_origin_may_use_it(three, headers, status):
    for path in ("/BookSales", "/_mesh/v1/info"):
        answer = three.a.ask(path, headers=headers)
        assert answer.status == status
        assert not any(name.lower().startswith("access-control") for name in answer.headers)


def test_a_mounted_mesh_with_no_token_refuses_other_machines():
    with pytest.raises(Refusal, match="only on loopback"):
        check_caller({"host": "localhost"}, "192.0.2.1", "")
    check_caller({"host": "localhost"}, "::ffff:127.0.0.1", "")
    check_caller({"host": "shop.example", "authorization": f"bearer {TOKEN}"}, "192.0.2.1", TOKEN)


def test_nodes_with_a_token_and_tls_answer_only_those_who_share_them(network):
    key, cert, token = (network.folder / name for name in ("key.pem", "cert.pem", "token"))
    new = ("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test")
    run(
        need(shutil.which("openssl"), "OpenSSL"),
        *new,
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        key,
        "-out",
        cert,
    )
    token.write_bytes(f"\ufeff{TOKEN}\r\n".encode())
    tls = ("--tls-cert", cert, "--tls-key", key, "--tls-ca", cert)
    c = network.start("c", env={"STREAMKIT_MESH_TOKEN": TOKEN[::-1]})
    a, b = network.mesh("ab", *tls, "--token-file", token)
    network.name("c", c.url)
    a.tls = ssl.create_default_context(cafile=cert)
    right = {"Authorization": f"Bearer {TOKEN}"}

    assert b.url.startswith("https://") and a.ask(TOTAL + "b", headers=right).rows == [{"Sales": 35}]
    for path in (TOTAL, "/_mesh/v1/info", "/_mesh/v1/map", "/no-such-route"):
        for wrong in ({}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {TOKEN}é"}):
            assert a.ask(path, headers=wrong).status == 401
    assert a.ask(TOTAL + "c", headers=right)["error"] == 'node "c": it does not accept this node\'s token'
    untrusting = c.ask(TOTAL + "a", headers={"Authorization": f"Bearer {TOKEN[::-1]}"})
    assert untrusting["error"].replace("-", " ") == 'node "a": cannot connect by TLS: self signed certificate'
