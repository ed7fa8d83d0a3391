"""`streamkit init` and `streamkit test`."""

from xml.etree import ElementTree

import pytest
from job_support import PAIRS, job, said
from support import lines, shell, streamkit, write


def tested(folder, *options, ok=True):
    return said(streamkit("test", "--no-shake", *options, cwd=folder, ok=ok))


tested.__test__ = False


def test_init_writes_a_job_that_passes_its_check_and_test_and_runs(tmp_path):
    folder = tmp_path / "my: job #1 [new]"
    for command in ("init", "check", "test", "run-local"):
        streamkit(command, folder)
    piped = shell("./mapper.py < data/sample.txt | LC_ALL=C sort | ./reducer.py", cwd=folder)
    assert lines(folder / "out") == piped.stdout.splitlines() != []


def test_init_replaces_nothing(tmp_path):
    write(tmp_path, {"reducer.py": "mine"})
    assert "reducer.py already exists" in streamkit("init", tmp_path, ok=False).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failure_shows_only_the_keys_that_differ(tmp_path):
    text = tested(job(tmp_path, data="same other other\n", expected="same\t1\nother\t3\n"), ok=False)
    assert "key 'other'\n      expected: 3\n      actual:   2\n" in text
    assert "same" not in text


def test_update_records_a_missing_file_and_leaves_a_passing_one_alone(tmp_path):
    job(tmp_path, case={"expected": "new/counts.tsv"})
    assert "--update" in tested(tmp_path, ok=False)
    assert "updated" in tested(tmp_path, "--update")
    assert (tmp_path / "new/counts.tsv").read_text() == "a\t2\nb\t1\n"
    write(tmp_path, {"new/counts.tsv": b"\xef\xbb\xbfb\t1\r\n\r\na\t2"})
    assert "updated" not in tested(tmp_path, "--update")
    assert (tmp_path / "new/counts.tsv").read_bytes().endswith(b"a\t2")


@pytest.mark.parametrize("target", ["in.txt", "map.py", "job.yaml"])
def test_update_never_writes_over_the_jobs_own_files(tmp_path, target):
    before = (job(tmp_path, case={"expected": target}) / target).read_bytes()
    assert f"the job itself reads {target}" in tested(tmp_path, "--update", ok=False)
    assert (tmp_path / target).read_bytes() == before


def test_update_records_nothing_from_a_failed_job_and_gives_a_replay(tmp_path):
    text = tested(job(tmp_path, PAIRS, data="oops\n"), "--update", ok=False)
    assert (tmp_path / "expected.tsv").read_text() == "a\t2\nb\t1\n"
    replay = text.partition("replay: ")[2].partition("\n")[0]
    assert "IndexError" in shell(replay, cwd=tmp_path, ok=False).stderr


def test_counters_are_checked_by_name_or_by_group(tmp_path):
    mapper = "def words(line):\n    task.count('lines')\n    yield from ((w, 1) for w in line.split())\n"
    counters = {"lines": 1, "never": 0, "job": {"lines": 2}, "Map output records": 3}
    text = tested(job(tmp_path, mapper + "task.run_mapper(words)", case={"counters": counters}), ok=False)
    assert [line.strip() for line in text.splitlines()[1:-1]] == ["the counter 'job: lines' is 1, but 2 is expected"]


def test_a_folder_is_searched_and_one_broken_job_stops_no_other(tmp_path):
    job(tmp_path / "good")
    job(tmp_path / "wrong", expected=b"<a>\x01\xff\t2\n")
    job(tmp_path / "typo", step={"reduers": 2})
    job(tmp_path / "lost", case={"input": "absent.txt"})
    job(tmp_path / ".hidden", expected="")
    write(tmp_path, {"deploy/job.yaml": "kind: Job\n"})
    assert "1 passed, 3 failed" in tested(tmp_path, "--junit", "ci/results.xml", ok=False)
    suite = ElementTree.parse(tmp_path / "ci/results.xml").getroot()
    failures = {case.get("classname"): case.findtext("failure") for case in suite}
    assert failures.pop("good/job.yaml") is None
    assert "<a>" in failures["wrong/job.yaml"]
    assert 'rename it to "reducers"' in failures["typo/job.yaml"]
    assert "lost/job.yaml:7: the input" in failures["lost/job.yaml"]


def test_a_spreadsheets_quotes_in_an_expected_file_are_undone_or_named(tmp_path):
    data = 'a,b "c" d\n'
    tested(job(tmp_path, data=data, expected='"a,b"\t1\n"""c"""\t1\n \t\nd\t1\t\n'))
    assert "only quotes differ" in tested(job(tmp_path, expected='"a"\t2\n"b"\t1\n'), ok=False)


def test_finding_no_test_is_a_failure(tmp_path):
    assert "has a test" in tested(job(tmp_path, tests=[]), ok=False)


@pytest.mark.parametrize("name", ["in.txt", "expected.tsv"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_named(tmp_path, name, encoding):
    path = job(tmp_path) / name
    path.write_text("\ufeff" + path.read_text(), encoding)
    text = tested(tmp_path, ok=False)
    assert "is UTF-16" in text
    assert name in text
