import bz2
import gzip
import json
import os
import pty
import random
import subprocess
import sys

import pytest
from support import JOBS, counted, lines, parts, run, script, streamkit, write

WORDCOUNT = JOBS / "wordcount/job.yaml"


def job(folder, steps, data="a\n", more="", **files):
    return write(folder, {"job.yaml": f"input: in\noutput: out\nsteps: [{steps}]\n{more}", "in": data, **files})


def output(folder, *options, **more):
    return streamkit("run-local", folder, "--output", "-", *options, **more).stdout.decode()


def test_inputs_are_files_folders_globs_and_compressed_files(tmp_path):
    files = {"a.txt": b"\xef\xbb\xbfa b\r\n\r\nb", "d/1.gz": gzip.compress(b"c\n"), "d/2.bz2": bz2.compress(b"a\n")}
    write(tmp_path, files | {"d/_SUCCESS": "x", "d/.hidden": "x", "g1.log": "g\n", "g2.log": "g\n"})
    inputs = ["--input=a.txt", "--input", f"file://{tmp_path}/d", "g?.log"]
    streamkit("run-local", WORDCOUNT, *inputs, "--output", "deep/out", cwd=tmp_path)
    assert lines(tmp_path / "deep/out") == counted("a b b c a g g")


def test_a_dash_means_stdin_or_stdout():
    assert sorted(output(WORDCOUNT, "--input", "-", input=b"a b a").splitlines()) == ["a\t2", "b\t1"]


def test_a_failure_on_stdin_names_its_line(tmp_path):
    job(tmp_path, "{mapper: m.py}", **{"m.py": script("task.run_mapper(lambda line: [(int(line), 1)])")})
    assert "at: stdin:2\n" in streamkit("run-local", tmp_path, "-", input=b"1\nx\n", ok=False).stderr


def test_bytes_that_are_not_utf8_pass_through_in_any_locale():
    done = streamkit("run-local", WORDCOUNT, "-", "--output=-", input=b"\xff\xc3 \xff\xc3\n", env={"LC_ALL": "C"})
    assert done.stdout == b"\xff\xc3\t2\n"


def test_paths_may_hold_spaces_commas_colons_brackets_and_accents(tmp_path):
    folder = job(
        tmp_path / "a b, c: [é]{1}",
        "{mapper: my map.py}",
        **{"my map.py": script("task.run_mapper(lambda l: [(l, 1)])")},
    )
    streamkit("run-local", folder, env={"TMPDIR": str(folder)})
    assert lines(folder / "out") == [b"a\t1"]


def test_neither_workers_nor_memory_change_the_bytes(tmp_path):
    rng = random.Random(0)
    job(
        tmp_path,
        "{mapper: cat, reducer: cat, reducers: 3}",
        "".join(f"{rng.randrange(999)}\t{n:060}\n" for n in range(170_000)),
    )
    streamkit("run-local", tmp_path, "--workers=1")
    streamkit("run-local", tmp_path, "--workers=5", "--memory=1M", "--output", tmp_path / "other")
    assert parts(tmp_path / "out") == parts(tmp_path / "other")
    assert lines(tmp_path / "out") == sorted((tmp_path / "in").read_bytes().splitlines())


@pytest.mark.parametrize("options, expected", [((), 6), (("--memory=300M",), 3), (("--memory=1M",), 2)])
def test_only_as_many_tasks_run_at_once_as_the_memory_has_room_for(tmp_path, options, expected):
    job(tmp_path, "{mapper: cat, reducer: sh -c 'sleep 0.5; cat', reducers: 6}")
    tasks = json.loads(streamkit("run-local", tmp_path, "--workers=6", "--json", *options).stdout)["steps"][0]["tasks"]
    assert max(sum(other["start"] <= task["start"] < other["end"] for other in tasks) for task in tasks) == expected


