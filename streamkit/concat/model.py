"""What a run is told, and what it reports about each folder."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

EXAMPLES = 10  # ids shown for each kind of finding

Status = Literal["merged", "verified", "planned", "unchanged", "failed", "busy"]


class Options(NamedTuple):
    run: str  # from `lock.new_run`
    action: Literal["merge", "dry-run", "verify"] = "merge"
    id_field: str = ""
    target_size: int = 256 << 20
    gzip: bool = False
    min_age: float = 300  # seconds
    retention: float = 7 * 86400
    attempt: int = 0  # Hadoop's count of the tries at one task


class Folder(NamedTuple):
    path: str
    doc_type: str
    day: str = ""  # YYYY-MM-DD
    chosen: bool = True  # otherwise it is visited only for what earlier runs left to do


@dataclass
class Proof:
    """How merged records compare with their sources. `examples` has a few ids under the name of each count."""

    source_records: int = 0
    merged_records: int = 0
    corrupted: int = 0
    lost: int = 0
    added: int = 0
    duplicates: int = 0  # records whose id an earlier record has
    without_id: int = 0
    examples: dict[str, list[str]] = field(default_factory=dict)

    @property
    def holds(self) -> bool:
        return self.source_records == self.merged_records and not (self.corrupted or self.lost or self.added)

    def add(self, other: Proof) -> None:
        for name, value in vars(other).items():
            if isinstance(value, int):
                setattr(self, name, getattr(self, name) + value)
        for name, ids in other.examples.items():
            self.examples[name] = [*self.examples.get(name, []), *ids][:EXAMPLES]


@dataclass
class Outcome:
    folder: Folder
    status: Status = "unchanged"
    files_before: int = 0
    files_after: int = 0
    bytes_before: int = 0
    bytes_after: int = 0
    purged: int = 0  # files
    proof: Proof = field(default_factory=Proof)
    notes: list[str] = field(default_factory=list)
    error: str = ""

    @property
    def ok(self) -> bool:
        return self.status not in ("failed", "busy")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
