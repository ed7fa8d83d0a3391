"""Helpers for tests that drive streamkit as users do: real processes, real files."""

import os
import shutil
import subprocess
import sys
import textwrap
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
JOBS = ROOT / "jobs"
HADOOP = ROOT / ".hadoop/bin/hadoop"
STREAMING_JAR = ROOT / ".hadoop/hadoop-streaming.jar"
SHEBANG = "#!/usr/bin/env -S python3 -m streamkit.task\n"


def run(*argv, cwd=None, input=b"", env=None, ok=True, timeout=120):
    """Run a command. stdout stays bytes and stderr becomes text. `ok` says whether it must succeed or must fail."""
    done = subprocess.run(
        list(map(str, argv)), cwd=cwd, input=input, env=os.environ | (env or {}), capture_output=True, timeout=timeout
    )
    done.stderr = done.stderr.decode(errors="replace")
    assert ok is None or (done.returncode == 0) == ok, f"exit status {done.returncode}\n{done.stderr[-4000:]}"
    assert f'File "{ROOT / "streamkit"}' not in done.stderr, f"a traceback of ours:\n{done.stderr[-4000:]}"
    return done


def streamkit(*argv, **options):
    return run(sys.executable, "-P", "-m", "streamkit", *argv, **options)


def jar(*argv, **options):
    """Run Apache's streaming jar in local mode. Tests that call it carry the mark `hadoop`."""
    return run(HADOOP, "jar", STREAMING_JAR, "-Dmapreduce.client.completion.pollinterval=50", *argv, **options)


def shell(command, **options):
    return run("bash", "-o", "pipefail", "-c", command, **options)


def write(folder, files):
    """Create files from a dict of names and contents. Text is dedented, and a script is made executable."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        if path.read_bytes().startswith(b"#!"):
            path.chmod(0o755)
    return folder


def script(body):
    """The source of a streamkit script."""
    return f"{SHEBANG}from streamkit import task\n{textwrap.dedent(body)}\n"


def parts(folder):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).glob("part-*"))}


def lines(folder):
    """The lines of all part files, sorted."""
    return sorted(line for data in parts(folder).values() for line in data.split(b"\n")[:-1])


def counted(text):
    """An independent word count, as sorted output lines."""
    return sorted(f"{word}\t{count}".encode() for word, count in Counter(text.split()).items())


def need(found, what):
    """Skip a test that lacks a tool, unless everything is meant to be installed."""
    if not found:
        (pytest.fail if os.environ.get("STREAMKIT_TEST_ALL") else pytest.skip)(f"{what} is not installed")
    return found


def python(version):
    """Return the path of another Python, such as "3.9", from pyenv or the PATH."""
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    found = sorted(pyenv.glob(f"versions/{version}.*/bin/python{version}"))
    return need(str(found[-1]) if found else shutil.which(f"python{version}"), f"Python {version}")
