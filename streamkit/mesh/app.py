"""The ASGI application."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from streamkit.errors import StreamkitError
from streamkit.mesh import bodies, gather, parameters
from streamkit.mesh.client import MAP, PATH_HEADER, TIMEOUT_HEADER
from streamkit.mesh.config import Config
from streamkit.mesh.errors import Refusal
from streamkit.mesh.guard import check_caller
from streamkit.mesh.jobs import JobMapper
from streamkit.mesh.node import Asked, Node
from streamkit.mesh.routes import RESERVED, Function, FunctionMapper, Mapper, Route, Template

F = TypeVar("F", bound=Callable[..., Any])

INFO = RESERVED + "v1/info"
JSON = "application/json"
# They hold no data, so they need no token.
PAGE = {
    "/": ("index.html", "text/html"),
    RESERVED + "page.css": ("page.css", "text/css"),
    RESERVED + "page.js": ("page.js", "text/javascript"),
    RESERVED + "result.js": ("result.js", "text/javascript"),
}
HEADERS = {
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "vary": "accept-encoding",
    "x-content-type-options": "nosniff",
}
POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


class Mesh:
    """One node. The settings are the fields of `Config`, and the options of `streamkit serve` override them."""

    def __init__(self, **settings: Any) -> None:
        self._node = Node(Config(**settings))

    @property
    def config(self) -> Config:
        return self._node.config

    def configure(self, **settings: Any) -> None:
        self._node.config = replace(self.config, **settings)

    def route(self, path: str, *, example: str = "") -> Callable[[F], F]:
        """Serve a function's rows. The test page starts from `example`, a path with a query."""
        template = Template(path)

        def register(function: F) -> F:
            self._add(template, FunctionMapper(function, template), example)
            return function

        return register

    def job(
        self,
        path: str,
        job: str | Path,
        *,
        input: str | Path | Sequence[str | Path] = (),
        columns: Mapping[str, Any] = {},
        example: str = "",
    ) -> None:
        """Serve a job.yaml's output. `input` is this node's files, and `columns` the output's names and types."""
        template = Template(path)
        sources = [input] if isinstance(input, (str, Path)) else input
        self._add(template, JobMapper(Path(job), list(map(str, sources)), columns, template), example)

    def reducer(self, function: F) -> F:
        """Offer `function(merged, new)` as `reduce=NAME`. It gets the rows so far and the next node's, as lists."""
        self._node.reducers[function.__name__] = Function(function, is_reducer=True)
        return function

    async def aclose(self) -> None:
        """Close the connections to peers. A service that mounts the mesh calls this as it stops."""
        await self._node.close()

    def _add(self, template: Template, mapper: Mapper, example: str) -> None:
        if any(route.template.text == template.text for route in self._node.routes):
            raise StreamkitError(f"the route {template.text} is defined twice", fix="remove one")
        self._node.routes.append(Route(template, mapper, example))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await (await self._respond(Request(scope, receive)))(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            while (await receive())["type"] == "lifespan.startup":
                await send({"type": "lifespan.startup.complete"})
            await self.aclose()
            await send({"type": "lifespan.shutdown.complete"})

    async def _respond(self, request: Request) -> Response:
        heard = {name.decode("latin-1"): value.decode("latin-1") for name, value in request.scope["headers"]}
        path, root = request.scope["path"], request.scope.get("root_path", "")
        path = (path.removeprefix(root) if f"{path}/".startswith(f"{root}/") else path) or "/"
        status, kind, headers, nodes = 200, JSON, dict(HEADERS), list[dict[str, Any]]()
        try:
            if request.method not in ("GET", "HEAD", "POST"):
                headers["allow"] = "GET, HEAD, POST"
                raise Refusal(405, "a node answers only GET, HEAD and POST")
            if path in PAGE:
                name, kind = PAGE[path]
                body, headers["content-security-policy"] = (files(__package__) / "page" / name).read_bytes(), POLICY
            else:
                check_caller(heard, request.client.host if request.client else "", self.config.token)
                body = await self._data(request, path, heard, nodes)
        except Refusal as refusal:
            problem = {"error": refusal.cause} | ({"fix": refusal.fix} if refusal.fix else {})
            status, body = refusal.code, msgspec.json.encode({**problem, "nodes": nodes})
            headers |= {"www-authenticate": "Bearer"} if status == 401 else {}
        if bodies.allows_gzip(heard.get("accept-encoding", "")):
            body, headers["content-encoding"] = await bodies.gzipped(body), "gzip"
        return Response(body, status, headers, kind)

    async def _data(self, request: Request, path: str, heard: Mapping[str, str], nodes: list[dict[str, Any]]) -> bytes:
        async def body() -> bytes:
            limit, length = self.config.max_size, heard.get("content-length", "")
            if length.isdecimal() and int(length) > limit:
                raise bodies.too_large("the body", limit, 413)
            return await bodies.read(request.stream(), heard.get("content-encoding", ""), limit, "the body")

        asked = Asked(path, request.scope["query_string"], body if request.method == "POST" else None, nodes)
        try:
            if path == INFO:
                return msgspec.json.encode(self._info())
            if path == MAP:
                return await self._node.share(asked._replace(path=unquote(heard.get(PATH_HEADER, ""))), _seconds(heard))
            return b'{"rows":%b,"nodes":%b}' % (await self._node.answer(asked), msgspec.json.encode(nodes))
        except ClientDisconnect:
            raise Refusal(400, "the body is cut short") from None
        except RecursionError:
            raise Refusal(400, "the rows are nested too deeply") from None

    def _info(self) -> dict[str, Any]:
        """What the test page offers."""
        routes = [
            {
                "path": route.template.text,
                "about": route.mapper.about,
                "example": route.example,
                "parameters": [
                    {
                        "name": item.in_query,
                        "hint": parameters.describe(item.kind),
                        "required": item.default is parameters.EMPTY,
                    }
                    for item in route.mapper.parameters.values()
                    if item.name not in route.template.convertors
                ],
            }
            for route in self._node.routes
        ]
        peers = sorted(gather.peers_now(self.config).keys() - {self.config.name})
        return {"name": self.config.name, "peers": peers, "routes": routes, "reducers": list(self._node.reducers)}


def _seconds(heard: Mapping[str, str]) -> float:
    try:
        return float(parameters.convert(heard.get(TIMEOUT_HEADER, ""), float))
    except ValueError:
        raise Refusal(400, f"the header {TIMEOUT_HEADER} must be a number") from None
