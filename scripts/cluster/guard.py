"""The one process outside the cluster's PID namespace. It ends the namespace on a signal, and removes its files."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def main(command: list[str]) -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    with TemporaryDirectory(prefix="streamkit-cluster-") as state:
        os.environ.update(
            STREAMKIT_TEST_CLUSTER=state, STREAMKIT_TEST_WEBHDFS="http://localhost:9870", HADOOP_CONF_DIR=f"{state}/etc"
        )
        # --pdeathsig covers SIGKILL, which no handler sees.
        launcher = ["setpriv", "--pdeathsig", "KILL", "unshare", "--mount-proc"]
        init = subprocess.Popen([*launcher, sys.executable, Path(__file__).with_name("init.py"), *command])
        # A terminal sends Ctrl-C to the command as well, and the cluster lasts as long as the command does.
        signal.signal(signal.SIGINT, lambda number, _: init.send_signal(number))
        try:
            return init.wait()
        finally:
            init.kill()
            init.wait()  # returns once every process in the namespace is gone


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
