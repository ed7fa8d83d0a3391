"""What one folder's merge does with awkward files."""

import bz2
import gzip
import io
import os
import zlib

import pyarrow
import pyarrow.orc
import pyarrow.parquet
import pytest
from lakes import AWKWARD, Stepped, concat, docs, records

from streamkit.concat import reading


def only_part(place):
    ((name, data),) = place.files().items()
    assert name.startswith("part-m-")
    return name, data


def test_a_folder_becomes_one_file_and_takes_in_late_arrivals(place):
    place.put(AWKWARD | {"_SUCCESS": b"", ".hidden": b"x"})
    outcome = concat(place)
    assert (outcome.status, outcome.files_before, outcome.files_after) == ("merged", 4, 1)
    assert (outcome.proof.source_records, outcome.proof.merged_records) == (5, 5)
    assert (outcome.proof.duplicates, outcome.proof.examples) == (1, {"duplicates": ["1"]})
    name, data = only_part(place)
    assert (name[-5:], data) == (".json", docs(1, 2, 3, 1, 4))
    assert (concat(place).status, only_part(place)[0]) == ("unchanged", name)
    place.put({"a.json": docs(2)})
    assert concat(place).proof.duplicates == 2
    assert only_part(place)[1] == docs(2, 1, 2, 3, 1, 4)


@pytest.mark.parametrize(
    "name, data, text, count",
    [
        pytest.param("b", b"\xef\xbb\xbfx\n", b"x\n", 1, id="bom"),
        pytest.param("b", b"x\r\ny\r\n", b"x\r\ny\r\n", 2, id="crlf"),
        pytest.param("b", b"x\ry\r", b"x\ry\r\n", 2, id="cr"),
        pytest.param("b", b"\nx\n \n", b"\nx\n \n", 1, id="blank-lines"),
        pytest.param("b", b"caf\xe9\x0c\x85", b"caf\xe9\x0c\x85\n", 1, id="not-utf8"),
        pytest.param("b", b"ORC|NW|1", b"ORC|NW|1\n", 1, id="starts-like-orc"),
        pytest.param("b.GZ", gzip.compress(b"\xef\xbb\xbfx") + gzip.compress(b"y"), b"xy\n", 1, id="gzip-members"),
        pytest.param("b.gz", b"", b"", 0, id="gzip-of-no-bytes"),
        pytest.param("b.gz", gzip.compress(b""), b"", 0, id="gzip-of-no-text"),
        pytest.param("b.bz2", bz2.compress(b"x"), b"x\n", 1, id="bzip2"),
        pytest.param("b.deflate", zlib.compress(b"x"), b"x\n", 1, id="deflate"),
        pytest.param("b", b"x" * 3_000_000, b"x" * 3_000_000 + b"\n", 1, id="longer-than-a-chunk"),
        pytest.param("b\udcff\n", b"x", b"x\n", 1, id="odd-name"),
    ],
)
def test_lines_stay_as_hadoop_reads_them(disk, name, data, text, count):
    disk.put({"a": b"first", name: data, "c": b"last"})
    assert concat(disk, id_field="").proof.merged_records == count + 2
    assert only_part(disk)[1] == b"first\n" + text + b"last\n"
    assert concat(disk, id_field="", action="verify").status == "verified"


def columnar(write):
    write(pyarrow.table({"uuid": ["1"]}), buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "name, data, cause",
    [
        pytest.param(*case, id=case[2])
        for case in [
            ("x.snappy.PARQUET", b"", "this is Parquet"),
            ("x", columnar(pyarrow.parquet.write_table), "Parquet"),
            ("000000_0", columnar(pyarrow.orc.write_table), "ORC"),
            ("x", b"Obj\x01\x04", "Avro"),
            ("x.json", gzip.compress(docs(1)), "gzip without the suffix"),
            ("x.json", docs(1).decode().encode("utf-16"), "UTF-16"),
            ("x.json", b'{\r\n  "uuid": "1"\r\n}', "JSON spread over several lines"),
            ("x.json.gz", gzip.compress(docs(1))[:-4], "not a whole .gz file"),
        ]
    ],
)
def test_what_cannot_be_joined_is_refused_by_name(disk, name, data, cause):
    disk.put(files := {"a.json": docs(1), name: data})
    outcome = concat(disk)
    assert (outcome.status, disk.files(hidden=True)) == ("failed", files)
    assert cause in outcome.error
    assert f"{disk.root}/{name}" in outcome.error
    assert not disk.storage.stat(f"{disk.root}/_concat")


def test_an_id_field_that_no_record_has_is_an_error(disk):
    disk.put(AWKWARD)
    assert "the field 'uid'" in concat(disk, id_field="uid").error
    assert disk.files(hidden=True) == AWKWARD


@pytest.mark.parametrize("compress", [False, True])
def test_parts_reach_the_target_size_and_then_rest(disk, compress):
    files = {f"{n}.json": docs(*(os.urandom(16).hex() for _ in range(400))) for n in range(9)}
    disk.put(files)
    options = {"target_size": 50_000, "gzip": compress}
    outcome, parts = concat(disk, **options), disk.files()
    assert records(parts) == records(files)
    assert 1 < len(parts) == outcome.files_after < 9
    assert sum(len(data) < 50_000 for data in parts.values()) <= 1
    assert all(name.endswith(".json.gz" if compress else ".json") for name in parts)
    assert concat(disk, **options).status == "unchanged"


def test_files_that_may_be_unfinished_are_left(disk):
    disk.put({name: docs(name) for name in ("old", "young", "old.tmp", "old._COPYING_")})
    os.symlink("old.tmp", f"{disk.root}/link")
    for name in ("old", "old.tmp", "old._COPYING_"):
        os.utime(f"{disk.root}/{name}", (0, 0))
    outcome = concat(disk, min_age=300)
    assert {name[:6] for name in disk.files()} == {"part-m", "young", "old.tm", "old._C", "link"}
    assert (outcome.proof.merged_records, len(outcome.notes)) == (1, 3)


@pytest.mark.parametrize("small", [0, 1 << 20], ids=["streamed", "fetched-whole"])
@pytest.mark.parametrize("operation", ["read", "rename"])
def test_a_file_that_grows_meanwhile_waits_for_the_next_run(place, monkeypatch, operation, small):
    monkeypatch.setattr(reading, "SMALL", small)
    place.put({"a": docs(1), "b": docs(2)})

    def grow(number, *call):
        if call[:2] == (operation, f"{place.root}/b"):
            place.storage.append(f"{place.root}/b", [docs(3)])

    outcome = concat(place, Stepped(place.storage, grow))
    assert "1 file left alone: changed during the merge" in outcome.notes
    assert list(place.files().values()) == [docs(2, 3), docs(1)]


def test_a_merged_file_is_no_more_readable_than_its_sources(place):
    place.put({"a": docs(1), "b": docs(2)})
    place.storage.set_access(f"{place.root}/b", 0o640)
    concat(place)
    assert place.storage.stat(f"{place.root}/{only_part(place)[0]}").mode == 0o640


@pytest.mark.skipif(os.getuid(), reason="only root gives files away")
@pytest.mark.parametrize("groups, mode, group", [(("7", "7"), 0o640, "7"), (("7", "8"), 0o600, "0")])
def test_a_group_may_read_only_if_it_could_read_every_source(disk, groups, mode, group):
    for name, own in zip("ab", groups):
        disk.put({name: docs(name)})
        disk.storage.set_access(f"{disk.root}/{name}", 0o640, "5", own)
    concat(disk)
    assert disk.storage.stat(f"{disk.root}/{only_part(disk)[0]}")[-3:] == (mode, "5", group)
