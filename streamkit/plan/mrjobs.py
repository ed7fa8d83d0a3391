"""Turns an MRJob script into steps. mrjob itself, in another process, says what the job is."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from streamkit.errors import StreamkitError
from streamkit.plan import settings as names
from streamkit.plan.model import RUNTIME, Command, Shipped, Step
from streamkit.plan.programs import CAT
from streamkit.plan.schema import MRJobSpec
from streamkit.plan.settings import LIB, MAPRED, Settings
from streamkit.plan.shipping import Cargo
from streamkit.plan.tasklog import exit_meaning
from streamkit.plan.traps import check_transportable
from streamkit.task.context import NEVER_SPLIT

TASK = RUNTIME + ".mrjob_task"
PIPELINE = TASK + ".pipeline"
PYTHON = '"$STREAMKIT_PYTHON"'  # which PIPELINE sets

WHOLE_LINES = "keyonlytext"  # the mode in which Hadoop neither splits a line nor adds a tab to it
SORT_VALUES = {
    names.KEY_FIELDS: "2",
    names.PARTITIONER: LIB + "KeyFieldBasedPartitioner",
    names.PARTITIONER_OPTIONS: "-k1,1",
}
# mapper_raw fetches its file itself. Hadoop reads it too, and must not hold a binary file's "lines" in memory.
RAW_INPUT = {names.MIN_SPLIT: str(NEVER_SPLIT), "mapreduce.input.linerecordreader.line.maxlength": str(1 << 20)}

Description = dict[str, Any]  # as streamkit.task.mrjob_task.describing writes it


def needs_mrjob(step: Step) -> bool:
    """Whether a step's tasks import the mrjob package."""
    programs = (step.mapper, step.reducer)
    return any(isinstance(found, Command) and found.runtime and found.argv[0].startswith(TASK) for found in programs)


def steps(spec: str | MRJobSpec, template: Step, cargo: Cargo, base: Path) -> list[Step]:
    """`template` has what the job file gives each step, and paths in the job's arguments start at `base`."""
    spec = MRJobSpec(spec) if isinstance(spec, str) else spec
    script = Path(os.path.abspath(cargo.folder / spec.script))
    # As under mrjob, the script is at the top of the task's folder, beside its FILES.
    beside = Cargo(script.parent)
    beside.add_script(script)
    job = _describe(script, _words(spec.args) if isinstance(spec.args, str) else spec.args, base, template)
    _check(job, script.name)
    files, archives = ({item.name: item.source for item in items} for items in (template.files, template.archives))
    _ship(files, script)
    for table, entries in ((files, job["files"]), (archives, job["archives"])):
        for path, _, name in (entry.partition("#") for entry in entries):
            _ship(table, _local(base, path), name.rstrip("/"))
    args = [arg if isinstance(arg, str) else _ship_argument(files, base, arg) for arg in job["args"]]
    files = {item.name: item.source for item in beside.shipped()} | files
    template = template._replace(env={**template.env, **job["env"]}, files=_listed(files), archives=_listed(archives))
    return [_step(job, number, template, [script.name, *args]) for number in range(len(job["steps"]))]


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise StreamkitError(f"cannot read {text!r}: {str(error).lower()}") from None


