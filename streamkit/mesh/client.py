"""Asks one peer for its share, over pooled connections."""

import asyncio
from functools import lru_cache
from urllib.parse import quote

import aiohttp
import msgspec
from yarl import URL

from streamkit.mesh import bodies, shares
from streamkit.mesh.config import Config, is_loopback
from streamkit.mesh.errors import Refusal, reason
from streamkit.mesh.jobs import JobMapper
from streamkit.mesh.routes import RESERVED, Call

# The caller's path travels in a header, so no request can steer us to another part of a peer's server.
MAP = RESERVED + "v1/map"
PATH_HEADER, TIMEOUT_HEADER = "streamkit-path", "streamkit-timeout"
CONNECTIONS = 256  # to each peer; a limit for all together would let one stalled peer starve the rest
ALL_ANSWERS = 8  # times the size limit, for all the answers to one request


class _Problem(msgspec.Struct):
    error: str
    fix: str = ""


class Overflow(Refusal):
    """No one node is to blame."""


class Forwarded:
    """What is sent to each peer for one call, and how much may still come back."""

    def __init__(self, call: Call, query_string: bytes, config: Config) -> None:
        self.call, self.config, self.of_job = call, config, isinstance(call.route.mapper, JobMapper)
        self.query_string = quote(query_string, "%&=+,*:")
        self.headers = {PATH_HEADER: quote(call.path)}
        if config.token:
            self.headers["authorization"] = f"Bearer {config.token}"
        self.body = msgspec.json.encode(call.previous) if call.route.mapper.takes_previous and call.previous else None
        self.room = ALL_ANSWERS * config.max_size

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            found = bodies.too_large("the sum of the nodes' answers", ALL_ANSWERS * self.config.max_size, 502)
            raise Overflow(found.code, found.cause, found.fix)


@lru_cache(4096)
def _target(base: str) -> tuple[str, str]:
    """Return where a peer maps, and the encoding to ask it for."""
    url = URL(base + MAP)
    return str(url), "identity" if is_loopback(url.host or "") else "gzip"  # on one machine, gzip only costs


class Client:
    """Belongs to the event loop that made it."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, limit_per_host=CONNECTIONS),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        )

    async def ask(self, base: str, sent: Forwarded) -> shares.Share:
        (url, encoding), left = _target(base), sent.call.deadline - self.loop.time()
        try:
            async with self.session.request(
                "POST" if sent.body else "GET",
                URL(f"{url}?{sent.query_string}", encoded=True),
                headers={**sent.headers, TIMEOUT_HEADER: f"{left:.3f}", "accept-encoding": encoding},
                data=sent.body,
                allow_redirects=False,
                ssl=sent.config.tls,
            ) as response:
                if 300 <= response.status < 400:
                    raise Refusal(502, f"it redirects ({response.status}), and redirects are not followed")
                data = await _read(response, sent)
        except aiohttp.ClientSSLError as error:
            cause = getattr(error.__cause__, "verify_message", "the handshake failed")
            raise Refusal(502, f"cannot connect by TLS: {cause}") from None
        except aiohttp.ClientConnectorError as error:
            raise Refusal(502, f"cannot connect: {reason(error)}") from None
        except (aiohttp.ClientError, OSError):
            raise Refusal(502, "the connection broke, or its answer is not HTTP") from None
        if response.status != 200:
            raise _refusal(response.status, data)
        return await bodies.sized(len(data), lambda: shares.received(data, sent.call.query, sent.of_job))


async def _read(response: aiohttp.ClientResponse, sent: Forwarded) -> bytes:
    encoding = response.headers.get("content-encoding", "")
    try:
        return await bodies.read(response.content.iter_any(), encoding, sent.config.max_size, "its answer", sent.spend)
    except Refusal as error:
        raise type(error)(502, error.cause, error.fix) from None


def _refusal(status: int, data: bytes) -> Refusal:
    if status == 401:
        return Refusal(502, "it does not accept this node's token", "give every node the same token")
    try:
        problem = msgspec.json.decode(data, type=_Problem)
    except shares.BAD_JSON:
        return Refusal(502, f"it answered with the status {status}, and not as a mesh node")
    return Refusal(status if status in (400, 504) else 502, problem.error[:500], problem.fix[:500])
