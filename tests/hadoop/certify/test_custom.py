"""A site's own scenarios, which need no cluster."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from support import streamkit, write

from streamkit.errors import StreamkitError
from streamkit.hadoop.certify import custom

# The scenario, its status, and a part of what is said about it.
CASES = {
    "exact": ({"command": "echo 42", "expect": "42"}, "passed", "as expected"),
    "unseen-white-space": ({"command": r"printf '\na \r\nb\t\n\n'", "expect": "a\nb\n"}, "passed", "as expected"),
    "wrong-line": ({"command": "seq 3", "expect": "1\n5\n3"}, "failed", "line 2: expected '5', but found '2'"),
    "extra-line": ({"command": "seq 2", "expect": "1"}, "failed", "line 2: expected no more lines"),
    "no-output-expected": ({"command": "echo a", "expect": ""}, "failed", "expected no more lines"),
    "stderr-is-not-output": ({"command": "echo a >&2", "contains": "a"}, "failed", "does not contain 'a'"),
    "contains-all": ({"command": "echo a b", "contains": ["a", "b"]}, "passed", "as expected"),
    "contains-some": ({"command": "echo a b", "contains": ["a", "z"]}, "failed", "does not contain 'z'\n  | a b"),
    "not-utf8": ({"command": r"printf '\377 ok'", "contains": "ok"}, "passed", "as expected"),
    "right-output-bad-status": ({"command": "echo 1; echo why >&2; exit 3", "expect": "1"}, "failed", "| why"),
    "expected-status": ({"command": "exit 3", "status": 3}, "passed", "status 3"),
    "failure-in-a-pipe": ({"command": "false | cat"}, "failed", "status 1"),
    "failure-on-an-earlier-line": ({"command": "false\ntrue"}, "failed", "status 1"),
    "missing-program": ({"command": "no-such-tool"}, "failed", "was not found"),
    "optional-program": ({"command": "no-such-tool", "if_installed": "no-such-tool"}, "skipped", "not installed"),
    "beside-the-file": ({"command": "./query.sh", "if_installed": "./query.sh", "expect": "here"}, "passed", "as"),
    "reads-stdin": ({"command": "cat", "expect": ""}, "passed", "as expected"),
    "hangs": ({"command": "sleep 600 & echo $! >hung; wait", "time_limit": "0.5"}, "failed", "time limit of 0.5 s"),
    "leaves-a-process": ({"command": "sleep 600 & echo $! >left"}, "passed", "status 0"),
    "floods": ({"command": "yes"}, "failed", "more than the limit of 64 MiB"),
    "needs-a-failure": ({"command": "true", "needs": "Wrong-Line"}, "skipped", "wrong-line failed"),
    "needs-that-in-turn": ({"command": "true", "needs": ["exact", "needs-a-failure"]}, "skipped", "wrong-line failed"),
    "tidies": ({"command": "touch t-$CERTIFY_ID; false", "cleanup": "rm t-$CERTIFY_ID"}, "failed", "status 1"),
    "cannot-tidy": ({"command": "true", "cleanup": "echo stuck >&2; false"}, "passed", "status 0"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    scenarios = [{"name": name, **case[0]} for name, case in CASES.items()]
    files = {"site.yaml": yaml.safe_dump({"scenarios": scenarios}), "query.sh": "#!/bin/sh\necho here\n"}
    return write(tmp_path_factory.mktemp("site"), files)


@pytest.fixture(scope="module")
def findings(folder):
    done = streamkit("certify", folder / "site.yaml", "--only", ",".join(CASES), "--json", ok=False)
    return {finding["name"]: finding for finding in json.loads(done.stdout)["scenarios"]}


def ends(pid_file):
    stat, deadline = Path("/proc", pid_file.read_text().strip(), "stat"), time.monotonic() + 30
    while time.monotonic() < deadline:
        try:
            if ") Z " in stat.read_text():
                return True
        except OSError:
            return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize("name", CASES)
def test_a_command_is_judged_by_its_status_and_output(findings, name):
    _, status, said = CASES[name]
    assert findings[name]["status"] == status
    assert said in findings[name]["detail"]
    assert bool(findings[name]["remedy"]) == (status == "failed")


def test_no_process_or_file_is_left_and_a_failed_cleanup_is_a_failure(findings, folder):
    assert ends(folder / "hung") and ends(folder / "left")
    assert not list(folder.glob("t-*"))
    assert findings["cleanup"]["status"] == "failed"
    assert findings["cleanup"]["detail"] == "the cleanup of cannot-tidy exited with status 1\n  | stuck"


def test_an_interrupted_certification_cleans_up_and_reports_what_it_had(tmp_path):
    site = """
        scenarios:
          - {name: s1, command: "true"}
          - {name: s2, command: "echo $$ >draft; mv draft pid; exec sleep 600", cleanup: touch tidied}
          - {name: s3, command: "true"}
    """
    write(tmp_path, {"site.yaml": site})
    argv = [sys.executable, "-m", "streamkit", "certify", "site.yaml", "--only", "s?", "--json"]
    with subprocess.Popen(argv, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        while not (tmp_path / "pid").exists() and process.poll() is None:
            time.sleep(0.02)
        process.terminate()
        report = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == -signal.SIGTERM
    assert [(found["name"], found["status"]) for found in report["scenarios"]][:2] == [
        ("s1", "passed"),
        ("s2", "failed"),
    ]
    assert report["status"] == "failed"
    assert ends(tmp_path / "pid") and (tmp_path / "tidied").exists()


@pytest.mark.parametrize(
    "entry, message",
    [
        ("name: a\ncommand: x\nexpects: y", 'site.yaml:4: scenarios #1 has an unknown key "expects"'),
        ("name: a", 'site.yaml:2: scenarios #1 lacks the key "command"'),
        ("name: a\ncommand: ' '", "site.yaml:3: the command is empty"),
        ("name: YARN\ncommand: x", "site.yaml:2: there is already a scenario named YARN"),
        ("name: a,b\ncommand: x", "site.yaml:2: 'a,b' cannot name a scenario"),
        ("name: a\ncommand: x\nneeds: a", "site.yaml:4: no scenario named a comes before a"),
        ("name: a\ncommand: x\ntime_limit: soon", "site.yaml:4: 'soon' is not a duration"),
        ("name: a\ncommand: x\ntime_limit: 0", "site.yaml:4: the time limit must be more than 0"),
    ],
)
def test_a_mistake_in_the_file_is_named_by_its_line(tmp_path, entry, message):
    write(tmp_path, {"site.yaml": "scenarios:\n  - " + entry.replace("\n", "\n    ")})
    with pytest.raises(StreamkitError) as caught:
        custom.load(tmp_path / "site.yaml", ["yarn"])
    assert message in str(caught.value)


def test_a_file_saved_on_windows_works(tmp_path):
    site = "\ufeffScenarios:\n- Name: Hive\n  Command: |\n    seq 2\n  Expect: |\n    1\n    2\n  Time-Limit: 1M\n"
    write(tmp_path, {"site.yaml": site.replace("\n", "\r\n").encode()})
    assert b"Certified: 1 passed" in streamkit("certify", tmp_path / "site.yaml", "--only", "hive").stdout
