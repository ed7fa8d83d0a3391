"""The pytest plugin. Every pytest run on the machine loads it, so it imports the rest only when that is used."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from streamkit.testing.discovery import JOB_FILE, is_job_file

if TYPE_CHECKING:
    from streamkit.testing.cases import Case
    from streamkit.testing.fixture import Harness


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("streamkit")
    group.addoption("--streamkit-no-shake", action="store_true", help="run job.yaml cases without shaking them")
    group.addoption("--streamkit-update", action="store_true", help="record the expected files of job.yaml cases")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name == JOB_FILE and is_job_file(file_path):
        return JobCollector.from_parent(parent, path=file_path)
    return None


class JobCollector(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from streamkit.errors import StreamkitError
        from streamkit.testing.cases import cases

        try:
            found = cases(self.path)
        except StreamkitError as error:
            raise self.CollectError(str(error)) from None
        return (CaseItem.from_parent(self, name=case.name, case=case) for case in found)


class CaseItem(pytest.Item):
    def __init__(self, *, case: "Case", **node: Any) -> None:
        super().__init__(**node)
        self._case = case

    def runtest(self) -> None:
        chosen = self.config.option
        verdict = self._case.run(shake=not chosen.streamkit_no_shake, update=chosen.streamkit_update)
        if verdict.message:
            pytest.fail(verdict.message.encode(errors="backslashreplace").decode(), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name


@pytest.fixture
def streamkit() -> "Harness":
    """Runs a job, a mapper or a reducer on a list, through the real wire format."""
    from streamkit.testing.fixture import Harness

    return Harness()
