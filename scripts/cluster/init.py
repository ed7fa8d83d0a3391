"""The first process in the cluster's namespaces. It starts the daemons, runs a command, and exits with its status."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from classdata import recording
from daemons import DAEMONS, await_daemon, request, start_daemon
from settings import configure

STATE = Path(os.environ["STREAMKIT_TEST_CLUSTER"])
HOME = Path(os.environ["HADOOP_HOME"])


def main(command: list[str]) -> int:
    signal.signal(signal.SIGINT, lambda number, _: sys.exit(128 + number))
    socket.sethostname("localhost")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for folder in ("logs", "node-bin", "tmp"):
        (STATE / folder).mkdir()
    (STATE / "node-bin/python3").symlink_to(Path(sys.executable).resolve())
    configure(STATE, HOME)
    if (HOME / "classes.jsa").exists():
        start()
    else:
        with recording(STATE, HOME, Path(os.environ["JAVA_HOME"], "bin/java")):
            start()
            rehearse()
    return run(command)


def start() -> None:
    start_daemon("resourcemanager")
    call("hdfs", "namenode", "-format")
    start_daemon("namenode")
    start_daemon("datanode")
    start_daemon("nodemanager")
    await_daemon("namenode")
    start_daemon("historyserver")
    for name in DAEMONS:
        await_daemon(name)
    request("9870/webhdfs/v1/user/root?op=MKDIRS&user.name=root", method="PUT")


def rehearse() -> None:
    """Run a job, so that the classes of clients and containers are recorded."""
    call("hadoop", "fs", "-put", __file__, "rehearsal")
    job = ("-input", "rehearsal", "-output", "rehearsal.out", "-mapper", "cat", "-reducer", "cat")
    call("mapred", "streaming", "-Dmapreduce.job.maps=1", *job)
    call("hadoop", "fs", "-rm", "-r", "rehearsal*")


def call(*argv: str) -> None:
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(argv)} failed:\n{done.stderr[-4000:]}")


def run(command: list[str]) -> int:
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends it to the command too
    while True:
        pid, status = os.wait()  # orphans become this process's children
        if pid == child.pid:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
