"""Something goes wrong before each storage operation in turn. No record may be lost or doubled."""

import errno
import itertools
import os
import random
from collections import Counter
from contextlib import suppress

import pytest
from lakes import AWKWARD, Stepped, at, concat, docs, killed_at, records
from places import on_hdfs

from streamkit.concat import lock
from streamkit.concat.batch import Workspace

pytestmark = [pytest.mark.usefixtures("no_fsync"), pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]


def first_merge(place):
    place.put(AWKWARD)
    return records(AWKWARD), {}


def several_parts(place):
    return first_merge(place)[0], {"target_size": 100}


def late_arrival(place):
    expected, _ = first_merge(place)
    concat(place)
    place.put({"a.json": docs(5)})
    return expected + records({"": docs(5)}), {}


def purge_of_two_merges(place):
    expected, _ = late_arrival(place)
    concat(place)
    return expected, {"retention": 0}


def growth_under_two_merges(place):
    expected, _ = purge_of_two_merges(place)
    (retired,) = (name for name in place.files(hidden=True) if name.endswith("old/b.json"))
    place.storage.append(f"{place.root}/{retired}", [b"\n" + docs(6)])
    return expected + records({"": docs(6)}), {}


SCENES = [first_merge, several_parts, late_arrival, purge_of_two_merges, growth_under_two_merges]


def fresh(place, name):
    place.storage.make_folder(f"{place.root}/{name}")
    return place._replace(root=f"{place.root}/{name}")


def check_rerun(place, expected, **options):
    assert not records(place.files()) - expected, "a reader would see a record twice"
    outcome = concat(place, **options)
    assert outcome.ok, outcome.error
    assert records(place.files()) == expected
    assert concat(place, action="verify").status == "verified"
    assert concat(place, **options | {"retention": 0}).ok
    files = place.files(hidden=True)
    parts = {name: data for name, data in files.items() if name.startswith("part-m-")}
    assert records(parts) == expected
    assert len(files) == 2 * len(parts), "only each part's manifest may stay"


def kill_everywhere(place, scene, steps):
    for step in steps:
        here = fresh(place, step)
        expected, options = scene(here)
        killed = killed_at(step, here, **options)
        check_rerun(here, expected, **options)
        if not killed:
            assert step > 25
            return


@pytest.mark.parametrize("scene", SCENES)
def test_kill_at_any_step(disk, scene):
    kill_everywhere(disk, scene, itertools.count(1))


@pytest.mark.cluster
@pytest.mark.long
@pytest.mark.parametrize("scene", [first_merge, purge_of_two_merges])
def test_kill_at_any_step_on_hdfs(scene):
    with on_hdfs() as place:
        kill_everywhere(place, scene, itertools.count(1))


@pytest.mark.cluster
def test_kill_at_some_steps_on_hdfs():
    with on_hdfs() as place:
        kill_everywhere(place, first_merge, itertools.count(16, 9))


def test_kills_during_recovery_with_reused_names(disk):
    chance = random.Random(7)
    for trial in range(30):
        here = fresh(disk, trial)
        expected, options = chance.choice(SCENES)(here)
        for number, step in enumerate((chance.randrange(20, 70), chance.randrange(5, 35), chance.randrange(5, 35))):
            killed_at(step, here, **options)
            with suppress(FileExistsError):
                here.put({"a.json": docs(f"new{number}")})
                expected += records({"": docs(f"new{number}")})
        check_rerun(here, expected, **options)


def disturbed(place, scene, hook_for):
    """Yield the outcome of a run that is disturbed at each step. `hook_for` may add to the expected records."""
    for step in itertools.count(1):
        here = fresh(place, step)
        expected, options = scene(here)
        before = here.files()
        storage = Stepped(here.storage, hook_for(step, here, expected))
        outcome = concat(here, storage, **options)
        if storage.steps < step:
            assert step > 25
            return
        yield here, before, outcome
        lock.clear(Workspace(here.storage, here.root), everything=True)  # they name this process, which lives
        check_rerun(here, expected, **options)


