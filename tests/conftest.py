import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from support import STREAMING_JAR, need

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("long", deadline=None, database=None, max_examples=5000)
settings.load_profile("seeded")

# Unbuffered output would hide the interleaving that the descriptor guard is there to prevent.
for name in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"):
    os.environ.pop(name, None)
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ["LC_ALL"] = "C.UTF-8"
os.environ.setdefault("HADOOP_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")  # short JVMs start sooner


def pytest_runtest_setup(item):
    if item.get_closest_marker("hadoop") and not STREAMING_JAR.exists():
        pytest.fail("Hadoop is missing: run `make hadoop`")


@pytest.fixture
def browser():
    """A page in headless Chromium."""
    from playwright.sync_api import sync_playwright

    program = need(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=quiet)
        yield chromium.new_page()
        chromium.close()
