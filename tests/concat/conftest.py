import os

import pytest
from places import on_disk, place  # noqa: F401


@pytest.fixture
def disk(tmp_path):
    return on_disk(tmp_path / "lake")


@pytest.fixture
def no_fsync(monkeypatch):
    """For tests of hundreds of runs. A process's death loses no write, so they cannot tell."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