def _describe(script: Path, args: Sequence[str], base: Path, template: Step) -> Description:
    done = subprocess.run(
        [sys.executable, "-P", "-m", TASK, "--describe", script, *args],
        cwd=base,
        env={**os.environ, **template.env},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    said = done.stderr.decode(errors="replace").strip().removeprefix("streamkit: ")
    if done.returncode:
        raise StreamkitError(said or exit_meaning(done.returncode), where=script.name)
    if not done.stdout:
        if {"-h", "--help"} & set(args):
            raise StreamkitError(said, where=script.name, status=0)
        raise StreamkitError(
            f"{script.name} does not run an MRJob",
            fix='end it with `if __name__ == "__main__": YourJob.run()`; for other scripts, write a job.yaml',
        )
    job: Description = json.loads(done.stdout)
    return job


def _check(job: Description, script: str) -> None:
    if not job["steps"]:
        raise StreamkitError(f"{script} has no steps", fix="give the job a mapper or a reducer")
    for number, step in enumerate(job["steps"], 1):
        if step["type"] != "streaming":
            fix = "run that step with mrjob, spark-submit or `hadoop jar`"
            raise StreamkitError(f"step {number} of {script} is a {step['name']}, not a streaming step", fix=fix)
        if number > 1 and step.get("input_manifest"):
            raise StreamkitError(f"step {number} of {script} has mapper_raw, which only the first step can have")
    if job["libjars"]:
        cause = f"{script} has LIBJARS ({os.path.basename(job['libjars'][0])}), which streamkit does not ship"
        raise StreamkitError(cause, fix="put the jars on the cluster's class path, and remove LIBJARS")


def _local(base: Path, text: str) -> Path:
    if "://" in text:
        raise StreamkitError(f"cannot ship {text}, which is not a local file", fix="copy it to this machine")
    path = Path(os.path.abspath(base / os.path.expanduser(text)))
    if not path.exists():
        raise StreamkitError(f"{path} does not exist")
    return path


def _ship(table: dict[str, Path], path: Path, name: str = "") -> str:
    """Tasks see what an MRJob ships in their own folder, wherever it came from."""
    name = name or path.name
    if "/" in name or name in ("", ".", ".."):
        raise StreamkitError(f"{path} cannot be shipped as {name!r}", fix="write PATH#NAME with a plain name")
    if table.setdefault(name, path) != path:
        raise StreamkitError(f"{path} and {table[name]} are both named {name}", fix="rename one, as PATH#NAME")
    return name


def _ship_argument(files: dict[str, Path], base: Path, argument: dict[str, str]) -> str:
    """Unless the user named it, a file argument gives way to another file of its name."""
    path = _local(base, argument["path"])
    name = path.name
    while files.get(name, path) != path or name.startswith("-"):
        name = "arg-" + name
    return _ship(files, path, argument["name"] or name)


def _listed(table: dict[str, Path]) -> tuple[Shipped, ...]:
    return tuple(Shipped(table[name], name) for name in sorted(table))


def _step(job: Description, number: int, template: Step, argv: list[str]) -> Step:
    found, count = job["steps"][number], len(job["steps"])
    settings = _settings(job, number, template.settings)
    for name, value in settings.items():
        check_transportable(name, value)
    reduces = "reducer" in found

    def program(role: str, *flags: str) -> Command:
        if found[role]["type"] == "command":
            return Command(tuple(_words(found[role]["command"])))
        flags += ("--filtered",) * ("pre_filter" in found[role])
        flags += ("--raw",) * (role == "mapper" and "input_manifest" in found)
        return Command((TASK, *flags, argv[0], f"--step-num={number}", f"--{role}", *argv[1:]), runtime=True)

    def line(role: str, *flags: str) -> str:
        words = shlex.join((command := program(role, *flags)).argv)
        words = f"{PYTHON} -m {words}" if command.runtime else words
        return f"{_filter(found[role]['pre_filter'])} | {words}" if "pre_filter" in found[role] else words

    def task(role: str, *flags: str) -> Command:
        filtered = "pre_filter" in found[role]
        return Command((PIPELINE, line(role, *flags)), runtime=True) if filtered else program(role, *flags)

    # The combiner runs within the map task, as with `mrjob -r local`. Hadoop would start it anew for each partition
    # of each spill, not at all without a reducer, and would not sort its output again.
    if "combiner" not in found:
        mapper = task("mapper") if "mapper" in found else CAT
    elif found.get("plain_combiner") and reduces and not job["sort_values"]:
        mapper = task("mapper", "--combine")
    else:
        sort = "LC_ALL=C sort -S 96M" + ("" if job["sort_values"] else r" -s -t $'\t' -k1,1")
        lines = [line("mapper"), f"{sort} | {line('combiner')}"]
        mapper = Command((PIPELINE, *lines) if reduces else (PIPELINE, " | ".join(lines)), runtime=True)
    name = f"{template.name}.{number + 1}" if count > 1 else template.name
    return template._replace(name=name, mapper=mapper, reducer=task("reducer") if reduces else None, settings=settings)


def _filter(command: str) -> str:
    """Status 1 is how grep says that nothing matched. What a filter such as `head` leaves must still be read."""
    return f"{{ sh -c {shlex.quote(command)}; status=$?; cat >/dev/null; exit $((status > 1 ? status : 0)); }}"


def _settings(job: Description, number: int, given: Settings) -> Settings:
    step, last = job["steps"][number], number == len(job["steps"]) - 1
    classes = {
        names.PARTITIONER: job["partitioner"],
        names.INPUT_FORMAT: job["input_format"] if number == 0 and "input_manifest" not in step else "",
        names.OUTPUT_FORMAT: job["output_format"] if last else "",
    }
    classes = {name: value for name, value in classes.items() if value}
    chosen = Settings(job["class_settings"], classes, given, job["given_settings"], step["jobconf"])
    reduces = "reducer" in step
    if reduces and not chosen.number(names.REDUCES, 1):
        raise StreamkitError("with no reducers, the job's reducer would never run", fix="give it 1 or more")

    def untouched(*parts: str) -> bool:
        return not any(part in name for name in chosen for part in parts)

    # A protocol without keys writes lines that have no tab, and must read them back without one.
    ours = {}
    side = "reduce" if reduces else "map"
    text_output = chosen.text(names.OUTPUT_FORMAT, "") in ("", MAPRED + "TextOutputFormat")
    if text_output and untouched(f".{side}.output", "textoutputformat"):
        ours[f"stream.{side}.output"] = WHOLE_LINES
    if reduces and job["sort_values"]:
        ours |= SORT_VALUES
        if untouched("stream.map.output", "stream.num.map.", "stream.reduce.input"):
            ours |= {"stream.map.output": WHOLE_LINES, "stream.reduce.input": WHOLE_LINES}
    fixed = (RAW_INPUT if "input_manifest" in step else {}) | ({} if reduces else {names.REDUCES: "0"})
    return Settings(ours, chosen, fixed)
