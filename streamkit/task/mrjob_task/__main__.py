"""`python3 -m streamkit.task.mrjob_task [--describe | --combine | --raw | --filtered]... SCRIPT [ARG...]`

The script runs as it would under mrjob, with mrjob's own arguments, such as `--step-num=0 --mapper`.
"""

from __future__ import annotations

import os
import sys

from .. import failure, guard, run
from ..__main__ import main as run_script
from ..errors import TaskError
from .importing import import_mrjob

FLAGS = ("--describe", "--combine", "--raw", "--filtered")


def main(args: list[str]) -> None:
    flags = set()
    while args and args[0] in FLAGS:
        flags.add(args.pop(0))
    guard.claim_stdout(early=True)
    # Hadoop writes file:/path, and mrjob's own runners file:///path.
    for name in ("mapreduce_map_input_file", "map_input_file"):
        if (uri := os.environ.get(name, "")).startswith("file:/"):
            os.environ[name] = "file:///" + uri[len("file:") :].lstrip("/")
    try:
        job_class = import_mrjob()
        if "--raw" in flags:
            from .raw import fetch_input

            args += fetch_input()
    except (TaskError, OSError) as error:
        failure.fail(error)
    run.started = True  # the script is not one of ours, and has no task.run_* to call
    if "--describe" in flags:
        from .describing import describe

        job_class.make_runner = describe
        return run_script(args)
    from .running import take_over

    entered = take_over(job_class, combine="--combine" in flags, numbered="--filtered" not in flags)
    run_script(args)
    if not entered():
        sys.exit(f"streamkit: {args[0]} never called MRJob.execute, so what it printed is in the log, not the output")


if __name__ == "__main__":
    main(sys.argv[1:])
