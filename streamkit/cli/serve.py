"""`streamkit serve`."""

from pathlib import Path
from typing import Any

import click

from streamkit.cli import options
from streamkit.errors import StreamkitError

FILE = click.Path(exists=True, dir_okay=False)


@click.command("serve")
@click.argument("app")
@click.option("--name", help="What peers call this node.  [default: HOSTNAME-PORT]")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but a loopback address needs a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--peer", "peers", multiple=True, metavar="NAME=URL", help="Another node that callers may name.")
@click.option("--peer-file", type=FILE, help="A NAME=URL on each line; changes apply at once.")
@click.option("--workers", type=click.IntRange(1, 256), default=1, show_default=True, help="Processes for this node.")
@click.option("--timeout", type=float, metavar="SECONDS", help="The deadline of a request.  [default: 10]")
@click.option("--max-size", type=options.size, metavar="SIZE", help="Of a body or a node's answer.  [default: 64M]")
@click.option("--token-file", type=FILE, help="Holds the shared token.  [default: $STREAMKIT_MESH_TOKEN]")
@click.option("--tls-cert", type=FILE, help="Serve HTTPS with this PEM certificate.")
@click.option("--tls-key", type=FILE, help="The certificate's key.")
@click.option("--tls-ca", type=FILE, help="Trust these certificates in peers, instead of the system's.")
@click.option("--input", "inputs", multiple=True, metavar="PATH", help="This node's files, if APP is a job.")
@click.option("--access-log", is_flag=True, help="Log each request.")
def command(app: str, peers: tuple[str, ...], token_file: str | None, inputs: tuple[str, ...], **given: Any) -> None:
    """Run a mesh node: MapReduce over HTTP, with no master.

    APP is a Python file that makes a streamkit.mesh.Mesh, or a job.yaml. The node's URL opens a test page.

    \b
    Example:
      streamkit serve app.py --name a --port 8001 --peer b=http://127.0.0.1:8002
      curl 'http://127.0.0.1:8001/BookSales/Book%20A?distributednodes=b&union=BookName&sum=Sales'
    """
    from streamkit.mesh import config, server

    how = server.Listening(**{name: given.pop(name) for name in server.Listening._fields})
    settings = {name: value for name, value in given.items() if value is not None}
    if peers:
        settings["peers"] = config.parse_peers(("--peer", text) for text in peers)
    if token_file:
        settings["token"] = Path(token_file).read_text("utf-8-sig", "replace").strip()
        if not settings["token"]:
            raise StreamkitError("the file is empty", where=token_file, fix="put the token in it")
    server.serve(app, inputs, settings, how, lambda name, url: click.echo(f"node {name} listens on {url}", err=True))
