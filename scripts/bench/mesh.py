"""Requests a second on three nodes, against a FastAPI and httpx aggregator; and the latency of sixteen nodes."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp

from scripts.bench.harness import ENV, HOME, PROGRAMS, Bench

SECONDS, MAX_REQUESTS = 5, 100_000  # of each run
TARGET, TARGET_MS = 2, 150
PEERS = HOME / "mesh-peers.txt"
ALL, SUM = "?distributednodes=n01,n02", "?distributednodes=n01,n02&union=BookName&sum="
CASES = (  # a title, a path, and the number of clients
    ("10 rows a node, all returned", f"/sales/10{ALL}", 16),
    ("10 rows a node, summed by key", f"/sales/10{SUM}Sales", 16),
    ("10,000 rows a node, all returned", f"/sales/10000{ALL}", 4),
    ("10,000 rows a node, whole numbers summed by 10,000 keys", f"/sales/10000{SUM}Copies", 4),
    ("10,000 rows a node, decimals summed by 10,000 keys", f"/sales/10000{SUM}Sales", 4),
)


class Run(NamedTuple):
    rate: float
    p50: float
    p99: float
    rows: list[Any]

    def __str__(self) -> str:
        return f"{self.rate:8.1f} requests/s   p50 {self.p50:6.1f} ms   p99 {self.p99:6.1f} ms"


def ours(name: str) -> list[str | Path]:
    return ["streamkit", "serve", PROGRAMS / "mesh_app.py", "--name", name, "--port", "0", "--peer-file", PEERS]


def baseline(name: str) -> list[str | Path]:
    return [sys.executable, PROGRAMS / "mesh_fastapi.py", PEERS]


@contextmanager
def nodes(command: Callable[[str], list[str | Path]], count: int) -> Iterator[str]:
    """Start nodes of one process each, on free loopback ports, and give the first one's URL."""
    HOME.mkdir(exist_ok=True)
    PEERS.write_text("n00=http://127.0.0.1:1\n")  # until the nodes have their ports
    with ExitStack() as stack:
        started = {}
        for name in (f"n{number:02}" for number in range(count)):
            node = subprocess.Popen(command(name), env=ENV | {"NODE": name}, stderr=subprocess.PIPE, text=True)
            started[name] = stack.enter_context(node).stderr
            stack.callback(node.kill)
        urls = {}
        for name, log in started.items():
            if "listens on" not in (line := log.readline()):
                sys.exit(line + log.read())
            urls[name] = line.split()[-1]
        PEERS.write_text("".join(f"{name}={url}\n" for name, url in urls.items()))
        yield urls["n00"]


async def load(url: str, clients: int, seconds: float) -> Run:
    """Each client sends its next request as soon as it has read the last answer. Nothing is gzipped."""
    async with aiohttp.ClientSession(headers={"accept-encoding": "identity"}, raise_for_status=True) as session:

        async def ask() -> bytes:
            async with session.get(url) as response:
                return await response.read()

        async def client() -> None:
            while not times or ((time.perf_counter() < began + seconds) and len(times) < MAX_REQUESTS):
                start = time.perf_counter()
                await ask()
                times.append(1000 * (time.perf_counter() - start))

        for _ in range(3):  # opens the connections
            answers = await asyncio.gather(*(ask() for _ in range(clients)))
        times, began = list[float](), time.perf_counter()
        await asyncio.gather(*(client() for _ in range(clients)))
        rate = len(times) / (time.perf_counter() - began)
    times.sort()
    return Run(rate, times[len(times) // 2], times[len(times) * 99 // 100], json.loads(answers[0])["rows"])


def measure(bench: Bench, url: str, clients: int) -> Run:
    """Return the run with the median rate."""
    runs = [asyncio.run(load(url, clients, SECONDS * bench.scale)) for _ in range(bench.repeat)]
    return sorted(runs, key=lambda run: run.rate)[len(runs) // 2]


def main(bench: Bench) -> None:
    for title, path, clients in CASES:
        if not bench.wants(title := f"Mesh of 3 nodes, {clients} clients: {title}"):
            continue
        with nodes(ours, 3) as url:
            mine = measure(bench, url + path, clients)
        print(f"\n{title}\n  {'streamkit':<22}{mine}", flush=True)
        if "fastapi" not in bench.skip:
            with nodes(baseline, 3) as url:
                theirs = measure(bench, url + path, clients)
            ratio = mine.rate / theirs.rate
            verdict = f"target {TARGET}x: {'met' if ratio >= TARGET else 'MISSED'}"
            print(f"  {'FastAPI and httpx':<22}{theirs} {ratio:6.1f}x  {verdict}", flush=True)
            if mine.rows != theirs.rows or not mine.rows:
                sys.exit("FastAPI and streamkit disagree")
    if bench.wants(title := "Mesh of 16 nodes that each take 100 ms, 1 client"):
        with nodes(ours, 16) as url:
            mine = measure(bench, url + "/slow?distributednodes=*&union=BookName&count", 1)
        verdict = f"target p99 under {TARGET_MS} ms: {'met' if mine.p99 < TARGET_MS else 'MISSED'}"
        print(f"\n{title}\n  {'streamkit':<22}{mine}  {verdict}", flush=True)
        if {row["count"] for row in mine.rows} != {16}:
            sys.exit("not every node answered")
