"""`streamkit concat` as users run it."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from lakes import AWKWARD, docs, killed_at, records
from places import on_disk
from support import shell, streamkit

from streamkit.concat import layout


def concat(root, *arguments, **options):
    return streamkit("concat", root, "--id-field=uuid", "--min-age=0", *arguments, **options)


def statuses(root, *arguments, **options):
    folders = json.loads(concat(root, "--json", *arguments, **options).stdout)["folders"]
    return {(row["doc_type"], row["day"]): row["status"] for row in folders}


def test_days_are_chosen_and_others_are_still_purged(disk, monkeypatch):
    now = datetime.now(UTC)
    monkeypatch.setenv("TZ", f"NOON{now.hour - 12}")  # so that the date cannot change meanwhile

    def day(ago):
        return now.date() - timedelta(ago)

    disk.put({f"adt/{day(ago):%Y/%m/%d}/{name}": docs(name) for ago in (0, 2, 3, 5, 9) for name in "ab"})
    assert statuses(disk.root) == {("adt", str(day(3))): "merged"}
    assert statuses(disk.root, "--delta-days=2") == {("adt", str(day(2))): "merged"}
    assert statuses(disk.root, f"--day={day(9)}") == {("adt", str(day(9))): "merged"}
    assert list(statuses(disk.root, "--all").values()) == ["unchanged", "merged", "unchanged"]
    assert json.loads(concat(disk.root, "--retention=0", "--json").stdout)["total"]["purged"] == 8
    assert len(disk.files()) == 6


@pytest.mark.parametrize(
    "paths, root, expected",
    [
        (["a/b/2024/1/5", "a", "c/2024/01/06", "c/2024/02/30"], "", [("a/b", "2024-01-05")]),
        (["a/year=2024/month=01/day=05", "b/dt=2024-01-04"], "", [("a", "2024-01-05"), ("b", "2024-01-04")]),
        (["a/2024/01/05/23"], "", [("a", "2024-01-05")]),
        (["a/2024/01/05"], "/a/2024/01/05", [("a", "2024-01-05")]),
        (["a/2024/01/05"], "/a", [("a", "2024-01-05")]),
        (["", "a/b", "_tmp", ".git/x"], "", [("lake", ""), ("a/b", "")]),
    ],
    ids=["only-days", "hive", "hours", "root-is-a-day", "root-is-a-type", "no-dates"],
)
def test_layouts(disk, paths, root, expected):
    disk.put({f"{path}/f": b"" for path in paths})
    found = layout.folders(disk.storage, disk.root + root, date(2024, 1, 5), True, print)
    assert [folder[1:3] for folder in found] == expected


def test_a_failed_folder_does_not_stop_the_others(place):
    place.put({f"{kind}/2024/01/05/{name}": data for kind in ("adt", "oru") for name, data in AWKWARD.items()})
    place.put({"adt/2024/01/05/x.parquet": b"PAR1"})
    before = place.files(hidden=True, below="adt/")
    done = concat(place.uri, "--all", "--json", ok=False)
    report = json.loads(done.stdout)
    assert [row["status"] for row in (report, *report["folders"])] == ["failed", "failed", "merged"]
    assert report["doc_types"]["oru"] == {
        **{"files_before": 4, "files_after": 1, "bytes_before": sum(map(len, AWKWARD.values()))},
        **{"bytes_after": len(docs(1, 2, 3, 1, 4)), "source_records": 5, "merged_records": 5, "duplicates": 1},
        **dict.fromkeys(("corrupted", "lost", "added", "without_id", "purged"), 0),
    }
    assert "Parquet" in done.stderr
    assert place.files(hidden=True, below="adt/") == before
    assert b" verified " in concat(place.uri, "--all", "--verify").stdout


def test_a_dry_run_changes_nothing(disk):
    disk.put({f"a/{name}": data for name, data in AWKWARD.items()})
    concat(disk.root, "--all")
    disk.put({"a/late": docs(7), "a/later": docs(8)})
    before = disk.files(hidden=True), disk.storage.entries(disk.root)
    done = concat(disk.root, "--all", "--dry-run", "--retention=0")
    assert done.stdout.splitlines()[1].split()[:4] == [b"a", b"planned", b"3", b"1"]
    assert "would purge 4 retired files" in done.stderr
    assert (disk.files(hidden=True), disk.storage.entries(disk.root)) == before


def test_runs_at_once_merge_each_record_once(place):
    files = {f"{folder}/{n}.json": docs(f"{folder}-{n}") for folder in range(3) for n in range(15)}
    place.put(files)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda flags: concat(place.uri, "--all", *flags, ok=None), [[], [], ["--break-locks"]]))
    concat(place.uri, "--all")
    assert (len(place.files()), records(place.files())) == (3, records(files))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("step", [14, 30], ids=["while-writing", "while-retiring"])
def test_the_next_run_finishes_a_crashed_one_of_another_day(disk, step):
    day = on_disk(Path(disk.root, "adt/2024/01/05"))
    day.put(AWKWARD)
    assert killed_at(step, day)
    assert statuses(disk.root) == {("adt", "2024-01-05"): "merged"}
    assert list(day.files().values()) == [docs(1, 2, 3, 1, 4)]


def test_a_lock_from_another_machine_is_broken_on_request(disk):
    disk.put(AWKWARD | {"_concat/lock-node7-0-0-0-42-0-0-0": b""})
    assert "process 42 on node7" in concat(disk.root, "--all", ok=False).stderr
    assert statuses(disk.root, "--all", "--break-locks") == {("lake", ""): "merged"}


def test_a_write_that_the_system_refuses_leaves_the_folder(disk):
    disk.put(files := {f"{n}.json": docs(*range(20)) for n in range(9)})
    done = shell(f"ulimit -f 2; {sys.executable} -B -m streamkit concat {disk.root} --all --min-age 0", ok=False)
    assert "File too large" in done.stderr
    assert disk.files(hidden=True) == files


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["."], "pass --all"),
        (["missing", "--all"], "No such file"),
        ([".", "--all", "--verify"], "no finished merge"),
        ([".", "--retention=7"], "needs a unit"),
        (["s3://bucket/lake"], "only local paths and HDFS"),
        (["hdfs:///lake"], "--webhdfs"),
    ],
)
def test_mistakes_are_explained(disk, arguments, message):
    disk.put(AWKWARD)
    assert message in concat(*arguments, cwd=disk.root, ok=False).stderr
    assert disk.files(hidden=True) == AWKWARD


def test_the_page_shows_the_figures_and_keeps_names_as_text(disk, tmp_path, browser):
    disk.put({"<b>adt/2024/01/05/a": docs("<i>x", "<i>x"), "oru/2024/01/05/x.orc": b""})
    concat(disk.root, "--all", "--report", tmp_path / "report.html", ok=False)
    browser.goto((tmp_path / "report.html").as_uri())
    cells = browser.locator("tr").nth(1).locator("td").all_inner_texts()
    assert cells[:5] + cells[7:] == ["<b>adt", "2024-01-05", "merged", "1", "1", "2", "2", "0", "0", "0", "1"]
    assert all(text in browser.inner_text("body") for text in ("1 folder of 2 did not", "duplicates: <i>x", "ORC"))
    assert browser.locator("b, i").count() == 0
