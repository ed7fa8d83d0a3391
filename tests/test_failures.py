"""What a user is told when a job fails or limps, and what they can do next."""

import gzip
import json
import os
import pty
import re
import shlex
import subprocess

import pytest
from job_support import PAIRS, TOTAL, job, said
from support import HADOOP, STREAMING_JAR, lines, script, shell, streamkit

BAD_THIRD = "u,1\nu,2\noops\nu,3\n"
SMALL_SPLITS = {"mapreduce.job.maps": 4}
RUNNERS = [
    pytest.param(("run-local",), id="local"),
    pytest.param(
        ("run-hadoop", "--hadoop", HADOOP, "--streaming-jar", STREAMING_JAR), marks=pytest.mark.hadoop, id="hadoop"
    ),
]


def failure(folder, *more):
    return streamkit("run-local", "job.yaml", *more, cwd=folder, ok=False).stderr


def replay_command(text):
    return re.search(r"replay: (.*)", text)[1]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("line", [1, 26, 100])
def test_the_line_is_the_files_own_in_any_split(tmp_path, end, line):
    data = end.join("oops" if number == line else "u,10" for number in range(1, 101)).encode()
    assert f"in.txt:{line}\n" in failure(job(tmp_path, PAIRS, data=data, settings=SMALL_SPLITS))


def test_the_line_is_found_in_a_compressed_file(tmp_path):
    job(tmp_path, PAIRS, files={"in.gz": gzip.compress(BAD_THIRD.encode())})
    assert "in.gz:3\n" in failure(tmp_path, "--input", "in.gz")


def test_a_reducers_failure_gives_the_key_and_a_replay_of_that_task(tmp_path):
    reducer = "task.run_reducer(lambda key, values: [(key, 1 / (sum(values) - 1))])"
    text = failure(job(tmp_path, reducer=reducer))
    assert "key: 'b'" in text
    again = shell(replay_command(text), cwd=tmp_path, ok=False)
    assert "ZeroDivisionError" in again.stderr
    assert again.stdout == b"a\t1.0\n"
    assert not (tmp_path / "out").exists()


def test_no_frame_of_ours_shows_even_in_a_chained_error(tmp_path):
    mapper = """
        def convert(line):
            try:
                task.param("absent")
            except Exception as error:
                raise ValueError("no setting") from error
        task.run_mapper(convert)
    """
    text = failure(job(tmp_path, mapper))
    assert set(re.findall(r'File "(.*?)"', text)) == {"map.py"}
    assert "has no parameter 'absent'" in text


@pytest.mark.parametrize(
    "mapper, advice",
    [
        ("open('words.txt')", "add words.txt under files:"),
        ("import no_such_package", "add no_such_package under files:"),
        ("def broken(:", 'File "map.py", line 3'),
        ("task.run_mapper(lambda line: line.split())", "yield key, value"),
    ],
)
def test_usual_mistakes_come_with_advice(tmp_path, mapper, advice):
    assert advice in failure(job(tmp_path, mapper, files={"words.txt": "a"}))


