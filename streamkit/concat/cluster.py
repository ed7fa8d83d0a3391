"""Spreads the folders over a map-only streaming job, whose tasks run the same `visit`."""

import json
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from streamkit.concat import lock, node, upkeep
from streamkit.concat.batch import Workspace
from streamkit.concat.model import Folder, Options, Outcome, Proof
from streamkit.errors import StreamkitError
from streamkit.hadoop import runner
from streamkit.hadoop.options import Options as Site
from streamkit.janitor import Janitor
from streamkit.plan import inputs, settings, wiring
from streamkit.plan.model import RUNTIME, Command, Plan, Shipped, Step
from streamkit.plan.output import part_files
from streamkit.plan.result import Observer
from streamkit.storage import Local, Storage, default_user
from streamkit.task.context import PARAM_PREFIX

_PACKAGE = Path(__file__).parents[1]
_LIBRARY = ("concat", "storage", "plan/codecs.py", "plan/settings.py")
_SETTINGS = {
    settings.REDUCES: "0",
    settings.MAPS: "1",  # no more splits than files
    settings.COMPRESS: "false",
    settings.TIMEOUT: "0",  # one folder can take hours, and each request to the storage has its own limit
    "mapreduce.map.speculative": "false",  # a second attempt would be harmless, but would undo the first one's work
}


def _plan(storage: Storage, root: str, webhdfs: str, options: Options, scratch: Path) -> Plan:
    files = [Shipped(Path(node.__file__), "node.py")]
    files += [Shipped(_PACKAGE / name, f"{node.LIBRARY}/{name}") for name in _LIBRARY]
    requirements: tuple[str, ...] = ()
    if not isinstance(storage, Local) and (client := find_spec("hdfs")):
        if root.lower().startswith("hdfs:") and "://" not in webhdfs:
            raise StreamkitError("tasks cannot use an HdfsCLI alias", fix="give --webhdfs a URL, or use --runner local")
        files.append(Shipped(Path(str(client.origin)).parent, "hdfs"))  # it is pure Python, but has no wheel
        requirements = ("requests", "six")
    job = {"location": [root, webhdfs, default_user()], "options": options._asdict()}
    step = Step(
        "concat",
        Command((RUNTIME, "node.py"), runtime=True),
        settings=settings.Settings(_SETTINGS),
        env={PARAM_PREFIX + "concat": json.dumps(job)},
        files=tuple(files),
    )
    steps = tuple(wiring.wired([(step, None)]))
    return Plan("concat", (inputs.escape(scratch / "folders"),), str(scratch / "out"), steps, 0, requirements)


def _outcome(line: bytes) -> Outcome:
    found = json.loads(line.partition(b"\t")[2])
    return Outcome(**found | {"folder": Folder(*found["folder"]), "proof": Proof(**found["proof"])})


def _tidy(storage: Storage, outcome: Outcome, options: Options) -> None:
    """Recover from an attempt that Hadoop killed and did not try again."""
    space = Workspace(storage, outcome.folder.path)
    try:
        if lock.taken_by(space, options.run) or space.batches("work"):
            with lock.held(space, options.run, sys.maxsize):
                upkeep.recover(space, outcome)
    except lock.Busy:  # that run does it
        pass
    except (OSError, StreamkitError) as error:
        outcome.status, outcome.error = "failed", outcome.error or str(error)


def run(
    storage: Storage,
    root: str,
    webhdfs: str,
    folders: list[Folder],
    options: Options,
    tasks: int,
    site: Site,
    observer: Observer,
) -> list[Outcome]:
    """`root` and `webhdfs` are what `locate` found the storage by."""
    for folder in folders if options.action == "merge" else ():
        with suppress(OSError):  # the task reports it
            lock.clear(Workspace(storage, folder.path), everything=False)  # only this machine knows its dead
    outcomes = {folder: Outcome(folder, "failed", error="no task reported on this folder") for folder in folders}
    with Janitor(None) as janitor:
        scratch = janitor.folders[0]
        (scratch / "folders").mkdir()
        for number in range(min(tasks, len(folders))):
            share = "".join(json.dumps(folder) + "\n" for folder in folders[number::tasks])
            (scratch / f"folders/{number}").write_text(share)
        try:
            runner.run(_plan(storage, root, webhdfs, options, scratch), site, observer)
            for path in part_files(scratch / "out"):
                outcomes |= {found.folder: found for found in map(_outcome, path.read_bytes().splitlines())}
        finally:
            for outcome in outcomes.values() if options.action == "merge" else ():
                _tidy(storage, outcome, options)
    return list(outcomes.values())
