"""Runs the suites in this folder. Each module that has `main(bench)` is one."""

import argparse
import os
import platform
from importlib import import_module

from scripts.bench.harness import Bench

SUITES = ("wordcount", "sort", "startup", "foreign", "concat", "mesh")
LONG_SUITES = ("shapes", "jobs", "scale")

parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
parser.add_argument("suites", nargs="*", help=f"by default {', '.join(SUITES)}; also {', '.join(LONG_SUITES)}")
parser.add_argument("--only", default="", metavar="TEXT", help="run the rows whose title holds this")
parser.add_argument("--skip", default="", metavar="PEERS", help="leave out these peers, such as madoop,mrjob")
parser.add_argument("--scale", type=float, default=1.0, help="multiply the input sizes")
parser.add_argument("--repeat", type=int, default=5, help="timed runs of each contender, as far as 20 seconds allow")
arguments = parser.parse_args()
if unknown := set(arguments.suites) - {*SUITES, *LONG_SUITES}:
    parser.error(f"there is no suite {min(unknown)}")

print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
bench = Bench(arguments.scale, arguments.repeat, arguments.only, set(arguments.skip.split(",")))
for suite in arguments.suites or SUITES:
    import_module(f"scripts.bench.{suite}").main(bench)
