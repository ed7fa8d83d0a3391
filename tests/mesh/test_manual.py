"""The examples in docs/mesh.md, as they stand there but for the ports."""

import json
import re
import shlex
import socket

from support import ROOT, shell

PAGE = (ROOT / "docs/mesh.md").read_text()


def block(language, holding):
    return next(text for text in re.findall(rf"```{language}\n(.*?)```", PAGE, re.S) if holding in text)


def untimed(answer):
    return re.sub(r'"ms": [\d.]+', "", json.dumps(json.loads(answer)))


def test_the_first_mesh_answers_chains_and_fails_as_the_page_says(network, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app.py").write_text(block("python", "app = Mesh()") + block("python", "@app.reducer"))
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        ports = {"8001": one.getsockname()[1], "8002": other.getsockname()[1]}

    def commands(holding):
        return re.sub("800[12]", lambda port: str(ports[port[0]]), block("sh", holding))

    *servers, query = commands("streamkit serve app.py").splitlines()
    nodes = [network.process("-m", *shlex.split(server.removesuffix("&"))) for server in servers]
    assert all(node.url for node in nodes)
    assert untimed(shell(query).stdout) == untimed(block("json", '{"rows"'))
    assert json.loads(shell(commands("--data-binary")).stdout)["rows"] == [{"Sales": 50}]
    nodes[1].stop()
    assert untimed(shell(query).stdout) == untimed(block("json", '{"error"'))
