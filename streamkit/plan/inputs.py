"""Input paths: Hadoop's glob syntax, and its rules for which local files a job reads."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.plan.settings import HIDDEN, RECURSIVE, Settings

BAD_PATH = 5  # Hadoop's exit status for missing input and existing output
STANDARD_STREAM = "-"  # the command line puts a file in its place
MAX_ALTERNATIVES = 100_000
IGNORE_SUBFOLDERS = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"


def is_remote(path: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+.-]*://", path)) and not path.startswith("file:")


def escape(path: str | Path) -> str:
    """Return the pattern that matches just this path."""
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", str(path))


def _local(text: str) -> str:
    return os.path.expanduser(re.sub(r"^file:(//(localhost)?(?=/))?(?=/)", "", text))


def location(text: str, base: Path) -> str:
    """Make a path absolute, and leave anything else as it is."""
    return text if text in ("", STANDARD_STREAM) or is_remote(text) else os.path.abspath(base / _local(text))


def pattern(text: str, base: Path) -> str:
    """Return a plan's form of an input. A path that exists is taken as it stands, and any other as a glob."""
    if text == STANDARD_STREAM or is_remote(text):
        return text
    if os.path.exists(base / _local(text)):
        return escape(location(text, base))
    return glob_pattern(text, base)


def glob_pattern(text: str, base: Path) -> str:
    return text if is_remote(text) else os.path.normpath(os.path.join(escape(base), _local(text)))


def split_commas(text: str) -> list[str]:
    """Cut at the commas outside braces."""
    items, depth = [""], 0
    for token in re.findall(r"\\.|.", text, re.S):
        depth += (token == "{") - (token == "}" and depth > 0)
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    return items


def _first_group(text: str, holding: str) -> tuple[int, int] | None:
    depth = start = 0
    for token in re.finditer(r"\\.|\[[^\]]*\]|[{}]", text):
        if token[0] == "{":
            start, depth = start if depth else token.start(), depth + 1
        elif token[0] == "}" and depth and not (depth := depth - 1) and holding in text[start : token.start()]:
            return start, token.start()
    return None


def _alternatives(text: str, holding: str = "") -> list[str]:
    """Expand the braces, or only those that hold some text."""
    done, pending = [], [text]
    while pending:
        text = pending.pop()
        if group := _first_group(text, holding):
            start, end = group
            pending += [text[:start] + item + text[end + 1 :] for item in reversed(split_commas(text[start + 1 : end]))]
        else:
            done.append(text)
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise StreamkitError(f"the braces in an input give more than the limit of {MAX_ALTERNATIVES} paths")
    return done


def _glob(text: str) -> list[str]:
    paths = ["/"]
    for part in filter(None, text.split("/")):
        tokens = re.findall(r"\\.|\[[!^]?[^\]]+\]|.", part, re.S)
        if not any(token in "*?" or (token[0] == "[" and len(token) > 1) for token in tokens):
            paths = [os.path.join(path, "".join(token[-1] for token in tokens)) for path in paths]
            continue
        try:
            matches = re.compile("".join(map(_regex, tokens)), re.S).fullmatch
        except re.error as error:
            raise StreamkitError(f"the input pattern {part!r} is not valid: {error.msg}", status=BAD_PATH) from None
        paths = [os.path.join(p, name) for p in paths if os.path.isdir(p) for name in os.listdir(p) if matches(name)]
    return [path for path in paths if os.path.exists(path)]


def _regex(token: str) -> str:
    if token[0] == "[" and len(token) > 1:
        return re.sub(r"^\[!", "[^", token[0] + token[1:].replace("[", r"\["))
    return {"*": ".*", "?": "."}.get(token) or re.escape(token[-1])


def local_files(patterns: Iterable[str], settings: Settings) -> list[Path]:
    """List the files that a job with these inputs reads. One that is named twice is listed twice."""
    files: list[Path] = []
    for text in patterns:
        if is_remote(text):
            fix = "copy it to this machine, or use run-hadoop"
            raise StreamkitError(f"a local run cannot read {text}", fix=fix, status=BAD_PATH)
        # Braces that hold a slash make separate globs, and a file that matches two of those is read twice.
        matches = (
            {path for choice in _alternatives(one) for path in _glob(choice)} for one in _alternatives(text, "/")
        )
        found = [Path(path) for path in sorted(path for paths in matches for path in paths)]
        visible = [path for path in found if not path.name.startswith(HIDDEN)]
        if not visible:
            shown = re.sub(r"\\(.)", r"\1", text)
            if found:
                cause = f"the input {shown} is hidden: Hadoop skips names that start with _ or ."
                raise StreamkitError(cause, fix="rename it", status=BAD_PATH)
            raise StreamkitError(f"the input {shown} does not exist or matches nothing", status=BAD_PATH)
        for path in visible:
            files += _inside(path, settings) if path.is_dir() else [path]
    for path in files:
        if not path.is_file():
            raise StreamkitError(f"the input {path} is not a regular file", status=BAD_PATH)
    return files


def _inside(folder: Path, settings: Settings) -> Iterator[Path]:
    for name in sorted(os.listdir(folder)):
        path = folder / name
        if name.startswith(HIDDEN):
            continue
        if not path.is_dir():
            yield path
        elif settings.flag(RECURSIVE):
            yield from _inside(path, settings)
        elif not settings.flag(IGNORE_SUBFOLDERS):
            raise StreamkitError(
                f"the input holds a folder, {path}, and Hadoop fails on that",
                fix=f"name the files with a glob, or set {RECURSIVE} to true",
                status=BAD_PATH,
            )
