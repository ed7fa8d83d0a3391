"""The baseline: the obvious aggregator, on FastAPI with a pooled httpx client.

It has the same uvicorn, uvloop and httptools, no access log, and return types, which FastAPI serialises fastest.
"""

import asyncio
import socket
import sys
from functools import cache
from pathlib import Path

import httpx
import mesh_functions
import uvicorn
from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

app = FastAPI()
app.get("/local/{size}")(mesh_functions.sales)
client = httpx.AsyncClient(timeout=60, trust_env=False, limits=httpx.Limits(max_keepalive_connections=100))


@cache
def peers() -> dict[str, str]:
    return dict(line.split("=") for line in Path(sys.argv[1]).read_text().split())


async def fetch(node: str, size: int) -> list[dict]:
    return (await client.get(f"{peers()[node]}/local/{size}")).raise_for_status().json()


@app.get("/sales/{size}")
async def sales(size: int, distributednodes: str, union: str = "", sum: str = "") -> dict:
    asked = [fetch(node, size) for node in distributednodes.split(",")]
    rows = [row for part in await asyncio.gather(run_in_threadpool(mesh_functions.sales, size), *asked) for row in part]
    if union:
        totals: dict = {}
        for row in rows:
            totals[row[union]] = totals.get(row[union], 0) + row[sum]
        rows = [{union: key, sum: total} for key, total in totals.items()]
    return {"rows": rows}


listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"listens on http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, timeout_keep_alive=75)).run([listener])
