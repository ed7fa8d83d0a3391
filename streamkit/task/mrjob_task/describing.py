"""Takes the place of `MRJob.make_runner`: writes what a runner would be told as JSON, for `plan.mrjobs`."""

from __future__ import annotations

import json
import sys

from .. import guard
from .importing import is_protocol, overrides

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# mrjob's own options that mean the same here, or nothing.
UNDERSTOOD = {"jobconf", "cmdenv", "upload_files", "upload_dirs", "upload_archives", "libjars", "quiet", "verbose"}
INSTEAD = {
    "args": "name the input before --, or under input: in job.yaml",
    "output_dir": "use streamkit's --output",
    "runner": "choose between `streamkit run-local` and `streamkit run-hadoop`",
    "num_cores": "use streamkit's --workers",
    "conf_paths": "put the file's jobconf and cmdenv under settings: and env: in job.yaml",
    "py_files": "list the packages under requirements: in job.yaml",
    "setup": "use env:, files: and requirements: in job.yaml",
}


def describe(job: Any) -> NoReturn:
    from mrjob.conf import combine_jobconfs, combine_path_lists

    _refuse_runner_options(job)
    given, own = job._non_option_kwargs(), job._job_kwargs()
    steps = [_step(job, number, step) for number, step in enumerate(job.steps())]
    description = {
        "steps": steps,
        "args": given["extra_args"],
        "env": job.options.cmdenv or {},
        "class_settings": combine_jobconfs(job.jobconf()),
        "given_settings": combine_jobconfs(job.options.jobconf),
        "sort_values": bool(own["sort_values"]),
        "partitioner": own["partitioner"] or "",
        "input_format": given["hadoop_input_format"] or "",
        "output_format": given["hadoop_output_format"] or "",
        "files": combine_path_lists(own["upload_files"], own["upload_dirs"]),
        "archives": combine_path_lists(own["upload_archives"]),
        "libjars": own["libjars"],
    }
    with open(guard.claim_stdout(), "w") as stream:
        json.dump(description, stream)
    sys.exit(0)


def _step(job: Any, number: int, step: Any) -> dict[str, Any]:
    from mrjob.conf import combine_jobconfs

    found: dict[str, Any] = step.description(number)
    found.update(name=type(step).__name__, jobconf=combine_jobconfs(found.get("jobconf")))
    if all(found.get(role, {}).get("type") == "script" for role in ("mapper", "combiner")):
        found["plain_combiner"] = (
            not (step["combiner_init"] or step["combiner_final"] or step["combiner_pre_filter"])
            and not overrides(job, "execute", "run_mapper", "run_combiner", "combine_pairs", "_combine_or_reduce_pairs")
            and not overrides(job, "pick_protocols", "_wrap_protocols", "_read_input")
            and is_protocol(job.pick_protocols(number, "mapper")[1], "StandardJSONProtocol")
        )
    return found


def _refuse_runner_options(job: Any) -> None:
    from argparse import ArgumentParser

    from mrjob import options

    theirs = ArgumentParser(add_help=False)
    for add in (options._add_basic_args, options._add_job_args, options._add_runner_args):
        add(theirs)
    refused = {"args", *(action.dest for action in theirs._actions)} - UNDERSTOOD - job._passthru_arg_dests
    for dest, switch, _ in options._parse_raw_args(job.arg_parser, job._cl_args):
        if dest in refused and (switch or job.options.args) and switch != "--no-conf":
            what = f"{switch} is an option of mrjob's runners" if switch else f"{job.options.args[0]} is not an option"
            sys.exit(f"{what}\n  fix: {INSTEAD.get(dest, 'leave it out')}")
