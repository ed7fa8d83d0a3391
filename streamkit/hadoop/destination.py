"""Where a job's output goes, on this machine or on the cluster. In both places it appears whole or not at all."""

import os
import posixpath
import re
from pathlib import Path
from typing import Any, Protocol

from streamkit.errors import StreamkitError
from streamkit.hadoop.client import Client, refusal
from streamkit.hadoop.kit import Kit, check_plain
from streamkit.hadoop.session import Session
from streamkit.plan.inputs import BAD_PATH, is_remote
from streamkit.plan.output import SKIPPED, Output, is_job_output, write_skipped


class Destination(Protocol):
    target: str
    staged: str  # where the last step writes

    def commit(self, skipped: list[dict[str, Any]]) -> None: ...


class Here:
    def __init__(self, session: Session, output: Output, near: Path) -> None:
        self._session, self._output, self._near = session, output, near
        self.target, self.staged = str(output.path), session.kit.output_of(len(session.kit.plan.steps))

    def commit(self, skipped: list[dict[str, Any]]) -> None:
        (self._session.kit.folder / "near").symlink_to(self._near)  # Hadoop would read the real path as a URI
        self._session.move_data(self._session.kit.download(self.staged, "near/output"), "fetch the output")
        write_skipped(self._near / "output", skipped)
        self._output.commit(self._near / "output")


def split_uri(uri: str) -> tuple[str, str]:
    root, path = re.findall(r"(?s)^([\w+.-]+://[^/]*)?(.*)", uri)[0]
    return root, posixpath.normpath("/" + path.lstrip("/"))


def listing(client: Client, *args: str, limit: float) -> list[str]:
    """Return the paths that `hadoop fs -ls` finds, without their scheme and host. A missing one is no error."""
    reply = client.ask(client.fs("-ls", "-C", *args), limit)
    complaints = [line for line in reply.err.splitlines() if line.startswith(("ls: ", "-ls: "))]
    if reply.status and (not complaints or any("No such file or directory" not in line for line in complaints)):
        raise refusal(f"look at {args[-1]}", reply.err)
    return [split_uri(line)[1] for line in os.fsdecode(reply.out).splitlines()]


class There:
    """The last step writes in a hidden folder near the target, since a rename cannot leave an encryption zone."""

    def __init__(self, session: Session, uri: str) -> None:
        self._session, self._kit = session, session.kit
        self._root, self._path = split_uri(check_plain(uri, "the output"))
        self.target = self._root + self._path
        found = self._list("-d", *(f"{self._root}{path}" for path in Path(self._path).parents), self.target)
        if self._path in found:
            self._check_replaceable()
        # A failed run should not leave new parent folders.
        self._near = max((path for path in found if path != self._path), key=len, default="/")
        self._stage = self._root + posixpath.join(self._near, f"{self._kit.name}-output")
        self.staged = f"{self._stage}/{posixpath.basename(self._path)}"
        session.remove_later(self._stage)

    def _list(self, *args: str) -> list[str]:
        return listing(self._session.client, *args, limit=self._session.brief())

    def _check_replaceable(self) -> None:
        if not self._session.options.overwrite:
            raise self._refusal("already exists", "remove it, choose another, or pass --overwrite")
        patterns = list(filter(is_remote, self._kit.plan.inputs))
        for path in map(Path, self._list("-d", *patterns) if patterns else ()):
            if path.is_relative_to(self._path) or path == Path(self._path).parent:
                raise self._refusal("holds one of the job's inputs", "choose another output")
        entries = self._list(self.target)
        if self._path in entries or self._path == "/" or not is_job_output(map(posixpath.basename, entries)):
            raise self._refusal("is not just a job's output, so it is not replaced", "choose another, or remove it")

    def _refusal(self, cause: str, fix: str) -> StreamkitError:
        return StreamkitError(f"the output {self.target} {cause}", fix=fix, status=BAD_PATH)

    def commit(self, skipped: list[dict[str, Any]]) -> None:
        session, (parent, name) = self._session, posixpath.split(self._path)
        if skipped:
            write_skipped(self._kit.folder, skipped)
            session.move_data(["-put", SKIPPED, self.staged], "store the skipped records")
        if parent != self._near:
            session.fs(["-mkdir", "-p", self._root + parent], f"make {self._root}{parent}")
        if not (session.options.overwrite and self._list("-d", self.target)):
            return self._install(self.staged)
        self._check_replaceable()  # again, since the folder may have changed meanwhile
        # The old output waits outside the staging folder, which a crash between the two renames would remove.
        aside = self._root + posixpath.join(parent, self._kit.name.replace("_streamkit", "_replaced"))
        session.fs(["-mkdir", aside], f"replace {self.target}")
        session.sweeper.plan(f"remove {aside}", session.client.fs("-rmdir", aside))
        restore = f"move {aside}/{name} back"
        session.sweeper.plan(restore, session.client.fs("-mv", f"{aside}/{name}", self._root + parent))
        session.fs(["-mv", self.target, aside], f"replace {self.target}")
        self._install(self.staged)
        session.sweeper.plan(restore, None)
        session.remove_later(aside)

    def _install(self, folder: str) -> None:
        # Given the target itself, -mv would move the folder into one that another run has just made.
        client = self._session.client
        reply = client.ask(client.fs("-mv", folder, self._root + posixpath.dirname(self._path)), self._session.brief())
        if reply.status and "File exists" in reply.err:
            raise self._refusal("was written by another run meanwhile", "choose another output")
        if reply.status:
            raise refusal(f"move the output to {self.target}", reply.err)


def local_output(kit: Kit, overwrite: bool) -> Output:
    shipped = [item.source for step in kit.plan.steps for item in (*step.files, *step.archives)]
    return Output(kit.plan.output, overwrite, keep=[*kit.files, *shipped])