def test_types_survive_from_step_to_step(tmp_path):
    files = {
        "m.py": script("task.run_mapper(lambda line: [((line, len(line)), {'n': 1})])"),
        "r.py": script("task.run_reducer(lambda key, values: [(key, list(values))])"),
        "pairs.py": script("task.run_mapper(lambda key, value: [(key[1] * 5, len(value))], takes='pair')"),
        "lines.py": script("task.run_mapper(lambda line: [(line, '.')])"),
    }
    steps = "{mapper: m.py, reducer: r.py}, {mapper: pairs.py}, {reducer: r.py}, {mapper: lines.py}"
    assert output(job(tmp_path, steps, "a\nbb\na\n", **files)) == "5\t[2]\t.\n10\t[1]\t.\n"


SORT_FILES = {
    "m.py": script("task.run_mapper(lambda l: [((l.split()[0], int(l.split()[1]), l.split()[2]), 'v')])"),
    "r.py": script("task.run_reducer(lambda user, rows: [(user, ' '.join(f'{n}{s}' for (n, s), _ in rows))])"),
}


@pytest.mark.parametrize("mapper, order", [("m.py", "descending"), ("cat", "numeric descending")])
def test_a_secondary_sort_groups_by_the_first_field(tmp_path, mapper, order):
    step = f"{{mapper: {mapper}, reducer: r.py, reducers: 2, sort: {{then: [{order}, ascending]}}}}"
    job(tmp_path, step, "u\t9\tb\nw\t1\ta\nu\t10\tz\nu\t9\ta\nu\t-1\tq\n", **SORT_FILES)
    assert sorted(output(tmp_path).splitlines()) == ["u\t10z 9a 9b -1q", "w\t1a"]


def test_a_script_can_be_the_combiner(tmp_path):
    steps = f"{{mapper: m.py, combiner: {JOBS}/wordcount/wc_reduce.py, reducer: {JOBS}/wordcount/wc_reduce.py}}"
    job(tmp_path, steps, "a\nb\na\n", **{"m.py": script("task.run_mapper(lambda line: [(line, 1)])")})
    counters = json.loads(streamkit("run-local", tmp_path, "--json").stdout)["steps"][0]["counters"]
    assert lines(tmp_path / "out") == [b"a\t2", b"b\t1"]
    assert counters["Map-Reduce Framework"]["Reduce input records"] == 2


def test_a_task_sees_its_files_settings_and_parameters_but_not_the_submitters(tmp_path):
    mapper = script("""
        import os, helper
        facts = [sorted(set(os.listdir()) - {"__pycache__"}), open("stop.txt").read(), os.environ["GREETING"]]
        facts += [os.environ.get("SECRET"), task.param("day"), task.setting("my.setting"), task.input_file()]
        task.run_mapper(lambda line: [("facts", facts)])
    """)
    more = "files: [stop.txt]\nenv: {GREETING: good day}\nparams: {day: 1}\nsettings: {my.setting: x y}"
    job(tmp_path, "{mapper: m.py}", more=more, **{"m.py": mapper, "helper.py": "", "stop.txt": "the", "other.txt": ""})
    facts = json.loads(output(tmp_path, "--param", "day=2 3", env={"SECRET": "s"}).split("\t")[1])
    assert facts == [["helper.py", "m.py", "stop.txt"], "the", "good day", None, "2 3", "x y", f"file:{tmp_path}/in"]


def test_a_command_means_what_it_does_in_a_shell(tmp_path):
    write(tmp_path, {"job.yaml": 'steps:\n  - mapper: |\n      tr a-z A-Z | sed "s/A/it\'s $WHAT/"\nenv: {WHAT: a b}'})
    assert output(tmp_path, "-", input=b"a\n") == "it's a b\t\n"


def test_a_failure_inside_a_pipeline_fails_the_job(tmp_path):
    assert "status 3" in streamkit("run-local", job(tmp_path, "{mapper: sh -c 'exit 3' | cat}"), ok=False).stderr


@pytest.mark.parametrize("name, suffix, unpack", [("gzip", ".gz", gzip.decompress), ("bzip2", ".bz2", bz2.decompress)])
def test_output_can_be_compressed(tmp_path, name, suffix, unpack):
    streamkit("run-local", job(tmp_path, "{reducer: cat}, {reducer: cat}", more=f"compress: {name}"))
    assert unpack((tmp_path / f"out/part-00000{suffix}").read_bytes()) == b"a\t\n"


