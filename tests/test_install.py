"""The package works when it is installed the ways that the README gives, away from the checkout."""

import shutil
import sys

import pytest
from support import JOBS, ROOT, counted, lines, run

pytestmark = pytest.mark.install


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_counts_words_and_starts_a_job(source, tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, tmp_path / "clone", timeout=600)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+file://{tmp_path}/clone"
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    run(*pip, "install", "--no-compile", package, timeout=900)
    tracked = run("git", "ls-files", "streamkit", cwd=tmp_path / "clone").stdout.decode().splitlines()
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    assert tracked and [name for name in tracked if not (site / name).is_file()] == []
    shutil.rmtree(tmp_path / "clone")

    command = tmp_path / "venv/bin/streamkit"
    shutil.copytree(JOBS / "wordcount", tmp_path / "job", ignore=shutil.ignore_patterns("out"))
    bare = {"cwd": tmp_path, "env": {"PATH": "/usr/bin:/bin"}}
    run(command, "run-local", "job/job.yaml", **bare)
    assert lines(tmp_path / "job/out") == counted((JOBS / "wordcount/data/lighthouse.txt").read_text())
    run(command, "init", "new", **bare)
    run(command, "test", "new", **bare)
    assert b"run-local" in run(command, "--help", **bare).stdout
    (tmp_path / "app.py").touch()
    assert "[mesh]" in run(command, "serve", "app.py", ok=False, **bare).stderr
