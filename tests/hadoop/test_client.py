"""Finding the site's client, and what happens when it misbehaves."""

import pytest
from support import JOBS, streamkit, write

from streamkit.errors import StreamkitError
from streamkit.hadoop import client
from streamkit.hadoop.options import Options

PROGRAM = "#!/bin/sh\n"


@pytest.fixture(autouse=True)
def no_site(monkeypatch):
    monkeypatch.setattr(client, "USUAL_HOMES", ())
    for name in (*client.HOME_VARIABLES, "HADOOP_STREAMING_JAR"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    "home, jar",
    [
        pytest.param("h [3]", "h [3]/share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar", id="apache"),
        pytest.param("h", "h/libexec/share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar", id="homebrew"),
        pytest.param("lib/hadoop", "lib/hadoop-mapreduce/hadoop-streaming.jar", id="emr"),
        pytest.param("lib/hadoop", "lib/hadoop/hadoop-streaming.jar", id="dataproc"),
        pytest.param("current/hadoop-client", "current/hadoop-mapreduce-client/hadoop-streaming.jar", id="hdinsight"),
        pytest.param("CDH", "CDH/lib/hadoop-mapreduce/hadoop-streaming.jar", id="cloudera"),
    ],
)
def test_the_jar_is_found_from_a_link_to_the_command(tmp_path, monkeypatch, home, jar):
    write(tmp_path, {f"{home}/bin/hadoop": PROGRAM, jar: "", jar.replace(".jar", "-sources.jar"): ""})
    (tmp_path / "hadoop").symlink_to(tmp_path / home / "bin/hadoop")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert client.Client(Options()).jar == str(tmp_path / jar)


def test_an_option_wins_over_a_variable_which_wins_over_the_path(tmp_path, monkeypatch):
    write(tmp_path, {f"{home}/{name}": PROGRAM for home in "abc" for name in ("bin/hadoop", "s.jar")})
    monkeypatch.chdir(tmp_path)
    for name, value in {"PATH": "a/bin", "HADOOP_HOME": "b", "HADOOP_STREAMING_JAR": "b/s.jar"}.items():
        monkeypatch.setenv(name, value)
    for options, home in ((Options(), "b"), (Options("c/bin/hadoop", "c/s.jar"), "c")):
        found = client.Client(options)
        assert (found.hadoop, found.jar) == (f"{tmp_path}/{home}/bin/hadoop", f"{tmp_path}/{home}/s.jar")


@pytest.mark.parametrize(
    "options, said",
    [
        (Options(), "cannot find the hadoop command"),
        (Options("nothing"), "there is no program nothing"),
        (Options("h/bin/hadoop"), "cannot find hadoop-streaming.jar under"),
        (Options("h/bin/hadoop", "none.jar"), "none.jar does not exist"),
    ],
)
def test_what_is_missing_is_named(tmp_path, monkeypatch, options, said):
    monkeypatch.chdir(write(tmp_path, {"h/bin/hadoop": PROGRAM}))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(StreamkitError, match=said):
        assert client.Client(options).jar


def test_a_command_that_hangs_is_killed_with_the_child_that_holds_its_pipe(tmp_path):
    write(tmp_path, {"hadoop": PROGRAM + "sleep 600 & wait"})
    with pytest.raises(client.TimedOut, match="`hadoop fs -ls` did not finish"):
        client.Client(Options(str(tmp_path / "hadoop"), command_limit=0.2)).ask(["fs", "-D", "a=b", "-ls"])


@pytest.mark.parametrize(
    "output, options, said",
    [
        ("taken", [], "already exists"),
        ("taken", ["--overwrite"], "is not just a job's output"),
        ("out", ["--input", "none"], "does not exist"),
        ("hdfs:///out*", [], "which Hadoop's commands take for a pattern"),
        ("-", ["--dry-run"], "a dry run cannot use stdin, stdout"),
    ],
)
def test_a_wrong_path_is_refused_before_hadoop_is_called(tmp_path, output, options, said):
    write(tmp_path, {"bin/hadoop": PROGRAM + f"touch {tmp_path}/called", "hadoop-streaming.jar": "", "taken/mine": ""})
    argv = ["run-hadoop", JOBS / "wordcount", "--hadoop", "bin/hadoop", "--output", output, *options]
    assert said in streamkit(*argv, cwd=tmp_path, ok=False).stderr
    assert not (tmp_path / "called").exists()


def test_a_folder_that_stays_on_the_cluster_is_named_even_in_a_quiet_run(tmp_path):
    write(tmp_path, {"bin/hadoop": PROGRAM + "exit 1", "hadoop-streaming.jar": ""})
    argv = ["run-hadoop", JOBS / "wordcount", "--hadoop", "bin/hadoop", "--output", "out", "--quiet"]
    assert "warning: could not remove _streamkit-" in streamkit(*argv, cwd=tmp_path, ok=False).stderr


def test_a_missing_kerberos_ticket_is_put_in_words(tmp_path):
    complaint = "put: Client cannot authenticate via:[TOKEN, KERBEROS]\\n\\tat org.apache.Frame"
    write(tmp_path, {"bin/hadoop": PROGRAM + f"printf '{complaint}' >&2; exit 1", "hadoop-streaming.jar": ""})
    argv = ["run-hadoop", JOBS / "wordcount", "--hadoop", "bin/hadoop", "--output", "out"]
    said = streamkit(*argv, cwd=tmp_path, ok=False).stderr
    assert "cannot authenticate" in said and "fix: get a Kerberos ticket" in said and "Frame" not in said
