"""Works out which files a job.yaml step takes along to its tasks."""

import os
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.plan.model import Shipped


class Cargo:
    """Collects files by the name that tasks see: the path from the job's folder, or the base name outside it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sources: dict[str, Path] = {}

    def shipped(self) -> tuple[Shipped, ...]:
        """List everything, leaving out what a shipped folder already holds."""
        names = self._sources
        outer = (name for name in sorted(names) if not any(str(up) in names for up in Path(name).parents))
        return tuple(Shipped(names[name], name) for name in outer)

    def add(self, path: Path, name: str = "") -> str:
        path = Path(os.path.abspath(self.folder / path))
        if not path.exists():
            raise StreamkitError(f"{path} does not exist", fix="give the path from the job file's folder")
        if self.folder.is_relative_to(path):
            raise StreamkitError(f"{path} holds the whole job", fix="name the files or subfolders that tasks need")
        name = name or (str(path.relative_to(self.folder)) if path.is_relative_to(self.folder) else path.name)
        if os.path.isabs(name) or ".." in Path(name).parts or not Path(name).parts:
            raise StreamkitError(f"the name {name!r} leads out of the task's folder")
        if self._sources.setdefault(name, path) != path:
            fix = "give one of them another name, as PATH#NAME under files:"
            raise StreamkitError(f"{path} and {self._sources[name]} would both be shipped as {name}", fix=fix)
        return name

    def add_script(self, path: Path) -> str:
        """Add a program, and with a Python one the modules and packages beside it."""
        name = self.add(path)
        if path.suffix == ".py":
            for sibling in sorted(self._sources[name].parent.iterdir()):
                module = sibling.suffix == ".py" and sibling.is_file()
                if sibling.stem.isidentifier() and (module or os.path.isfile(sibling / "__init__.py")):
                    source = Path(os.path.abspath(sibling))
                    if not self.folder.is_relative_to(source):
                        self._sources.setdefault(str(Path(name).with_name(sibling.name)), source)
        return name

    def add_named(self, word: str) -> str:
        """Ship the relative file that a word of a command names, if any, and return the word as tasks need it."""
        option, equals, path = word.rpartition("=")
        if self._is_relative_file(word):
            option, equals, path = "", "", word
        elif not self._is_relative_file(path):
            return word
        name = self.add_script(Path(path))
        return word if os.path.normpath(path) == name else f"{option}{equals}./{name}"

    def _is_relative_file(self, word: str) -> bool:
        return not os.path.isabs(word) and os.path.isfile(os.path.join(self.folder, word))

    def add_entry(self, entry: str) -> None:
        """Add an item of `files:`, which is a path, a glob or PATH#NAME."""
        text, _, alias = (entry, "", "") if (self.folder / entry).exists() else entry.partition("#")
        globbed = any(char in text for char in "*?[") and not (self.folder / text).exists()
        root = Path(Path(text).anchor or self.folder)
        for path in (globbed and sorted(root.glob(text.lstrip("/")))) or [Path(text)]:
            name = self.add(path, alias)
            # Hadoop's -files gives the base name, so code that was written for it looks there.
            if not alias and not (self.folder / path.name).exists():
                self._sources.setdefault(path.name, self._sources[name])
