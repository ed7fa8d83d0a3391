"""Mappers that take CSV rows and JSON values."""

import json

import pytest
from job_support import job
from support import ROOT, lines, python, run, streamkit

from streamkit.task import TaskError

COLUMNS = ["team", "minutes"]
CSV = "task.run_mapper(lambda row: [(row['team'], int(row['minutes']))], takes='csv', columns=['team', 'minutes'])"
JSON = "task.run_mapper(lambda event: [(event['k'], 1)], takes='json')"
SPLIT = {"mapreduce.job.maps": 5}


def rows(harness, data, **options):
    found = harness.map(lambda row: [("row", row)], [data], takes="csv", **options)
    return [row for _, row in found]


@pytest.fixture
def harness(request):
    return request.getfixturevalue("streamkit")


@pytest.mark.parametrize(
    "data",
    [
        pytest.param('team,minutes\n"a, b",1', id="plain"),
        pytest.param('\ufeffteam,minutes\r\n"a, b",1\r\n', id="windows"),
        pytest.param("sep=;\nMinutes;TEAM \n1;a, b", id="semicolons-and-other-case"),
        pytest.param("team\tminutes\na, b\t1", id="tabs"),
        pytest.param('Tickets in May,\n,\nteam,minutes\n\n"a, b",1\n,\n', id="title-and-empty-rows"),
        pytest.param('team, minutes\n"a, b", 1,,', id="typed-spaces-and-trailing-commas"),
        pytest.param('team,minutes\nteam,minutes\n"a, b",1', id="joined-files"),
    ],
)
def test_csv_as_people_save_it_gives_the_same_rows(harness, data):
    assert rows(harness, data, columns=COLUMNS) == [{"team": "a, b", "minutes": "1"}]


def test_without_columns_the_first_line_names_them(harness):
    assert rows(harness, 'A,b\n"x\n\ny",""""') == [{"A": "x\n\ny", "b": '"'}]


@pytest.mark.parametrize(
    "data, message",
    [
        ("team,minuts\na,1", "with the columns minutes; the nearest has \\['team', 'minuts'\\]"),
        ("a,1\nb,2", "header with the columns team, minutes"),
        ("team,minutes,Team\na,1,b", "'team' twice"),
        ("team,minutes\na,b,1", "3 fields, not 2"),
        ("team,minutes\na", "1 fields, not 2"),
        ('team,minutes\n"a,1\nb,2', "does not end properly"),
        ('team,minutes\n"a"b,1', "not valid CSV"),
    ],
)
def test_doubtful_csv_is_refused(harness, data, message):
    with pytest.raises(TaskError, match=message):
        rows(harness, data, columns=COLUMNS)


def test_later_splits_of_a_csv_file_use_the_declared_columns(tmp_path):
    streamkit("run-local", job(tmp_path, CSV, data="Team,Minutes\n" + "a,1\n" * 100, settings=SPLIT))
    assert lines(tmp_path / "out") == [b"a\t100"]


@pytest.mark.parametrize(
    "mapper, data",
    [
        pytest.param(CSV, "minutes,team\n" + "1,2\n" * 100, id="other-order"),
        pytest.param(CSV, 'team,minutes\n"' + "a,1\n" * 100 + 'a",1\n', id="line-breaks-across-splits"),
        pytest.param(
            CSV.replace(", columns=['team', 'minutes']", ""), "team,minutes\n" + "a,1\n" * 100, id="no-columns"
        ),
    ],
)
def test_a_split_csv_file_is_never_misread_even_when_skipping(tmp_path, mapper, data):
    job(tmp_path, mapper, data=data, settings=SPLIT, skip_bad_records=1000)
    assert "whole_files: true" in streamkit("run-local", tmp_path, ok=False).stderr


def test_a_failing_csv_row_is_placed_at_its_first_line(tmp_path):
    job(tmp_path, CSV, data='Title\nteam,minutes\n"a\nb",1\n"c\nd",x\n', step={"whole_files": True})
    text = streamkit("run-local", tmp_path, ok=False).stderr
    assert "in.txt:5\n" in text
    assert """record: '"c\\nd",x'""" in text


@pytest.mark.parametrize(
    "mapper, data, skipped",
    [
        (CSV, 'team,minutes\na,1\na\n"a"b,1\na,x\na,1\n', {3: "a", 4: '"a"b,1', 5: "a,x"}),
        (JSON, '{"k": "a"}\n{"k"\n\n{} {}\n{}\n {"k": "a"} \n', {2: '{"k"', 4: "{} {}", 5: "{}"}),
    ],
)
def test_records_that_cannot_be_parsed_can_be_skipped(tmp_path, mapper, data, skipped):
    streamkit("run-local", job(tmp_path, mapper, data=data, skip_bad_records=3))
    assert lines(tmp_path / "out") == [b"a\t2"]
    kept = map(json.loads, (tmp_path / "out/_skipped/records.jsonl").read_text().splitlines())
    assert {int(row["origin"].rpartition(":")[2]): row["record"] for row in kept} == skipped


@pytest.mark.parametrize("line", ["{", "[" * 100_000], ids=["indented-json", "deep"])
def test_a_line_that_is_not_json_is_named(tmp_path, line):
    text = streamkit("run-local", job(tmp_path, JSON, data=f'{{"k": 1}}\n{line}\n'), ok=False).stderr
    assert "one whole JSON value on each line" in text
    assert "in.txt:2" in text


@pytest.mark.parametrize("mapper, data", [(CSV, b"team,minutes\na,1\n"), (JSON, b'{"k": "a"}\n')])
def test_both_formats_work_on_python_39(tmp_path, mapper, data):
    argv = (python("3.9"), "-m", "streamkit.task", job(tmp_path, mapper) / "map.py")
    assert run(*argv, input=data, env={"PYTHONPATH": str(ROOT)}).stdout == b"@sk:a\t1\n"
