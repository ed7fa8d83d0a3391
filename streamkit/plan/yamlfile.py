"""Reads a YAML file into a msgspec type, and knows the line of everything in it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from streamkit.errors import StreamkitError

MAX_BYTES = 1 << 20
MAX_DEPTH = 20
MAX_ITEMS = 100_000  # with aliases expanded

T = TypeVar("T")
Place = tuple[str | int, ...]
_SYNTAX_FIXES = {
    b"\t": "indent with spaces, not tabs",
    "\N{NO-BREAK SPACE}".encode(): "retype the no-break space here, which came with pasted text, as a plain one",
    b"```": "remove the ``` lines, which are Markdown",
    b"": "check the indent, and quote values that hold : # * or @",
}
_PLAIN_WORDS = {"object": "a mapping", "array": "a list", "str": "text", "int": "a whole number"}
_PLAIN_WORDS |= {"float": "a number", "bool": "true or false"}


class YamlFile:
    """Every scalar is read as the text that was typed, so `010`, `1.10` and `no` reach a task unchanged.

    Keys are matched in any case, except in the mappings under `free` keys, whose keys are the user's own.
    """

    def __init__(self, path: Path, free: frozenset[str] = frozenset(), data: Any = None) -> None:
        """With `data`, the file is not read, and only named in errors."""
        self.path, self._free = path, free
        self._lines: dict[Place, int] = {}
        self._items = 0
        self.data = self._load(path) if data is None else data

    def _load(self, path: Path) -> Any:
        try:
            with path.open("rb") as stream:
                text = stream.read(MAX_BYTES + 1)
        except OSError as error:
            raise StreamkitError(error.strerror or "unreadable", where=str(path)) from None
        if len(text) > MAX_BYTES:
            raise StreamkitError(f"the file is larger than the limit of {MAX_BYTES >> 20} MiB", where=str(path))
        try:
            self._check_depth(yaml.parse(text, yaml.CBaseLoader))
            root = yaml.compose(text, yaml.CBaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line if error.problem_mark else 0
            near = b"".join(text.splitlines()[max(0, line - 1) : line + 1])
            fix = next(fix for mark, fix in _SYNTAX_FIXES.items() if mark in near)
            raise StreamkitError(f"not valid YAML: {error.problem}", where=f"{path}:{line + 1}", fix=fix) from None
        except yaml.reader.ReaderError as error:
            line = text.count(b"\n", 0, error.position) + 1
            raise StreamkitError(error.reason, where=f"{path}:{line}", fix="save the file as UTF-8") from None
        return self._build(root, (), False) if root else {}

    def _check_depth(self, events: Iterator[yaml.Event]) -> None:
        depth = 0
        for event in events:
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                where = f"{self.path}:{event.start_mark.line + 1 if event.start_mark else 1}"
                raise StreamkitError(f"nested deeper than the limit of {MAX_DEPTH} levels", where=where)

    def _build(self, node: yaml.Node, place: Place, free: bool) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        self._items += 1
        if self._items > MAX_ITEMS or len(place) > MAX_DEPTH:
            raise self.error(place, f"aliases expand past the limit of {MAX_ITEMS} items or {MAX_DEPTH} levels")
        if isinstance(node, yaml.ScalarNode):
            if "\0" in node.value:
                raise self.error(place, "a value cannot hold a NUL character")
            return node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, (*place, index), free) for index, item in enumerate(node.value)]
        inherited, table = {}, {}
        for key_node, value in node.value:
            where = f"{self.path}:{key_node.start_mark.line + 1}"
            if not isinstance(key_node, yaml.ScalarNode):
                raise StreamkitError("a key must be plain text", where=where, fix="quote values that start with {")
            key = key_node.value if free else key_node.value.lower().replace("-", "_")
            if key in table:
                raise StreamkitError(f'"{key}" is given twice', where=where, fix="remove one of them")
            self._lines[*place, key] = key_node.start_mark.line + 1
            if key == "<<" and isinstance(value, yaml.MappingNode):
                inherited = self._build(value, (*place, key), free)
            elif free or value.value not in ("", "~", "null") or value.style:  # an empty entry is no entry
                table[key] = self._build(value, (*place, key), free or key in self._free)
        return inherited | table

    def error(self, place: Place, cause: str, fix: str = "") -> StreamkitError:
        while place and place not in self._lines:
            place = place[:-1]
        line = f":{self._lines[place]}" if place in self._lines else ""
        return StreamkitError(cause, where=f"{self.path}{line}", fix=fix)

    def read(self, shape: type[T]) -> T:
        try:
            return msgspec.convert(self.data, shape, strict=False)
        except msgspec.ValidationError as invalid:
            problem, _, path = str(invalid).partition(" - at ")
        place = tuple(int(index) if index else name for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", path))
        owner = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in place) or "the file"
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.S):
            fix = _suggest(unknown[1], shape, place)
            raise self.error((*place, unknown[1]), f'{owner} has an unknown key "{unknown[1]}"', fix)
        if missing := re.fullmatch(r"Object missing required field `(.*)`", problem):
            raise self.error(place, f'{owner} lacks the key "{missing[1]}"', "add it")
        problem = re.sub(r"`([\w |]+)`", _in_plain_words, problem)
        raise self.error(place, f"{owner}: {problem[0].lower()}{problem[1:]}")


def _in_plain_words(types: re.Match[str]) -> str:
    return " or ".join(_PLAIN_WORDS.get(name, name) for name in types[1].split(" | ") if name != "null")


def _suggest(key: str, shape: type, place: Place) -> str:
    from difflib import get_close_matches

    from msgspec import inspect

    def structs(kind: inspect.Type) -> list[inspect.StructType]:
        if isinstance(kind, inspect.UnionType):
            return [found for member in kind.types for found in structs(member)]
        if isinstance(kind, inspect.CollectionType):
            return structs(kind.item_type)
        return [kind] if isinstance(kind, inspect.StructType) else []

    found = structs(inspect.type_info(shape))
    for name in place:
        if isinstance(name, str):
            found = [s for owner in found for f in owner.fields if f.encode_name == name for s in structs(f.type)]
    valid = [field.encode_name for owner in found for field in owner.fields]
    nearest = get_close_matches(key, valid, 1)
    return f'rename it to "{nearest[0]}"' if nearest else f"use one of: {', '.join(valid)}"
