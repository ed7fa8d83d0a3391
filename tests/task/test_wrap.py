"""`streamkit wrap`, on real pipes and processes."""

import os
import re
import signal
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, python, run, shell, streamkit, write

from streamkit.task import wrap

WRAP = (sys.executable, "-m", "streamkit.task.wrap")
MODES = [pytest.param("--prefix=@@", "echo @@{}", id="prefix"), pytest.param("--descriptor", "echo {} >&3", id="fd")]
both_modes = pytest.mark.parametrize("mode, emit", MODES)


def sifted(chunks, prefix=b"@@"):
    return tuple(map(b"".join, zip(*wrap.sift(chunks, prefix))))


def dropped(stderr):
    return sum(map(int, re.findall(r"^reporter:counter:streamkit,Stray lines dropped,(\d+)$", stderr, re.M)))


@pytest.mark.parametrize(
    "output, records, noise",
    [
        pytest.param(b"@@a\t1\nhello\n@@b\t1\n", b"a\t1\nb\t1\n", b"hello\n", id="whole-lines"),
        pytest.param(b"loading...@@a\t1\n", b"a\t1\n", b"loading...\n", id="noise-with-no-newline"),
        pytest.param(b"10%\r20%\r@@a\n", b"a\n", b"10%\n20%\n", id="progress-bar"),
        pytest.param(b"@@a\r\n@@b\r\n", b"a\nb\n", b"", id="crlf"),
        pytest.param(b"\xef\xbb\xbf@@a\n", b"a\n", b"\xef\xbb\xbf\n", id="bom"),
        pytest.param(b"@@a@@b\n@@@@\n", b"a@@b\n@@\n", b"", id="prefix-in-a-record"),
        pytest.param(b"@@\n\n@@\n", b"\n\n", b"", id="empty-records-and-a-blank-line"),
        pytest.param(b"@@\xff\0", b"\xff\0\n", b"", id="binary-and-unterminated"),
        pytest.param(b"@@a\nbye@", b"a\n", b"bye@\n", id="half-a-prefix-at-the-end"),
        pytest.param(b"", b"", b"", id="nothing"),
    ],
)
def test_a_record_runs_from_the_first_prefix_to_the_end_of_its_line(output, records, noise):
    assert sifted([output]) == sifted(bytes([byte]) for byte in output) == (records, noise)


@given(st.lists(st.text("@#a\n\r", max_size=12).map(str.encode)), st.sampled_from([b"@", b"@@", b"@#@"]))
def test_the_result_does_not_depend_on_where_reads_or_blocks_end(chunks, prefix):
    cut = [line.partition(prefix) for line in b"".join(chunks).splitlines()]
    records = b"".join(record + b"\n" for _, found, record in cut if found)
    noise = b"".join(before for before, _, _ in cut)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wrap, "BLOCK", 3)
        found = sifted(chunks, prefix)
    assert (found[0], found[1].replace(b"\n", b"")) == (records, noise)


@both_modes
def test_noise_is_logged_and_counted_and_the_programs_counters_stay_whole(mode, emit):
    script = f"printf loading...; echo reporter:counter:g,c,1 >&2; {emit.format('$(cat)')}; echo done"
    done = streamkit("wrap", mode, "--", "sh", "-c", script, input=b"a")
    assert done.stdout == b"a\n"
    assert {"reporter:counter:g,c,1", "done" if "@@" in mode else "loading...done"} <= set(done.stderr.splitlines())
    assert dropped(done.stderr) == (2 if "@@" in mode else 1)


def test_a_prefix_cannot_repair_noise_inside_a_record_but_the_descriptor_is_immune():
    assert run(*WRAP, "--prefix", "@@", "--", "sh", "-c", "printf @@a; printf noise; echo b").stdout == b"anoiseb\n"
    script = "printf a >&$STREAMKIT_RECORDS_FD; printf noise; echo b >$STREAMKIT_RECORDS"
    assert run(*WRAP, "--descriptor", "--", "sh", "-c", script).stdout == b"ab\n"


def test_opening_the_records_path_does_not_truncate_a_file_that_is_appended_to(tmp_path):
    shell("echo a >f; streamkit wrap --descriptor -- sh -c 'echo b >$STREAMKIT_RECORDS' >>f", cwd=tmp_path)
    assert (tmp_path / "f").read_text() == "a\nb\n"


