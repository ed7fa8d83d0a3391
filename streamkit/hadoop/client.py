"""The site's own `hadoop` command: where it is, and how to run it without ever hanging."""

import glob
import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from streamkit.errors import StreamkitError
from streamkit.hadoop.options import Options
from streamkit.janitor import Janitor

# `mapred job` and `yarn logs`. By class name they are sure to share the set-up of `hadoop`, and a `yarn` on the
# PATH may be the JavaScript package manager.
JOB_CLIENT = "org.apache.hadoop.mapred.JobClient"
LOGS_CLIENT = "org.apache.hadoop.yarn.client.cli.LogsCLI"

HOME_VARIABLES = ("HADOOP_HOME", "HADOOP_PREFIX", "HADOOP_MAPRED_HOME")
USUAL_HOMES = (
    "/usr/lib/hadoop",  # EMR, Dataproc, Bigtop
    "/usr/hdp/current/hadoop-client",  # HDInsight, HDP
    "/opt/cloudera/parcels/CDH/lib/hadoop",
    "/opt/hadoop",
    "/usr/local/hadoop",
)
JARS_IN_A_HOME = (
    "share/hadoop/tools/lib/hadoop-streaming*.jar",  # Apache
    "libexec/share/hadoop/tools/lib/hadoop-streaming*.jar",  # Homebrew
    "hadoop-streaming*.jar",
    "../hadoop-mapreduce/hadoop-streaming*.jar",
    "../hadoop-mapreduce-client/hadoop-streaming*.jar",
    "lib/hadoop-mapreduce/hadoop-streaming*.jar",  # the top of a Cloudera parcel
)
REMEDIES = {
    r"GSS initiate failed|Kerberos tgt|authenticate via:\[.*KERBEROS": "get a Kerberos ticket with kinit",
    r"JAVA_HOME is not set|java: (command )?not found": "install Java, or set JAVA_HOME",
    r"datanode\(s\) running|Could not obtain block": "check that the DataNodes are up and have space",
    r"Connection refused|Retrying connect|UnknownHost": "check that Hadoop's daemons are up, and HADOOP_CONF_DIR",
    r"safe mode": "wait until the NameNode has left safe mode",
    r"unknown queue|cannot submit applications to queue": "name a queue that you may use, with --queue",
}


class TimedOut(StreamkitError):
    """A client command, or the whole run, reached its time limit."""


class CommandTimedOut(TimedOut):
    def __init__(self, command: str, limit: float, output: str) -> None:
        fix = remedy(output) or "check that the cluster is up and can be reached"
        super().__init__(f"`{command}` did not finish within {limit:.0f} s", fix=fix)
        self.command = command


class Reply(NamedTuple):
    status: int
    out: bytes
    err: str


def _homes() -> list[str]:
    return [os.environ[name] for name in HOME_VARIABLES if os.environ.get(name)]


def find_hadoop(given: str = "") -> str:
    homes = [[f"{home}/bin/hadoop" for home in group] for group in (_homes(), USUAL_HOMES)]
    for candidate in [given] if given else [*homes[0], "hadoop", *homes[1]]:
        if found := shutil.which(os.path.expanduser(candidate)):
            return os.path.abspath(found)
    raise StreamkitError(
        f"there is no program {given}" if given else "cannot find the hadoop command",
        fix="put Hadoop's client on the PATH, set HADOOP_HOME, or pass --hadoop PATH",
    )


def find_jar(hadoop: str, given: str = "") -> str:
    fix = "give its path with --streaming-jar or HADOOP_STREAMING_JAR"
    if named := os.path.expanduser(given or os.environ.get("HADOOP_STREAMING_JAR", "")):
        if not os.path.isfile(named):
            raise StreamkitError(f"the streaming jar {named} does not exist", fix=fix)
        return os.path.abspath(named)
    # The command's own home comes first, since a jar of another version may not suit it.
    homes = [str(Path(os.path.realpath(hadoop)).parent.parent), *_homes(), *USUAL_HOMES]
    for home in homes:
        for place in JARS_IN_A_HOME:
            for jar in sorted(glob.glob(os.path.normpath(os.path.join(glob.escape(home), place)))):
                if not re.search(r"-(sources|tests|javadoc)\.jar$", jar) and os.path.isfile(jar):
                    return jar
    raise StreamkitError(f"cannot find hadoop-streaming.jar under {', '.join(dict.fromkeys(homes))}", fix=fix)