def test_existing_output_is_replaced_only_on_request_and_after_success(tmp_path):
    streamkit("run-local", job(tmp_path, "{mapper: cat}", "old\n"))
    assert "--overwrite" in streamkit("run-local", job(tmp_path, "{mapper: cat}", "new\n"), ok=False).stderr
    streamkit("run-local", job(tmp_path, "{mapper: 'false'}", "new\n"), "--overwrite", ok=False)
    assert lines(tmp_path / "out") == [b"old\t"]
    streamkit("run-local", job(tmp_path, "{mapper: cat}", "new\n"), "--overwrite")
    assert lines(tmp_path / "out") == [b"new\t"]
    assert sorted(os.listdir(tmp_path)) == ["in", "job.yaml", "out"]


@pytest.mark.parametrize(
    "options, message",
    [
        (["--input=done", "--output=done"], "holds one of the job's inputs"),
        (["--input=link/part-00000", "--output=done"], "holds one of the job's inputs"),
        (["--output=mine"], "not just a job's output"),
        (["--output=mine/notes.txt"], "not just a job's output"),
        (["--output=."], "holds one of the job's inputs"),
    ],
)
def test_overwrite_never_touches_an_input_or_other_files(tmp_path, options, message):
    files = {"done/_SUCCESS": "", "done/part-00000": "x\n", "mine/_SUCCESS": "", "mine/notes.txt": "y"}
    (job(tmp_path, "{mapper: cat}", **files) / "link").symlink_to("done")
    assert message in streamkit("run-local", ".", "--overwrite", *options, cwd=tmp_path, ok=False).stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_the_summary_has_counters_and_stray_output_goes_to_the_log(tmp_path):
    mapper = script("task.run_mapper(lambda line: task.count('seen') or print('\\x1b[2Jhello') or [])")
    job(tmp_path, "{mapper: m.py}", "a\n" * 1500, **{"m.py": mapper})
    stderr = streamkit("run-local", tmp_path, "--logs", tmp_path / "logs").stderr
    assert "job: seen = 1,500" in stderr and stderr.count("[1/map/0] \\x1b[2Jhello") == 20
    assert (tmp_path / "logs/1-map-0.log").read_text() == "\x1b[2Jhello\n" * 1500


def test_json_reports_a_failure_too(tmp_path):
    result = json.loads(streamkit("run-local", job(tmp_path, "{mapper: 'false'}"), "--json", ok=False).stdout)
    assert result["status"] == "failed" and "1/map/0" in result["error"]


def test_a_terminal_gets_a_progress_bar(tmp_path):
    job(tmp_path, "{mapper: sleep 0.3; cat, reducer: cat}")
    screen, terminal = pty.openpty()
    subprocess.run(["stty", "cols", "80", "rows", "24"], stdin=terminal, check=True)
    subprocess.run(["streamkit", "run-local", tmp_path], stderr=terminal, check=True)
    os.close(terminal)
    assert "step 1: reduce 100%|" in os.read(screen, 1 << 16).decode()


def test_a_run_needs_nothing_that_only_linux_has(tmp_path):
    macos = "import fcntl, os, sys; del os.splice, os.sched_getaffinity, fcntl.F_SETPIPE_SZ"
    macos += "; from streamkit.cli import main; main()"
    job(tmp_path, "{mapper: cat, reducer: cat}", "".join(f"{n:07}\tvalue\n" for n in range(200_000)))
    run(sys.executable, "-c", macos, "run-local", tmp_path)
    assert parts(tmp_path / "out") == {"part-00000": (tmp_path / "in").read_bytes()}


def test_accents_in_a_job_reach_its_tasks_under_an_ascii_locale(tmp_path):
    job(tmp_path, "{mapper: printenv TOWN}", more="env: {TOWN: Århus}")
    assert output(tmp_path, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}) == "Århus\t\n"
