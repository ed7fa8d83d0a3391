"""Bytes on the wire: bounded reading, gzip, and keeping large work off the event loop."""

import asyncio
import re
import zlib
from collections.abc import AsyncIterable, Callable
from functools import lru_cache
from typing import TypeVar

from streamkit.mesh.errors import Refusal

T = TypeVar("T")
GZIP = 31  # zlib's wbits
LARGE = 1 << 20  # bytes that take long enough to hold up other requests


def too_large(what: str, limit: int, code: int) -> Refusal:
    fix = "ask for fewer rows, or raise --max-size"
    return Refusal(code, f"{what} is larger than the limit of {limit:,} bytes", fix)


async def read(
    chunks: AsyncIterable[bytes], encoding: str, limit: int, what: str, spend: Callable[[int], None] | None = None
) -> bytes:
    """Stop at `limit`, both before and after decompression. `spend` hears the size of each piece that is kept."""
    if encoding.lower() not in ("", "identity", "gzip"):
        raise Refusal(415, f"{what} has a Content-Encoding other than gzip")
    inflater = zlib.decompressobj(GZIP) if encoding.lower() == "gzip" else None
    held, received, size = [], 0, 0
    try:
        async for chunk in chunks:
            received += len(chunk)
            held.append(inflater.decompress(chunk, limit - size + 1) if inflater else chunk)
            size += len(held[-1])
            if max(received, size) > limit:
                raise too_large(what, limit, 413)
            if spend:
                spend(len(held[-1]))
        if inflater and (inflater.unused_data or not inflater.eof):
            raise zlib.error
    except zlib.error:
        raise Refusal(400, f"{what} is not one whole gzip stream") from None
    return b"".join(held)


@lru_cache(64)
def allows_gzip(accepted: str) -> bool:
    choices = (choice.partition(";") for choice in accepted.lower().replace(" ", "").split(","))
    allowed = {name: not re.fullmatch(r"q=0\.?0*", weight) for name, _, weight in choices}
    return allowed.get("gzip", allowed.get("*", False))


async def gzipped(data: bytes) -> bytes:
    return await sized(len(data), lambda: zlib.compress(data, 1, GZIP))


async def sized(size: int, work: Callable[[], T]) -> T:
    """Do work on `size` bytes: at once if they are few, since a thread would cost more than the work."""
    return work() if size < LARGE else await asyncio.to_thread(work)