def defines(settings: Mapping[str, str]) -> list[str]:
    return [word for name, value in settings.items() for word in ("-D", f"{name}={value}")]


def gist(lines: Iterable[str]) -> str:
    """Keep the last lines of a Java program's output that say something: no stack frames and no chatter."""
    noise = re.compile(r"\s+at |\s+\.\.\. \d+ more|\s*$|packageJobJar|.{0,30}\b(INFO|DEBUG)\b|.*NativeCodeLoader").match
    said = (re.sub(r"^.{0,30}\b(ERROR|WARN)\b \S+: ", "", line.rstrip())[:500] for line in lines if not noise(line))
    return "\n".join(list(dict.fromkeys(said))[-8:])


def remedy(text: str) -> str:
    return next((fix for pattern, fix in REMEDIES.items() if re.search(pattern, text)), "")


def refusal(doing: str, output: str, status: int = 1) -> StreamkitError:
    said = "".join(f"\n  | {line}" for line in gist(output.splitlines()).splitlines())
    return StreamkitError(f"cannot {doing}{said}", fix=remedy(output), status=status)


class Client:
    """Runs client commands in `folder`. A `janitor` ends them even if this process is killed."""

    def __init__(self, options: Options, folder: Path | None = None, janitor: Janitor | None = None) -> None:
        self.options, self._folder, self._janitor = options, folder, janitor
        self.hadoop = find_hadoop(options.hadoop)

    @cached_property
    def jar(self) -> str:
        return find_jar(self.hadoop, self.options.streaming_jar)

    def fs(self, *args: str) -> list[str]:
        """Return the arguments for `hadoop fs`, under the user's settings."""
        return ["fs", *defines(self.options.settings), *args]

    def job(self, *args: str) -> list[str]:
        """Return the arguments that stand for `mapred job`."""
        return [JOB_CLIENT, *defines(self.options.settings), *args]

    @contextmanager
    def started(self, args: list[str], limit: float | None, errors: int | IO[bytes]) -> Iterator["Running"]:
        """Start a command. It is killed with its children on leaving the context, or after `limit` seconds."""
        # A job's id, progress and counters are only ever logged, and a site may have turned that down.
        env = os.environ | {"HADOOP_ROOT_LOGGER": "INFO,console"}
        for name in ("HADOOP_CONF_DIR", *HOME_VARIABLES):
            if env.get(name):
                env[name] = os.path.abspath(env[name])
        running = Running([self.hadoop, *args], self._folder, env, errors)
        timer = threading.Timer(min(limit, threading.TIMEOUT_MAX) if limit is not None else 0, running.expire)
        try:
            if self._janitor:
                self._janitor.watch(running.pid, True)
            if limit is not None:
                timer.start()
            yield running
        finally:
            timer.cancel()
            running.stop()
            running.__exit__(None, None, None)
            if self._janitor:
                self._janitor.watch(running.pid, False)

    def ask(self, args: list[str], limit: float | None = None) -> Reply:
        """Run a command to its end, whatever its status. The limit is `command_limit` unless one is given."""
        limit = self.options.command_limit if limit is None else limit
        with self.started(args, limit, subprocess.PIPE) as running:
            out, err = running.communicate()
        reply = Reply(running.returncode, out, err.decode(errors="replace"))
        if running.expired:
            verb = next((word for word in args[1:] if re.fullmatch(r"-[a-z]\w+", word)), "")
            raise CommandTimedOut(f"hadoop {args[0]} {verb}".strip(), limit, reply.err)
        return reply

    def run(self, args: list[str], doing: str, limit: float | None = None) -> bytes:
        """Run a command that must succeed, and return its stdout. `doing` follows "cannot" in the error."""
        reply = self.ask(args, limit)
        if reply.status:
            raise refusal(doing, reply.err or reply.out.decode(errors="replace"))
        return reply.out


class Running(subprocess.Popen[bytes]):
    stdout: IO[bytes]
    expired = False

    def __init__(self, argv: list[str], folder: Path | None, env: Mapping[str, str], errors: int | IO[bytes]) -> None:
        super().__init__(
            argv, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, cwd=folder, env=env, process_group=0
        )

    def stop(self) -> None:
        for number in (signal.SIGTERM, signal.SIGKILL):  # given a moment, Java removes its temporary files
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(self.pid, number)
                self.wait(3)

    def expire(self) -> None:
        self.expired = True
        self.stop()
