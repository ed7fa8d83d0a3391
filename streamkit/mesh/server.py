"""Loads an app and serves it with uvicorn."""

import asyncio
import gc
import logging
import math
import multiprocessing
import os
import re
import signal
import socket
import ssl
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, NamedTuple

import uvicorn
from uvicorn.supervisors import Multiprocess

from streamkit.errors import StreamkitError
from streamkit.mesh.app import Mesh
from streamkit.mesh.config import TOKEN_VARIABLE, Config, is_loopback
from streamkit.mesh.errors import reason
from streamkit.plan.jobfile import JobFile

BACKLOG = 2048
KEEP_ALIVE = 75  # seconds; longer than a peer's pool keeps a connection, so we never close one that it is about to use


class Listening(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    tls_cert: str | None = None
    tls_key: str | None = None
    access_log: bool = False


def load(target: str, sources: tuple[str, ...] = ()) -> Mesh:
    """`target` is a Python file, with `:NAME` if it has several meshes, or a job."""
    found = re.fullmatch(r"(.+\.py)(?::(\w+))?", target, re.I | re.S)
    if not found:
        job, app = JobFile(target), Mesh()
        app.job("/" + re.sub(r"[^\w.-]", "-", job.spec.name or job.folder.name), target, input=sources)
        return app
    if sources:
        raise StreamkitError("--input is for a job.yaml", fix="pass input= to app.job instead")
    names = _imported(Path(found[1]))
    meshes = {id(item): item for name, item in names.items() if isinstance(item, Mesh) and found[2] in (None, name)}
    if len(meshes) > 1:
        raise StreamkitError("there are several meshes", where=target, fix=f"name one, as in {target}:app")
    if not meshes:
        raise StreamkitError("there is no such Mesh", where=target, fix="add `app = Mesh()`, from streamkit.mesh")
    return meshes.popitem()[1]


def _imported(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise StreamkitError("there is no such file", where=str(path))
    sys.path.insert(0, str(path.resolve().parent))
    name = f"_mesh_{path.stem}" if path.stem in sys.modules else path.stem
    loader = SourceFileLoader(name, str(path.resolve()))
    sys.modules[name] = module = module_from_spec(ModuleSpec(name, loader, origin=loader.path))
    module.__file__ = loader.path
    try:
        loader.exec_module(module)
    except Exception as error:
        ours = (str(Path(__file__).parents[1]) + os.sep, "<frozen")
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)]
        where = f"{path}:{frames[0].lineno}" if frames else str(path)
        if isinstance(error, StreamkitError):
            error.where = error.where or where
            raise
        trace = "".join([*traceback.format_list(frames), *traceback.format_exception_only(error)])
        raise StreamkitError(f"the app failed to load\n{trace.rstrip()}", where=where) from None
    return vars(module)


def _worker(target: str, sources: tuple[str, ...], settings: Mapping[str, Any]) -> Mesh:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=follow_parent, daemon=True).start()
    app = load(target, sources)
    app.configure(**settings)
    _settle()
    return app


def _settle() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # A second Ctrl-C cancels whatever is running, which uvicorn would log as the app's fault.
    logging.getLogger("uvicorn.error").addFilter(
        lambda record: not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)
    )
    # Rows are many containers with no cycles, so frequent collections only cost time.
    gc.freeze()
    gc.set_threshold(100_000)


def _bound(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        fix = "choose another --host or --port"
        raise StreamkitError(f"cannot listen on {host} port {port}: {reason(error)}", fix=fix) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_certificate(how: Listening) -> None:
    if how.tls_key and not how.tls_cert:
        raise StreamkitError("--tls-key needs --tls-cert")
    try:
        if how.tls_cert:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(how.tls_cert, how.tls_key, password="")
    except OSError as error:
        fix = "give a PEM certificate, and its key with no passphrase"
        raise StreamkitError(f"cannot be loaded: {error.strerror}", where=str(how.tls_cert), fix=fix) from None


def serve(
    target: str, sources: tuple[str, ...], settings: dict[str, Any], how: Listening, ready: Callable[[str, str], None]
) -> None:
    """Serve until a signal comes. `ready` gets the node's name and URL once connections are accepted."""
    app = load(target, sources)
    app.configure(**settings)
    if not (is_loopback(how.host) or app.config.token):
        raise StreamkitError(
            f"listening on {how.host or 'every address'} needs a token, since other machines could call the node",
            fix=f"give every node the same secret, in {TOKEN_VARIABLE} or with --token-file",
        )
    _check_certificate(how)
    with _bound(how.host, how.port) as listener:
        port = listener.getsockname()[1]
        name = app.config.name
        if "name" not in settings and name == Config().name:  # several nodes may share a machine
            name = f"{name}-{port}"
        settings = settings | {"name": name, "instance": app.config.instance}
        app.configure(**settings)
        config = uvicorn.Config(
            partial(_worker, target, sources, settings) if how.workers > 1 else lambda: app,
            factory=True,
            workers=how.workers,
            backlog=BACKLOG,
            ws="none",
            lifespan="on",
            ssl_certfile=how.tls_cert,
            ssl_keyfile=how.tls_key,
            log_level="info" if how.access_log else "warning",
            access_log=how.access_log,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE,
            timeout_graceful_shutdown=math.ceil(app.config.timeout),
        )
        _settle()
        host = f"[{how.host}]" if ":" in how.host else how.host
        ready(name, f"{'https' if how.tls_cert else 'http'}://{host}:{port}")
        under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        alone = partial(uvicorn.Server(config).run, [listener])
        run = Multiprocess(config, [listener]).run if how.workers > 1 else alone
        # uvicorn stops gracefully only for SIGINT and SIGTERM, and would swallow an exception from another handler.
        signal.signal(signal.SIGHUP, signal.SIG_IGN if under_nohup else lambda *_: signal.raise_signal(signal.SIGTERM))
        run()
