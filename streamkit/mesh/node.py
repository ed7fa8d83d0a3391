"""Answers a query: the map step here and on the peers, then the reduce step."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import msgspec

from streamkit.mesh import bodies, gather, query, rows, shares
from streamkit.mesh.client import Client, Forwarded
from streamkit.mesh.config import Config
from streamkit.mesh.errors import Refusal, unknown
from streamkit.mesh.jobs import JobMapper
from streamkit.mesh.routes import Call, Function, Route
from streamkit.mesh.shares import Earlier, Share

MAP_TIME = 0.8  # of the deadline, under partial=allow; the rest is for reducing what has come
MAX_PATH = 2048


class Asked(NamedTuple):
    path: str
    query_string: bytes
    body: Callable[[], Awaitable[bytes]] | None
    nodes: list[dict[str, Any]]  # filled in on the way, since a refusal shows them too


class Node:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.routes: list[Route] = []
        self.reducers: dict[str, Function] = {}
        self._client: Client | None = None

    async def close(self) -> None:
        if self._client:
            await self._client.session.close()
            self._client = None

    def _pool(self) -> Client:
        # Made on first use, since a mounted app is not told when the service starts.
        if not self._client or self._client.loop is not asyncio.get_running_loop():
            self._client = Client()
        return self._client

    def _find(self, path: str) -> tuple[Route, Mapping[str, str]]:
        if len(path) > MAX_PATH:
            raise Refusal(414, f"the path is longer than the limit of {MAX_PATH:,} characters")
        if ".." in path.split("/") or "\0" in path:  # a function may well make a file's name of it
            raise Refusal(400, 'the path holds ".." or a NUL character')
        for route in self.routes:
            if (found := route.template.match(path)) is not None:
                return route, found
        raise unknown("route", path, [route.template.text for route in self.routes], 404)

    async def _call(self, asked: Asked, seconds: float | None = None) -> tuple[Call, Earlier]:
        """Check all that can be checked before any node works. `seconds` is what is left of a peer's deadline."""
        route, in_path = self._find(asked.path)
        wanted, allowed = query.parse(asked.query_string, route.mapper.parameters), self.config.timeout
        if seconds is None:
            if (seconds := wanted.timeout or allowed) > allowed:
                raise Refusal(400, f"timeout= is over this node's limit of {allowed:g} seconds", "raise --timeout")
            if wanted.reducer and wanted.reducer not in self.reducers:
                raise unknown("reducer", wanted.reducer, self.reducers)
        deadline = asyncio.get_running_loop().time() + min(seconds, allowed)
        arguments, earlier = route.arguments(in_path, wanted), Earlier([])
        if asked.body:
            try:
                async with asyncio.timeout_at(deadline):
                    body = await asked.body()
            except TimeoutError:
                raise Refusal(408, "the body did not arrive before the deadline") from None
            earlier = await bodies.sized(len(body), partial(shares.earlier, body))
        return Call(route, asked.path, wanted, arguments, earlier.rows, self.config.max_size, deadline), earlier

    async def _map(self, call: Call) -> Share:
        share = await call.route.mapper.map(call)
        share.node, share.instance = self.config.name, self.config.instance
        return share

    async def share(self, asked: Asked, seconds: float) -> bytes:
        """Answer a peer. Nothing here can ask another node."""
        call, _ = await self._call(asked, seconds)
        outcome = await gather.attempt(self.config.name, partial(self._map, call), call.deadline)
        if outcome.problem:
            raise outcome.problem
        return msgspec.json.encode(outcome.share)

    async def answer(self, asked: Asked) -> bytes:
        """Return the result's rows as JSON."""
        call, earlier = await self._call(asked)
        peers, now = gather.chosen(call.query.nodes, self.config), asyncio.get_running_loop().time()
        # A gap in an earlier result is a gap in this one.
        gaps = [entry | {"earlier": True} for entry in earlier.nodes if entry.get("status") not in gather.WHOLE]
        if gaps and not call.query.partial:
            raise Refusal(400, f'the earlier result lacks the node "{gaps[0].get("name")}"', "add partial=allow")
        mapping = call._replace(deadline=now + MAP_TIME * (call.deadline - now)) if call.query.partial else call
        outcomes = await self._scatter(mapping, peers, asked.query_string)
        try:
            found = gather.whole(outcomes, call.query.partial)
        finally:
            asked.nodes.extend([*(outcome.shown() for outcome in outcomes), *gaps])
        try:
            async with asyncio.timeout_at(call.deadline):
                return await self._reduce(call, found)
        except TimeoutError:
            raise Refusal(504, "the reduce step did not end before the deadline") from None
        except (*shares.BAD_JSON, ArithmeticError) as error:  # rows that were only skimmed on arrival
            raise Refusal(502, f"the nodes' rows cannot be merged: {error}") from None

    async def _scatter(self, call: Call, peers: Mapping[str, str], query_string: bytes) -> list[gather.Outcome]:
        own = partial(gather.attempt, self.config.name, partial(self._map, call), call.deadline)
        if not peers:
            return [await own()]
        sent, ask = Forwarded(call, query_string, self.config), self._pool().ask
        asking = [gather.attempt(name, partial(ask, url, sent), call.deadline) for name, url in peers.items()]
        *others, ours = await asyncio.gather(*asking, own())  # ours last, so that the peers are at work meanwhile
        return [ours, *others]

    async def _reduce(self, call: Call, found: list[Share]) -> bytes:
        mapper, wanted = call.route.mapper, call.query
        before = [] if mapper.takes_previous else call.previous
        if isinstance(mapper, JobMapper):
            found = [await mapper.reduce(call, found)]
        if wanted.reducer:
            reducer, so_far = self.reducers[wanted.reducer], before
            for share in found:
                step = await reducer.share(wanted, call.max_size, so_far, rows.decode(share.rows))
                so_far = await bodies.sized(step.size, partial(rows.decode, step.rows))
            before, wanted = [], wanted._replace(reducer="")
            found = [await bodies.sized(step.size, lambda: shares.Builder(wanted, call.max_size).add(so_far).share())]
        size = sum(share.size for share in found) + 100 * len(before)
        return await bodies.sized(size, partial(shares.merged, found, before, wanted))
