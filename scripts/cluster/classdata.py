"""Builds the JVMs' class data archive, without which loading classes takes most of a tiny job's time."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from settings import set_jvm_options


@contextmanager
def recording(state: Path, home: Path, java: Path) -> Iterator[None]:
    """Archive every class that the JVMs started inside this context load."""
    lists = state / "class-lists"
    lists.mkdir()
    set_jvm_options(state, f"-XX:DumpLoadedClassList={lists}/%p")
    yield
    set_jvm_options(state, f"-XX:SharedArchiveFile={home}/classes.jsa")
    # A live daemon's last line may be unfinished. Lines with a source are for other class loaders.
    lines = (line for path in lists.iterdir() for line in path.read_text().split("\n")[:-1] if " source: " not in line)
    (lists / "all").write_text("\n".join(dict.fromkeys(line.partition(" id: ")[0] for line in lines)) + "\n")
    draft = home / f"{state.name}.jsa"
    options = [f"-XX:SharedClassListFile={lists}/all", f"-XX:SharedArchiveFile={draft}", "-XX:+UseSerialGC"]
    subprocess.run([java, "-Xshare:dump", *options, "-cp", f"{home}/lib/*"], check=True, stdout=subprocess.DEVNULL)
    draft.replace(home / "classes.jsa")
