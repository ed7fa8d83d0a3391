"""A site's own scenarios: commands in a YAML file, each with the output that it must give and a time limit."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated, NamedTuple

from msgspec import Meta, field

from streamkit.errors import StreamkitError
from streamkit.hadoop.certify.model import Skip
from streamkit.hadoop.certify.site import Scenario, Site, expect_lines, lines_of
from streamkit.plan.durations import duration
from streamkit.plan.schema import Spec, listed
from streamkit.plan.tasklog import TAIL_LINES, exit_meaning
from streamkit.plan.yamlfile import YamlFile

MAX_OUTPUT = 64 << 20  # bytes
ID_VARIABLE = "CERTIFY_ID"


class ScenarioSpec(Spec):
    name: str
    command: str
    expect: str | None = None
    contains: str | list[str] = field(default_factory=list)
    status: Annotated[int, Meta(ge=0, le=255)] = 0
    time_limit: str = ""
    remedy: str = ""
    cleanup: str = ""
    needs: str | list[str] = field(default_factory=list)
    if_installed: str | list[str] = field(default_factory=list)


class SiteSpec(Spec):
    scenarios: Annotated[list[ScenarioSpec], Meta(min_length=1)]


class _Ran(NamedTuple):
    status: int
    out: list[str]
    tail: str  # of stderr, ready to follow a cause
    stopped: str  # why, if it did not end by itself


def load(path: Path, earlier: Sequence[str]) -> list[Scenario]:
    """Read a file's scenarios, which may need those named in `earlier`."""
    source, scenarios, known = YamlFile(path), [], dict.fromkeys(earlier)
    for index, spec in enumerate(source.read(SiteSpec).scenarios):
        here, name = ("scenarios", index), spec.name.strip()
        if not name.isprintable() or "," in name or not name:
            raise source.error((*here, "name"), f"{name!r} cannot name a scenario", "use one line, without a comma")
        if name.lower() in known:
            raise source.error((*here, "name"), f"there is already a scenario named {name}", "rename this one")
        if not spec.command.strip():
            raise source.error((*here, "command"), "the command is empty")
        needs = tuple(need.strip().lower() for need in listed(spec.needs))
        if unknown := [need for need in needs if need not in known]:
            fix = "name an earlier one; `streamkit certify --list` shows those that are built in"
            raise source.error((*here, "needs"), f"no scenario named {unknown[0]} comes before {name}", fix)
        try:
            limit = _seconds(spec.time_limit) if spec.time_limit else 0.0
        except ValueError as error:
            raise source.error((*here, "time_limit"), str(error)) from None
        check = partial(_check, spec, path.absolute().parent, limit)
        remedy = spec.remedy.strip() or f"run the command in {path} by hand, and check the service behind it"
        scenarios.append(Scenario(name, spec.command.strip().splitlines()[0], check, remedy, needs))
        known[name.lower()] = None
    return scenarios


def _seconds(text: str) -> float:
    if not (seconds := duration(f"{text.strip()}s" if re.fullmatch(r"[0-9.]+", text.strip()) else text)):
        raise ValueError("the time limit must be more than 0")
    return seconds


def _check(spec: ScenarioSpec, folder: Path, limit: float, site: Site) -> str:
    for program in listed(spec.if_installed):
        if not shutil.which(folder / program if "/" in program else program):
            raise Skip(f"{program} is not installed here")
    run = partial(_run, site, folder, limit or site.limit)
    try:
        ran = run(spec.command)
    finally:
        if spec.cleanup:
            site.touched, tidied = True, run(spec.cleanup)
            if tidied.status:
                why = tidied.stopped or exit_meaning(tidied.status)
                site.undone.append(f"the cleanup of {spec.name} {why}{tidied.tail}")
    if ran.stopped:
        raise StreamkitError(f"the command {ran.stopped}{ran.tail}")
    if ran.status != spec.status:
        raise StreamkitError(f"the command {exit_meaning(ran.status)}, not with status {spec.status}{ran.tail}")
    if spec.expect is not None:
        expect_lines("the output", _trimmed(ran.out), _trimmed(spec.expect.splitlines()))
    for text in listed(spec.contains):
        if text.strip("\n") not in "\n".join(ran.out):
            raise StreamkitError(f"the output does not contain {text!r}{_quoted(ran.out)}")
    looked = spec.expect is not None or spec.contains
    return "the output is as expected" if looked else f"the command exited with status {spec.status}"


def _run(site: Site, folder: Path, limit: float, command: str) -> _Ran:
    # Files and not pipes, which a process left in the background would hold open.
    with TemporaryFile() as out, TemporaryFile() as err:
        process = subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", command],
            cwd=folder,
            env=os.environ | {ID_VARIABLE: site.id},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,  # without a terminal, a prompt for a password fails instead of waiting
        )
        try:
            site.janitor.watch(process.pid, True)
            stopped = _wait(process, limit, (out, err))
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            site.janitor.watch(process.pid, False)
        out.seek(0)
        err.seek(max(0, err.seek(0, os.SEEK_END) - (1 << 16)))
        printed = [] if stopped else lines_of(out.read(MAX_OUTPUT))
        return _Ran(process.returncode, printed, _quoted(lines_of(err.read(1 << 16))), stopped)


def _wait(process: subprocess.Popen[bytes], limit: float, outputs: Sequence[IO[bytes]]) -> str:
    deadline = time.monotonic() + limit
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if sum(os.fstat(output.fileno()).st_size for output in outputs) > MAX_OUTPUT:
            return f"wrote more than the limit of {MAX_OUTPUT >> 20} MiB"
        if process.returncode is not None:
            return ""
        if time.monotonic() > deadline:
            return f"was stopped at its time limit of {limit:g} s"


def _trimmed(lines: list[str]) -> list[str]:
    """Drop the white space that nobody can see in a YAML file."""
    return "\n".join(line.rstrip() for line in lines).strip("\n").splitlines()


def _quoted(lines: list[str]) -> str:
    return "".join(f"\n  | {line[:500]}" for line in lines[-TAIL_LINES:])
