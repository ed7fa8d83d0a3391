"""What a certification finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Skip(Exception):
    """A scenario cannot be tried here, for the reason given."""


class Finding(NamedTuple):
    name: str
    status: Literal["passed", "failed", "skipped"]
    seconds: float
    detail: str  # what was seen, the cause of the failure, or the reason for the skip
    remedy: str = ""


class NodeFacts(NamedTuple):
    host: str
    cpu: str
    cores: str
    python: str  # its version, or "" if it does not start
    path: str  # where that Python is, or why it does not start


class Round(NamedTuple):
    """One run of a job that is repeated."""

    scenario: str
    started: str
    seconds: float
    records: int
    error: str = ""


@dataclass
class Certificate:
    """Filled in while the scenarios run, so that an interrupted certification still has a report."""

    started: str
    facts: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    nodes: list[NodeFacts] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    records_a_day: int | None = None

    def count(self, status: str) -> int:
        return sum(finding.status == status for finding in self.findings)

    @property
    def passed(self) -> bool:
        """Skipping everything certifies nothing."""
        return bool(self.count("passed")) and not self.count("failed")
