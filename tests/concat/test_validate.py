"""The validator, against faults planted in what is stored."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lakes import concat, docs

from streamkit.concat import records, tally, validate

SOURCES = {"a.json": docs(1, 2, 2), "b.json": docs(3)}

# What is stored instead, and the merged, corrupted, lost and added records.
FAULTS = {
    "loss": (docs(1, 2, 2), (3, 0, 1, 0)),
    "loss-of-a-duplicate": (docs(1, 2, 3), (3, 0, 1, 0)),
    "loss-of-a-pair": (docs(1, 3), (2, 0, 2, 0)),
    "addition": (docs(1, 2, 2, 3, 4), (5, 0, 0, 1)),
    "doubling": (docs(1, 1, 2, 2, 3), (5, 0, 0, 1)),
    "loss-and-doubling": (docs(1, 1, 2, 2), (4, 0, 1, 1)),
    "corruption-of-equal-size": (docs(1, 2, 2, 3).replace(b"PATIENT3", b"PATIENT8"), (4, 1, 0, 0)),
    "glued-lines": (docs(1, 2, 2)[:-1] + docs(3), (3, 0, 2, 1)),
    "nothing": (b"", (0, 0, 4, 0)),
}


class Faulty:
    """Stores other bytes than it is given, and says nothing."""

    def __init__(self, storage, name, data):
        self._storage, self._name, self._data = storage, name, data

    def __getattr__(self, name):
        return getattr(self._storage, name)

    def create(self, path, chunks, mode=0o644):
        given = list(chunks)
        self._storage.create(path, [self._data] if path.endswith(self._name) else given, mode)


def figures(proof):
    return proof.merged_records, proof.corrupted, proof.lost, proof.added


def replace_part(place, data):
    (name,) = place.files()
    place.storage.delete(f"{place.root}/{name}")
    place.put({name: data})
    return name


@pytest.mark.parametrize("stored, expected", FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_fails_the_folder_and_leaves_it(place, stored, expected):
    place.put(SOURCES)
    outcome = concat(place, Faulty(place.storage, "/part", stored))
    assert (outcome.status, outcome.proof.source_records, figures(outcome.proof)) == ("failed", 4, expected)
    assert place.files(hidden=True) == SOURCES


@pytest.mark.parametrize("name, stored", [("/part", docs(3, 2, 2, 1)), ("/manifest.json", b"{")])
def test_any_other_change_by_the_storage_fails_too(disk, name, stored):
    disk.put(SOURCES)
    assert concat(disk, Faulty(disk.storage, name, stored)).status == "failed"
    assert disk.files(hidden=True) == SOURCES


def test_without_an_id_a_changed_line_is_lost_and_added_and_is_not_shown(disk):
    disk.put(SOURCES)
    proof = concat(disk, Faulty(disk.storage, "/part", FAULTS["corruption-of-equal-size"][0]), id_field="").proof
    assert (figures(proof), proof.duplicates, proof.examples) == ((4, 0, 1, 1), 1, {})


@pytest.mark.parametrize("stored, expected", FAULTS.values(), ids=FAULTS)
def test_later_damage_is_found_and_the_sources_are_not_purged(disk, stored, expected):
    disk.put(SOURCES)
    concat(disk)
    replace_part(disk, stored)
    before = disk.files(hidden=True)
    outcome = concat(disk, action="verify", id_field="")
    assert (outcome.status, figures(outcome.proof)) == ("failed", expected)
    assert "retired files are kept" in concat(disk, retention=0).error
    assert disk.files(hidden=True) == before


@pytest.mark.parametrize("stored", [fault[0] for fault in FAULTS.values()], ids=FAULTS)
def test_damage_after_the_purge_is_found_and_not_merged_away(disk, stored):
    disk.put(SOURCES)
    concat(disk)
    assert concat(disk, retention=0).purged == 2
    replace_part(disk, stored)
    outcome = concat(disk, action="verify")
    assert (outcome.status, outcome.proof.holds) == ("failed", False)
    disk.put({"late.json": docs(9)})
    assert "changed since it was validated" in concat(disk).error


@pytest.mark.parametrize(
    "line, field, expected",
    [
        (b'{"id": "a", "x": {"id": "b"}}', "id", "a"),
        (b'{"id": "a", "x": {"id": "b"}}', "x.id", "b"),
        (b'{"x.id": "a", "x": {"id": "b"}}', "x.id", "a"),
        (b' {"\\u0069d": "\\u00e9", "v": "\xff"} ', "id", "é"),
        (b'{"id": "a", "id": "b"}', "id", "b"),
        (b'{"id": 12345678901234567890123, "v": NaN}', "id", "12345678901234567890123"),
        (b'{"a\\"b": "c"}', 'a"b', "c"),
        (b'{"id": null}', "id", None),
        (b'{"id": ""}', "id", None),
        (b'{"id": "a"}{"id": "b"}', "id", None),
        (b'["id"]', "id", None),
        pytest.param(b'{"v": ' + b"[" * 200_000, "id", None, id="deep"),
    ],
)
@pytest.mark.parametrize("quick", [True, False])
def test_an_id_does_not_depend_on_the_parser(monkeypatch, quick, line, field, expected):
    if not quick:
        monkeypatch.setattr(records, "_quick_parser", lambda field: None)
    assert records.ids([line], field) == [expected or records.digest(line)]


rows = st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, 2)), max_size=20)


@given(rows, rows)
def test_counts_are_exact_when_memory_is_short(before, after):
    def blocks(found):
        return (json.dumps({"id": id, "v": value}).encode() + b"\n" for id, value in found)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally, "BUDGET", 2)
        patch.setattr(tally, "BUCKETS", 3)
        proof = validate.compare(blocks(before), blocks(after), "id")
    old, new = Counter(id for id, _ in before), Counter(id for id, _ in after)
    intact = (Counter(before) & Counter(after)).total()
    assert figures(proof) == (len(after), (old & new).total() - intact, (old - new).total(), (new - old).total())
    assert proof.duplicates == len(before) - len(old)