@pytest.mark.parametrize("scene", [several_parts, late_arrival])
def test_a_disk_that_fills_at_any_step_leaves_the_folder_as_it_was(disk, scene):
    def hook_for(step, place, expected):
        def hook(number, operation, *arguments):
            if number >= step and operation in ("create", "write", "make_folder"):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        return hook

    seen = Counter()
    for here, before, outcome in disturbed(disk, scene, hook_for):
        seen[outcome.status] += 1
        assert outcome.ok or ("No space left" in outcome.error and here.files() == before)
    assert seen.keys() == {"failed", "merged"}


@pytest.mark.parametrize("served", [False, True], ids=["refused", "served-but-unanswered"])
def test_one_failed_operation_leaves_the_folder_merged_or_as_it_was(disk, served):
    def hook_for(step, place, expected):
        def hook(number, operation, *arguments):
            if number == step:
                if served and operation in ("rename", "delete", "make_folder"):
                    getattr(place.storage, operation)(*arguments)
                raise OSError(errno.EIO, "timed out")

        return hook

    for here, before, outcome in disturbed(disk, several_parts, hook_for):
        assert not set(here.files()) & set(before) if outcome.ok else here.files() == before


def test_a_file_arrives_at_any_step(disk):
    def hook_for(step, place, expected):
        def arrive():
            name = "z.json" if place.storage.stat(f"{place.root}/a.json") else "a.json"
            place.put({name: docs(9)})
            expected.update(records({"": docs(9)}))

        return at(step, arrive)

    assert all(outcome.ok for _, _, outcome in disturbed(disk, several_parts, hook_for))


def test_a_file_is_replaced_at_any_step(disk):
    def hook_for(step, place, expected):
        def replace():
            place.put({"_new": docs(8, 9)})  # of the same size
            if place.storage.stat(f"{place.root}/a.json"):
                expected.subtract(records({"": AWKWARD["a.json"]}))
            os.replace(f"{place.root}/_new", f"{place.root}/a.json")
            expected.update(records({"": docs(8, 9)}))

        return at(step, replace)

    assert all(outcome.ok for _, _, outcome in disturbed(disk, several_parts, hook_for))


def test_an_open_writer_finishes_its_record_at_any_step(disk):
    def hook_for(step, place, expected):
        writer = os.open(f"{place.root}/a.json", os.O_WRONLY | os.O_APPEND)
        os.write(writer, docs(9)[:10])
        expected.update(records({"": docs(9, 10)}))
        return at(step, lambda: (os.write(writer, docs(9, 10)[10:]), os.close(writer)))

    for step in itertools.count(1):
        here = fresh(disk, step)
        expected, options = first_merge(here)
        storage = Stepped(here.storage, hook_for(step, here, expected))
        assert concat(here, storage, **options).ok
        if storage.steps < step:
            break
        assert concat(here, **options).ok
        check_rerun(here, expected, **options)


def test_a_second_run_at_any_step_waits_its_turn(disk, monkeypatch):
    monkeypatch.setattr(lock, "TRIES", 1)
    others = []

    def hook_for(step, place, expected):
        return at(step, lambda: others.append(concat(place).status))

    assert all(outcome.ok for _, _, outcome in disturbed(disk, first_merge, hook_for))
    assert set(others) == {"merged", "busy", "unchanged"}


def overtake_everywhere(place, scene):
    """The first run is taken for dead, a second does its work or dies in it, and then the first goes on."""

    def hook_for(step, place, expected):
        def overtake():
            lock.clear(Workspace(place.storage, place.root), everything=True)
            concat(place) if step % 2 else killed_at(random.Random(step).randrange(10, 50), place)

        return at(step, overtake)

    assert "busy" in {outcome.status for _, _, outcome in disturbed(place, scene, hook_for)}


@pytest.mark.parametrize("scene", SCENES)
def test_a_run_that_was_overtaken_at_any_step_does_no_harm(disk, scene):
    overtake_everywhere(disk, scene)


@pytest.mark.cluster
@pytest.mark.long
def test_a_run_that_was_overtaken_at_any_step_does_no_harm_on_hdfs():
    with on_hdfs() as place:
        overtake_everywhere(place, first_merge)