def test_a_prefix_that_never_matches_is_named():
    assert "has the prefix '##'" in run(*WRAP, "--prefix=##", "--", "echo", "@@a").stderr


@both_modes
@pytest.mark.parametrize("ending, status", [("exit 3", 3), ("kill -KILL $$", -9), ("kill -SEGV $$", -11)])
def test_it_ends_as_the_program_does(mode, emit, ending, status, tmp_path):
    done = run(*WRAP, mode, "--", "sh", "-c", f"{emit.format('a')}; {ending}", cwd=tmp_path, ok=False)
    assert (done.returncode, done.stdout) == (status, b"a\n")


@both_modes
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1])
def test_signals_reach_the_program_which_can_still_write(mode, emit, number):
    script = f"trap '{emit.format('bye')}; exit 7' {int(number)}; {emit.format('ready')}; while :; do sleep 0.05; done"
    argv = [sys.executable, "-m", "streamkit", "wrap", mode, "--", "sh", "-c", script]
    with subprocess.Popen(
        argv, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as child:
        assert child.stdout.readline() == b"ready\n"
        child.send_signal(number)
        assert (child.stdout.read(), child.wait()) == (b"bye\n", 7)


def test_a_reader_that_leaves_ends_the_program():
    done = shell("streamkit wrap --prefix @@ -- yes @@y | head -1", ok=False)
    assert (done.returncode, done.stdout, done.stderr) == (141, b"y\n", "")


def test_a_failed_program_is_not_waited_for_though_its_child_holds_the_pipe():
    done = run(*WRAP, "--prefix=@@", "--", "sh", "-c", "sleep 60 2>&- & echo @@$!; exit 3", ok=False, timeout=30)
    os.kill(int(done.stdout), signal.SIGKILL)
    assert done.returncode == 3


def test_a_child_that_outlives_a_successful_program_is_heard_out_or_named():
    assert run(*WRAP, "--prefix=@@", "--", "sh", "-c", "(sleep 0.3; echo @@late) &").stdout == b"late\n"
    hasty = "import sys; from streamkit.task import wrap; wrap.GRACE = 0.2; wrap.main(sys.argv[1:])"
    done = run(sys.executable, "-c", hasty, "--prefix=@@", "--", "sh", "-c", "sleep 60 2>&- & echo @@$!", ok=False)
    os.kill(int(done.stdout), signal.SIGKILL)
    assert "left a child process that holds its output open" in done.stderr


def test_huge_lines_on_every_stream_pass_in_little_memory():
    huge = "head -c 80000000 /dev/zero"
    line = f"{huge} | (ulimit -d 40000; {' '.join(WRAP)} --prefix=@@ -- sh -c '{huge}; printf @@; cat') 2>/dev/null"
    assert int(shell(f"{line} | wc -c").stdout) == 80_000_001


@pytest.mark.parametrize(
    "content, status, said",
    [
        pytest.param(None, 127, "no such program", id="missing"),
        pytest.param(b"#!/no/such/perl\n", 127, "interpreter that is not installed", id="interpreter"),
        pytest.param(b"#!/bin/sh\r\n", 127, "CRLF", id="crlf"),
        pytest.param(b"echo a\n", 126, "Permission denied", id="not-executable"),
    ],
)
def test_a_program_that_cannot_start_is_explained(content, status, said, tmp_path):
    write(tmp_path, {"p": content} if content else {})
    done = streamkit("wrap", "--prefix", "@@", "--", "./p", cwd=tmp_path, ok=False)
    assert done.returncode == status and said in done.stderr


@pytest.mark.parametrize("options", [[], ["--prefix="], ["--prefix=a\nb"], ["--prefix=a", "--descriptor"]])
def test_it_needs_exactly_one_usable_way_to_tell_records(options):
    assert "prefix" in streamkit("wrap", *options, "--", "true", ok=False).stderr


def test_the_program_keeps_the_locale_that_it_would_have_had():
    done = run("env", "-i", f"PATH={os.defpath}", *WRAP, "--descriptor", "--", "sh", "-c", "locale charmap >&3")
    assert done.stdout == run("env", "-i", f"PATH={os.defpath}", "locale", "charmap").stdout


@both_modes
def test_a_node_needs_only_python_3_9_and_the_runtime(mode, emit):
    done = run(python("3.9"), "-S", "-m", "streamkit.task.wrap", mode, "--", "sh", "-c", emit.format("a"), cwd=ROOT)
    assert done.stdout == b"a\n"
