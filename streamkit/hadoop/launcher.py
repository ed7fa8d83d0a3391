"""`python3 streamkit-bundle/launch.py STEP ROLE`: the one command that Hadoop is given, in every task.

Hadoop cuts commands and variables at spaces and quotes, so the real ones come from the bundle's manifest. This
file runs on nodes, and its syntax is that of Python 3.6, so that it can say when a node's Python is too old.
"""

import contextlib
import errno
import json
import os
import select
import shlex
import shutil
import subprocess
import sys
import time
from urllib.parse import unquote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

VERSION = 1  # of the manifest
OLDEST = (3, 9)
EVENT = "streamkit-event:"
ARCHIVE_ALIAS = "streamkit-archive-{}"

BUNDLE = os.path.dirname(os.path.abspath(__file__))
ATTEMPT = os.environ.get("mapreduce_task_attempt_id", "attempt")  # noqa: SIM112


def log(lines: "list[bytes]") -> None:
    """Name the attempt on each line, since one log can hold several tasks and Java's own messages."""
    reporter = os.environb.get(b"stream_stderr_reporter_prefix", b"reporter:")
    tag = f"[{ATTEMPT}] ".encode()
    sys.stderr.buffer.writelines((b"" if line.startswith(reporter) else tag) + line + b"\n" for line in lines if line)
    sys.stderr.buffer.flush()


def event(kind: str, **facts: "Any") -> None:
    log([(EVENT + json.dumps(dict(facts, kind=kind, time=time.time()))).encode()])


def refuse(role: str, cause: str, fix: str = "") -> "NoReturn":
    event("refused", cause=f"the {role} could not start: {cause}", fix=fix)
    sys.exit(1)


def check_node(role: str, wheels_for: str) -> None:
    version = "{}.{}".format(*sys.version_info)
    if sys.version_info < OLDEST:
        fix = "name Python {}.{} or later with --python".format(*OLDEST)
        refuse(role, f"{sys.executable} on {os.uname().nodename} is Python {version}, which is too old", fix)
    here = f"{version}-{os.uname().machine}"
    if wheels_for and wheels_for != here:
        cause = f"the requirements were compiled for {wheels_for}, but {os.uname().nodename} has {here}"
        refuse(role, cause, f"pass --wheels-for {here}, or name another Python with --python")


def enter_folder(step: "dict[str, Any]") -> None:
    """Move to a folder that holds only the step's files. Hadoop's own has its files too, and may be shared."""
    folder = os.path.abspath("streamkit-" + ATTEMPT)
    if not os.path.isdir(folder):  # a combiner finds it made
        tree = os.path.join(BUNDLE, step["tree"])
        if step["quoted"]:
            tree = unquoted(tree, folder + "-files")
        links = {name: os.path.join(tree, name) for name in (os.listdir(tree) if os.path.isdir(tree) else ())}
        for name, number in step["archives"].items():
            links.setdefault(name, os.path.abspath(ARCHIVE_ALIAS.format(number)))
        for setting in ("mapreduce_job_cache_files", "mapreduce_job_cache_archives"):  # what the user shipped by -D
            for uri in os.environ.get(setting, "").split(","):
                name = uri.replace("#", "/").rpartition("/")[2]
                if name and not name.startswith("streamkit-"):
                    links.setdefault(name, os.path.abspath(name))
        os.mkdir(folder)
        for name, target in links.items():
            os.makedirs(os.path.dirname(os.path.join(folder, name)), exist_ok=True)
            os.symlink(target, os.path.join(folder, name))
    os.chdir(folder)


def unquoted(tree: str, copy: str) -> str:
    """Copy a tree under its real names. Hadoop fails to unpack a colon, or what its locale cannot spell."""
    for folder, _, names in os.walk(tree):
        target = os.path.join(copy, unquote(os.path.relpath(folder, tree), errors="surrogateescape"))
        os.makedirs(target, exist_ok=True)
        for name in names:
            shutil.copy(os.path.join(folder, name), os.path.join(target, unquote(name, errors="surrogateescape")))
    return copy


def environment(step: "dict[str, Any]") -> "dict[str, str]":
    env = dict(os.environ, **step["env"])
    env["TMPDIR"] = os.path.abspath(os.environ.get("TMPDIR", "/tmp"))
    env["PYTHONPATH"] = os.pathsep.join(filter(None, (os.path.join(BUNDLE, "lib"), env.get("PYTHONPATH"))))
    if shutil.which("python3", path=env.get("PATH")) != sys.executable:
        # A command's `python3` must be the one that the wheels suit. A link would leave its virtual environment.
        folder = os.path.abspath(f"streamkit-{ATTEMPT}-bin")
        with contextlib.suppress(FileExistsError):
            os.mkdir(folder)
            with open(os.path.join(folder, "python3"), "w") as script:
                script.write(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
            os.chmod(script.name, 0o755)
        env["PATH"] = folder + os.pathsep + env.get("PATH", os.defpath)
    return env


def explain_first_line(role: str, program: str, env: "dict[str, str]") -> None:
    from pathlib import Path

    sys.path.insert(0, os.path.join(BUNDLE, "lib"))
    from streamkit.plan.interpreters import first_line_problem

    problem = first_line_problem(Path(program), env.get("PATH"))
    if problem:
        refuse(role, f"{problem.where}: {problem.cause}", problem.fix)


def start(role: str, argv: "list[str]", env: "dict[str, str]") -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(argv, env=env, stderr=subprocess.PIPE)
    except OSError as error:
        if error.errno == errno.ENOEXEC and argv[0] != "/bin/sh":
            return start(role, ["/bin/sh", *argv], env)  # as Java does without a #! line
        explain_first_line(role, argv[0], env)
        refuse(role, f"{argv[0]}: {error.strerror}")


def relay(child: "subprocess.Popen[bytes]", source: int) -> None:
    """Pass the child's stderr on until it ends, even if a process that it left behind holds the pipe."""
    rest, ended = bytearray(), False
    while not ended:
        ended = child.poll() is not None
        if select.select([source], [], [], 0 if ended else 0.5)[0]:
            chunk = os.read(source, 1 << 20)
            if not chunk:
                break
            whole, newline, partial = chunk.replace(b"\r", b"\n").rpartition(b"\n")
            if newline:
                log((bytes(rest) + whole).split(b"\n"))
                del rest[:]
            rest += partial
    log([bytes(rest)])


def main(number: str, role: str) -> int:
    with open(os.path.join(BUNDLE, "manifest.json")) as source:
        manifest = json.load(source)
    split = {name: os.environ.get("mapreduce_map_input_" + name, "") for name in ("file", "start", "length")}
    event("began", role=role, **split)
    check_node(role, manifest["wheels_for"])
    step = manifest["steps"][int(number) - 1]
    env = environment(step)
    enter_folder(step)
    program, *arguments = ([sys.executable, "-m"] if step[role]["runtime"] else []) + step[role]["argv"]
    found = os.path.abspath(program) if os.path.isfile(program) else shutil.which(program, path=env.get("PATH"))
    if not found:
        fix = "install it, or ship it with the job: a task's folder holds only what is shipped"
        refuse(role, f"there is no program {program!r}", fix)
    child = start(role, [found, *arguments], env)
    with open(os.devnull, "r+b") as nothing:  # records pass straight between Hadoop and the child
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    if child.stderr:
        relay(child, child.stderr.fileno())
    status = child.wait()
    event("ended", role=role, status=status)
    if status in (2, 126, 127):
        wrapped = arguments[arguments.index("--") + 1 :] if step[role]["runtime"] and "--" in arguments else []
        explain_first_line(role, (wrapped or [found])[0], env)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
