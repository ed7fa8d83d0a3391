"""Every job in jobs/ that declares tests: checked, shaken, and run under Apache's jar."""

import re
import shutil

import pytest
import yaml
from support import HADOOP, JOBS, STREAMING_JAR, lines, need, run, streamkit, write

TESTED = sorted(path.parent.name for path in JOBS.glob("*/job.yaml") if "tests" in yaml.safe_load(path.read_text()))


def copied(name, tmp_path):
    folder = shutil.copytree(JOBS / name, tmp_path / name, ignore=shutil.ignore_patterns("out"))
    if any(folder.glob("*.cs")):
        need(shutil.which("mcs") and shutil.which("mono"), "Mono")
    if (folder / "Makefile").exists():
        run(need(shutil.which("make"), "make"), "-C", folder)
    return folder


def test_the_library_of_jobs_is_found():
    assert {"wordcount", "top_n", "inverted_index", "join", "sessions", "jsonl_events", "csv_tickets"} <= set(TESTED)


@pytest.mark.parametrize("name", TESTED)
def test_a_job_passes_its_check_and_its_tests_with_shaking(name, tmp_path):
    folder = copied(name, tmp_path)
    for command in ("check", "test"):
        done = streamkit(command, folder, ok=None)
        assert done.returncode == 0, done.stdout.decode() + done.stderr


@pytest.mark.hadoop
@pytest.mark.parametrize("name", TESTED)
def test_a_job_passes_its_first_test_under_the_jar(name, tmp_path):
    folder = copied(name, tmp_path)
    first = yaml.safe_load((folder / "job.yaml").read_text())["tests"][0]
    site = ("--runner", "hadoop", "--hadoop", HADOOP, "--streaming-jar", STREAMING_JAR)
    done = streamkit("test", folder, "--no-shake", "-k", first.get("name", first["expected"]), *site, ok=None)
    assert done.returncode == 0, done.stdout.decode() + done.stderr


def windows(data):
    return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n"


@pytest.mark.parametrize("name", ["top_n", "inverted_index", "join", "sessions", "jsonl_events", "csv_tickets"])
def test_a_job_gives_the_same_result_when_windows_saved_every_file(name, tmp_path):
    folder = copied(name, tmp_path)
    for path in folder.rglob("*.*"):
        path.write_bytes(windows(path.read_bytes()))
    streamkit("test", folder, "--no-shake")


def test_the_json_job_takes_a_type_in_any_case_and_names_the_line_of_a_bad_number(tmp_path):
    event = '{"type": " Request", "path": "/", "status": "500", "ms": %s}\n'
    write(tmp_path, {"good.jsonl": event % '"4"' + '{"type": null}\n', "bad.jsonl": event % 4 + event % "null"})
    command = ("run-local", JOBS / "jsonl_events", "--output", "-", "--input")
    assert streamkit(*command, tmp_path / "good.jsonl").stdout == b'/\t{"calls": 1, "errors": 1, "mean_ms": 4.0}\n'
    assert "bad.jsonl:2" in streamkit(*command, tmp_path / "bad.jsonl", ok=False).stderr


def test_the_csv_job_reads_a_file_that_is_large_enough_to_be_split(tmp_path):
    write(tmp_path, {"in.csv": "note,team,minutes\n" + '"a\nb,Other,9\nc",Lamps,2\n' * 60_000})
    streamkit("run-local", JOBS / "csv_tickets", "--input", tmp_path / "in.csv", "--output", tmp_path / "out")
    assert lines(tmp_path / "out") == [b"Lamps\t60000\t120000\t2"]


def test_the_csv_job_counts_a_row_of_totals_and_keeps_a_team_of_that_name(tmp_path):
    first, second = "team,note,minutes\nTotal,Refuelled,5\nTotal,,5\n", "ticket,team,minutes\n1,Lamps,2\nTotal,,2\n"
    write(tmp_path, {"in/a.csv": first, "in/b.csv": second})
    done = streamkit("run-local", JOBS / "csv_tickets", "--input", tmp_path / "in", "--output", tmp_path / "out")
    assert sorted(lines(tmp_path / "out")) == [b"Lamps\t1\t2\t2", b"Total\t1\t5\t5"]
    assert re.search(r"total rows left out\W+2\b", done.stderr)