def test_a_replay_keeps_the_input_and_parameters_and_opens_the_debugger_at_the_record(tmp_path):
    mapper = "def pairs(line):\n    yield task.param('tag'), int(line[2:])\ntask.run_mapper(pairs)"
    job(tmp_path, mapper, files={"other file.txt": BAD_THIRD})
    command = replay_command(failure(tmp_path, "--input", "other file.txt", "--param", "tag=a b"))
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"p line.upper(), task.param('tag')\nquit\n")
    done = subprocess.run(shlex.split(command), cwd=tmp_path, stdin=terminal, capture_output=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert b"('OOPS', 'a b')" in done.stdout + done.stderr


def test_a_replay_of_a_task_that_the_job_lacks_says_so(tmp_path):
    assert "no task 1/map/7" in streamkit("replay", job(tmp_path), "--task", "1/map/7", ok=False).stderr


HALF_DONE = "def pairs(line):\n    yield 'seen', 1\n    yield line[0], int(line[2:])\ntask.run_mapper(pairs)"
THREE_BAD = {"in/a.txt": "u,1\nbad\n", "in/b.txt": b"worse\xff\nu,2\n", "in/c.txt": "u,3\nu,4\nworst\n"}


@pytest.mark.parametrize("runner", RUNNERS)
def test_skipped_records_are_counted_and_kept_and_yield_nothing(tmp_path, runner):
    done = streamkit(*runner, job(tmp_path, HALF_DONE, files=THREE_BAD, input="in", skip_bad_records=3))
    assert "Bad records skipped = 3" in done.stderr
    assert lines(tmp_path / "out") == [b"seen\t4", b"u\t10"]
    rows = [json.loads(row) for row in (tmp_path / "out/_skipped/records.jsonl").read_text().splitlines()]
    found = sorted((row["origin"].rpartition("/")[2], row["record"], row["error"].partition(":")[0]) for row in rows)
    kept = [("a.txt:2", "bad"), ("b.txt:1", "worse\udcff"), ("c.txt:3", "worst")]
    assert found == [(*row, "ValueError") for row in kept]


@pytest.mark.parametrize("runner", RUNNERS)
def test_the_budget_is_the_whole_jobs_though_no_task_spends_it_alone(tmp_path, runner):
    done = streamkit(*runner, job(tmp_path, HALF_DONE, files=THREE_BAD, input="in", skip_bad_records=2), ok=False)
    assert "3 bad records are more than the job's skip_bad_records budget of 2" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_task_that_spends_the_budget_alone_stops_at_that_record(tmp_path):
    text = failure(job(tmp_path, PAIRS, data="x\nu,1\ny\nz\n", skip_bad_records=1))
    assert "budget of 1" in text
    assert "in.txt:3" in text


LOSES_RECORDS = """
    import os
    from streamkit.task import guard

    def pairs(lines):
        yield from (("early", 1) for _ in range(100))
        os.dup2(os.open(os.devnull, os.O_WRONLY), guard.claim_stdout())

    task.run_mapper(pairs, stream=True)
"""


@pytest.mark.parametrize("runner", RUNNERS)
def test_records_lost_between_mapper_and_reducer_fail_the_job(tmp_path, runner):
    done = streamkit(*runner, job(tmp_path, LOSES_RECORDS), ok=False)
    assert "the mappers wrote 100 records, but the reducers accepted 0" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "spec",
    [
        pytest.param(
            {"mapper": "task.run_mapper(lambda s: [(w, 1) for w in s.split()], combiner=sum)"}, id="in-mapper"
        ),
        pytest.param({"step": {"combiner": "reduce.py"}}, id="combiner-program"),
        pytest.param({"step": {"reducer": "uniq"}}, id="foreign-reducer"),
        pytest.param({"step": {"reducers": 7}}, id="empty-partitions"),
        pytest.param({"reducer": "task.run_reducer(lambda groups: [('x', 1)], stream=True)"}, id="reads-nothing"),
    ],
)
def test_the_loss_check_gives_no_false_alarm(tmp_path, spec):
    streamkit("run-local", job(tmp_path, **spec))
    assert lines(tmp_path / "out")


def test_the_hot_group_of_a_secondary_sort_is_named(tmp_path):
    mapper = "task.run_mapper(lambda line: [(('robot' if int(line) % 10 else line, int(line)), 1)])"
    reducer = "task.run_reducer(lambda key, values: [(key, 1)])"
    job(tmp_path, mapper, reducer, "".join(f"{n}\n" for n in range(3000)), step={"sort": {"then": "descending"}})
    assert "hot key 'robot': 2,700 of 3,000" in streamkit("run-local", tmp_path).stderr


def test_an_even_job_gets_no_warning(tmp_path):
    done = streamkit("run-local", job(tmp_path, data=" ".join(map(str, range(5000))), step={"reducers": 3}))
    assert not re.search("hot key|lopsided", said(done))


def test_the_report_shows_the_run_and_keeps_keys_and_logs_as_text(tmp_path, browser):
    markup = "<img/src=x/onerror=document.title='hit'></pre><b>bold</b>"
    noisy = script(f"print({markup!r})\ntask.count({markup!r})\n{TOTAL}")
    job(tmp_path, data=f"{markup} " * 1500 + "a b c", step={"reducers": 3}, files={"reduce.py": noisy}, name=markup)
    streamkit("run-local", tmp_path, "--report", tmp_path / "report.html")
    requests = []
    browser.on("request", lambda request: requests.append(request.url))
    browser.goto((tmp_path / "report.html").as_uri())
    assert browser.title() == markup
    assert len(requests) == 1
    assert browser.locator("img, b, script").count() == 0
    assert browser.locator("pre").first.inner_text().strip() == markup
    assert browser.locator("tr", has_text="1,500").first.locator("td").first.inner_text() in (markup, "0", "1", "2")
    assert "hot key" in browser.locator("ul").inner_text()
    assert [bar.bounding_box()["width"] > 0 for bar in browser.locator(".task").all()] == [True] * 4
    browser.set_viewport_size({"width": 380, "height": 700})
    assert browser.evaluate("document.documentElement.scrollWidth") <= 380
