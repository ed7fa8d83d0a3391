"""Starts three nodes on this machine, one for each shop, and runs until Ctrl-C."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

SHOPS = ("harbour", "market", "station")
EXAMPLES = (
    "/BookSales/Book%20A?distributednodes=market,station&union=BookName&sum=Sales",
    "/Alarms?distributednodes=*&reduce=union_if_not_deleted&sort=-Severity",
    "/WordCount?distributednodes=*&sort=-Count&limit=5",
)


def start(stack, shop, port, peers):
    """Start a node that stops when `stack` closes, and return its URL and process id."""
    serve = [sys.executable, "-m", "streamkit", "serve", Path(__file__).with_name("app.py")]
    options = ["--name", shop, "--port", str(port), "--peer-file", peers]
    node = subprocess.Popen([*serve, *options], env={**os.environ, "SHOP": shop}, stderr=subprocess.PIPE, text=True)
    stack.callback(node.wait)
    stack.callback(node.terminate)
    first = node.stderr.readline()
    if " listens on " not in first:
        sys.exit(f"{first}{node.stderr.read()}For other ports, run: python {sys.argv[0]} --port 0")
    threading.Thread(target=sys.stderr.writelines, args=[node.stderr], daemon=True).start()
    return first.split()[-1], node.pid


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8001, help="the first of three ports; 0 picks free ones")
    port = parser.parse_args().port
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        peers = Path(stack.enter_context(tempfile.TemporaryDirectory()), "peers.txt")
        peers.write_text(f"{SHOPS[0]}=http://127.0.0.1:{port or 1}\n")  # until the nodes have their ports
        urls, pids = zip(*[start(stack, shop, port and port + n, peers) for n, shop in enumerate(SHOPS)])
        peers.write_text("".join(f"{shop}={url}\n" for shop, url in zip(SHOPS, urls)))
        print(*(f"{shop:<8} {url}  process {pid}" for shop, url, pid in zip(SHOPS, urls, pids)), sep="\n")
        print(f"\nOpen {urls[0]}/ in a browser, or try:", *(f"  curl '{urls[0]}{path}'" for path in EXAMPLES), sep="\n")
        print("Kill a node's process to see a request fail. Ctrl-C stops them all.", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
