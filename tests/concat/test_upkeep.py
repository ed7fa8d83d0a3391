"""Retention, purging, locks and stored manifests."""

import os
import shutil
from pathlib import Path

import pytest
from lakes import AWKWARD, concat, docs, records
from places import on_disk

from streamkit.concat import lock


def retired(place, name):
    (path,) = (path for path in place.files(hidden=True) if path.endswith(f"/old/{name}"))
    return f"{place.root}/{path}"


def test_sources_are_kept_for_the_retention_period(place):
    place.put(AWKWARD)
    assert concat(place, retention=0).purged == 0
    assert concat(place).purged == 0
    assert {path.rpartition("/")[2]: data for path, data in place.files(True).items() if "/old/" in path} == AWKWARD
    assert concat(place, retention=0).purged == 4
    assert len(place.files(hidden=True)) == 2
    assert concat(place, action="verify").proof.merged_records == 5


def test_a_retired_file_that_grew_is_merged_again(place):
    place.put({"a": docs(1), "b": docs(2) + docs(3)[:9]})
    assert concat(place).proof.without_id == 1
    place.storage.append(retired(place, "b"), [docs(3)[9:]])
    assert concat(place, action="verify").status == "failed"
    assert "b grew after it was merged" in concat(place).notes[0]
    assert list(place.files().values()) == [docs(1, 2, 3)]


@pytest.mark.parametrize(
    "harm, cause",
    [
        (lambda disk: Path(retired(disk, "a.json")).write_bytes(docs(8, 9)), "rewritten"),
        (lambda disk: os.truncate(retired(disk, "a.json"), 5), "rewritten"),
        (lambda disk: os.unlink(f"{disk.root}/{min(disk.files())}"), "missing"),
        (lambda disk: (os.unlink(retired(disk, "a.json")), Path(retired(disk, "empty.json")).write_text("x")), "grew"),
    ],
    ids=["source-rewritten", "source-cut", "part-deleted", "one-grew-and-one-went"],
)
def test_nothing_is_deleted_unless_the_merged_file_has_it(disk, harm, cause):
    disk.put(AWKWARD)
    concat(disk)
    harm(disk)
    before = disk.files(hidden=True)
    assert cause in concat(disk, retention=0).error
    assert disk.files(hidden=True) == before


@pytest.mark.parametrize(
    "changes, dead",
    [
        pytest.param({}, False, id="alive"),
        pytest.param({"start": "1"}, True, id="its-pid-was-reused"),
        pytest.param({"pid": "99999999"}, True, id="no-such-process"),
        pytest.param({"boot": "0"}, True, id="before-a-reboot"),
        pytest.param({"pid": "99999999", "machine": "0", "boot": "0"}, False, id="on-another-machine"),
        pytest.param({"pid": "99999999", "space": "1"}, False, id="in-another-container"),
    ],
)
def test_a_lock_is_broken_only_with_proof_of_death(disk, changes, dead):
    names = ("host", "machine", "boot", "space", "pid", "start", "nonce")
    owner = dict(zip(names, lock.new_run().rsplit("-", 6))) | changes
    disk.put(AWKWARD | {f"_concat/lock-{'-'.join(owner.values())}-0": b""})
    assert concat(disk).status == ("merged" if dead else "busy")


@pytest.fixture
def stored(tmp_path):
    """A folder as release 0.1 left it: one merge with its sources, and one purged. Never regenerate it."""
    return on_disk(shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "day"))


def test_version_1_is_still_verified_purged_and_merged_again(stored):
    outcome = concat(stored, action="verify", id_field="")
    assert (outcome.status, outcome.proof.merged_records, outcome.proof.duplicates) == ("verified", 5, 1)
    stored.put({"late.json": docs(5)})
    outcome = concat(stored, retention=-1e10)  # whatever this machine's clock says
    assert (outcome.status, outcome.purged) == ("merged", 2)
    assert records(stored.files()) == records({"": docs(1, 2, 3, 4, 4, 5)})


@pytest.mark.parametrize("text, cause", [('{"version": 2}', "upgrade streamkit"), ('{"version": 1}', "damaged")])
def test_a_manifest_that_cannot_be_read_stops_the_folder(stored, text, cause):
    next(Path(stored.root).glob("_concat/*/manifest.json")).write_text(text)
    before = stored.files(hidden=True)
    assert cause in concat(stored, retention=0).error
    assert stored.files(hidden=True) == before
