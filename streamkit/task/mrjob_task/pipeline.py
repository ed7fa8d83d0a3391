"""`python3 -m streamkit.task.mrjob_task.pipeline LINE [COMBINE]`: run an MRJob's task that is several processes.

Both are shell lines, in which $STREAMKIT_PYTHON is this Python. The output of LINE goes through COMBINE.
"""

from __future__ import annotations

import os
import signal
import sys

from ..shell import in_shell
from .combining import passes

PYTHON_VARIABLE = "STREAMKIT_PYTHON"


def main(line: str, combine: str = "") -> None:
    argv = in_shell(" | ".join([line, *[combine] * (passes() if combine else 0)]))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvpe(argv[0], argv, {**os.environ, PYTHON_VARIABLE: sys.executable})


if __name__ == "__main__":
    main(*sys.argv[1:])
