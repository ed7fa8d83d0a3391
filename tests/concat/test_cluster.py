"""`--runner hadoop`, and HDFS as only a real one behaves."""

import json
import os
import socket
import sys
import zipfile
from importlib.metadata import distribution

import pytest
from lakes import AWKWARD, Stepped, at, concat, docs, killed_at, records
from places import on_hdfs
from support import HADOOP, STREAMING_JAR, python, streamkit, write

from streamkit.concat import cluster, lock
from streamkit.concat.model import Folder, Options, Outcome

FILES = {f"{kind}/2024/01/05/{name}": data for kind in ("adt", "orm", "oru") for name, data in AWKWARD.items()}

# The first attempt at each task dies by SIGKILL with half of a folder's sources retired.
DYING = f"""
    #!/bin/sh
    case $mapreduce_task_attempt_id in *_0) export PYTHONPATH=$(dirname "$0");; esac
    exec {sys._base_executable} "$@"
"""
TRAP = """
    import os, sys

    def audit(event, arguments):
        if event == "http.client.send" and b"/b.json?" in bytes(arguments[1]) and b"op=RENAME" in arguments[1]:
            open(os.path.join(os.path.dirname(__file__), "died"), "w").close()
            os.kill(os.getpid(), 9)

    sys.addaudithook(audit)
"""


def on_hadoop(root, *arguments, **options):
    words = ("--all", "--id-field=uuid", "--min-age=0", "--runner=hadoop", "--json")
    return json.loads(streamkit("concat", root, *words, *arguments, timeout=600, **options).stdout)


@pytest.fixture
def offline_pip(tmp_path):
    """The test cluster has no network, so pip is given the installed packages as wheels."""
    (folder := tmp_path / "wheels").mkdir()
    for name in ("requests", "six", "urllib3", "idna", "certifi", "charset_normalizer"):
        found = distribution(name)
        with zipfile.ZipFile(folder / f"{name}-{found.version}-py3-none-any.whl", "w") as wheel:
            for file in found.files:
                if file.name == "WHEEL":
                    wheel.writestr(str(file), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
                elif file.suffix in (".py", ".pem") or file.name in ("METADATA", "RECORD"):
                    wheel.write(file.locate(), file)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}


@pytest.mark.hadoop
def test_tasks_need_only_a_bare_python_3_9(disk):
    disk.put(FILES | {"orm/2024/01/05/x.parquet": b""})
    site = (f"--hadoop={HADOOP}", f"--streaming-jar={STREAMING_JAR}", f"--python={python('3.9')}")
    report = on_hadoop(disk.root, "--tasks=2", *site, ok=False)
    assert [row["status"] for row in report["folders"]] == ["merged", "failed", "merged"]
    assert (report["total"]["merged_records"], report["folders"][0]["examples"]) == (10, {"duplicates": ["1"]})
    assert (len(disk.files()), records(disk.files())) == (7, records(FILES))


@pytest.mark.cluster
@pytest.mark.parametrize("dying", [False, pytest.param(True, marks=pytest.mark.long)], ids=["calm", "attempts-die"])
def test_a_backlog_is_merged_on_yarn(tmp_path, offline_pip, dying):
    write(tmp_path, {"python": DYING, "sitecustomize.py": TRAP})
    node = f"--python={tmp_path / 'python' if dying else sys._base_executable}"
    wheels = f"--wheels-for=3.{sys.version_info.minor}-{os.uname().machine}"
    with on_hdfs() as place:
        place.put(FILES)
        address = f"--webhdfs={os.environ['STREAMKIT_TEST_WEBHDFS']}"
        total = on_hadoop(f"hdfs://{place.root}", address, f"--tasks={1 + dying}", node, wheels, env=offline_pip)[
            "total"
        ]
        assert (total["files_before"], total["files_after"], total["merged_records"]) == (12, 3, 15)
        assert (len(place.files()), records(place.files())) == (3, records(FILES))
        assert not [name for name in place.files(hidden=True) if "lock-" in name or ".work-" in name]
    assert (tmp_path / "died").exists() == dying


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.usefixtures("no_fsync")
def test_a_retried_attempt_reports_what_the_first_had_done(tmp_path, disk):
    for step in range(1, 80, 3):
        here, options = disk._replace(root=f"{disk.root}/{step}"), {"run": lock.new_run(), "target_size": 100}
        here.put(AWKWARD)
        killed_at(step, here, **options)  # its lock names this process, as a task's names the command's
        outcome = concat(here, attempt=1, **options)
        assert (outcome.status, outcome.files_before, outcome.proof.merged_records) == ("merged", 4, 5)
        assert (outcome.files_after, records(here.files())) == (2, records(AWKWARD))


def test_a_speculative_attempt_takes_over_and_the_first_gives_way(disk):
    disk.put(AWKWARD)
    run, second = lock.new_run(), []
    first = concat(
        disk, Stepped(disk.storage, at(30, lambda: second.append(concat(disk, run=run, attempt=1)))), run=run
    )
    assert (first.status, second[0].status) == ("busy", "merged")
    assert (len(disk.files()), records(disk.files())) == (1, records(AWKWARD))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_command_recovers_from_a_last_attempt_that_was_killed(disk):
    disk.put(AWKWARD)
    run = lock.new_run()
    killed_at(30, disk, run=run)
    assert disk.files() != AWKWARD
    cluster._tidy(disk.storage, Outcome(Folder(disk.root, "")), Options(run))
    assert disk.files(hidden=True) == AWKWARD


@pytest.mark.cluster
def test_a_file_that_is_open_on_hdfs_is_merged_whole_in_the_end():
    with on_hdfs() as place:
        place.put({"a": docs(1)})

        def slowly():
            yield docs(2) * 5000
            while not place.storage.stat(f"{place.root}/open"):
                pass
            assert concat(place).ok
            yield docs(3)

        place.storage.create(f"{place.root}/open", slowly())
        assert concat(place).ok
        assert records(place.files()) == records({"": docs(1, 3) + docs(2) * 5000})


@pytest.mark.cluster
def test_namenodes_are_named_by_urls_or_an_alias(tmp_path):
    url = os.environ["STREAMKIT_TEST_WEBHDFS"]
    write(tmp_path, {"hdfscli.cfg": f"[site.alias]\nurl = {url}\n"})
    with on_hdfs() as place, socket.socket() as deaf:
        place.put(AWKWARD)
        deaf.bind(("127.0.0.1", 0))
        down = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        for address, message in ((f"{down};{url}", ""), ("site", ""), (down, "refused")):
            argv = ("concat", f"hdfs://{place.root}", "--all", "--dry-run", "--webhdfs", address)
            done = streamkit(*argv, env={"HDFSCLI_CONFIG": str(tmp_path / "hdfscli.cfg")}, ok=not message)
            assert message in done.stderr
