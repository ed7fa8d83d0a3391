"""Decides which of a step's three streams are typed: its input, its shuffle and its output."""

from __future__ import annotations

import os

from .context import setting, under_hadoop
from .errors import TaskError

DEFAULT_PREFIX = "@sk:"
PREFIX_VARIABLE = "STREAMKIT_PREFIX"
WIRE_VARIABLE = "STREAMKIT_WIRE"  # three of "typed" or "plain", joined by commas
SORT_VARIABLE = "STREAMKIT_SORT"  # the number of grouping fields, then "a" or "d" for each later field: "1:da"

# With another value in any of these, Hadoop looks inside the lines and must see plain text.
UNTOUCHED = {
    "mapred.partitioner.class": "org.apache.hadoop.mapred.lib.HashPartitioner",
    "mapreduce.job.output.key.comparator.class": "",
    "stream.map.output": "text",
    "stream.map.output.field.separator": "\t",
    "stream.num.map.output.key.fields": "1",
    "stream.reduce.input": "text",
    "stream.reduce.input.field.separator": "\t",
}


class Wire:
    """The prefix of each stream, which is empty where the stream is plain."""

    def __init__(self) -> None:
        prefix = os.environ.get(PREFIX_VARIABLE, DEFAULT_PREFIX)
        if not prefix.isprintable():
            raise TaskError(f"{PREFIX_VARIABLE} cannot hold a tab, a line break or a control character: {prefix!r}")
        if WIRE_VARIABLE in os.environ:
            typed = [word == "typed" for word in os.environ[WIRE_VARIABLE].split(",")]
        else:
            typed = [False, not under_hadoop() or (bool(prefix) and _typed_under_bare_hadoop()), False]
        self.input, self.shuffle, self.output = (prefix if flag else "" for flag in typed)
        grouped, _, order = os.environ.get(SORT_VARIABLE, "0:").partition(":")
        self.group_fields = int(grouped)
        self.descending = [letter == "d" for letter in order]


def reducer_follows() -> bool:
    if not under_hadoop():
        return True
    java_reducer = setting("mapred.reducer.class", "IdentityReducer")
    return setting("mapreduce.job.reduces") != "0" and not java_reducer.endswith("IdentityReducer")


def _typed_under_bare_hadoop() -> bool:
    """Mapper and reducer both apply this rule to the same settings, so they agree."""
    if not reducer_follows() or any(setting(name, usual) != usual for name, usual in UNTOUCHED.items()):
        return False
    if not (_is_script(_command("map")) and _is_script(_command("reduce"))):
        return False
    combiner = _command("combine")
    if _is_script(combiner) and "--combine" not in combiner:
        # A combiner that Hadoop starts during the reduce-side merge has a reducer's environment.
        raise TaskError(
            "a reducer script cannot tell that Hadoop runs it as the -combiner, and would write final output\n"
            f"  fix: use -combiner 'python3 -m streamkit.task --combine {combiner[-1]}', "
            "or pass combiner= to task.run_mapper"
        )
    return _is_script(combiner) or not setting("mapred.combiner.class")


def split_command(command: str) -> list[str]:
    """Cut a command into words as Hadoop does: at spaces, and wherever a quote opens or closes."""
    words, quote = [""], ""
    for char in command:
        if char == quote or (not quote and char in "'\" "):
            quote = "" if char in (quote, " ") else char
            words.append("")
        else:
            words[-1] += char
    return [word for word in words if word]


def _command(role: str) -> list[str]:
    from urllib.parse import unquote_plus

    return split_command(unquote_plus(setting(f"stream.{role}.streamprocessor")))


def _is_script(words: list[str]) -> bool:
    """Whether a command starts a streamkit script, directly or through a Python interpreter."""
    if words and os.path.basename(words[0]) == "env":
        words = [word for word in words[1:] if "=" not in word]
    if words and os.path.basename(words[0]).startswith("python") and not words[0].endswith(".py"):
        if "streamkit.task" in words:
            return True
        words = [word for word in words[1:] if os.path.isfile(word)]
    for folder in [".", *os.get_exec_path()] if words else []:
        if os.path.isfile(path := os.path.join(folder, words[0])):
            with open(path, "rb") as program:
                source = program.read(1 << 20)
            return b"streamkit" in source and (b"run_mapper" in source or b"run_reducer" in source)
    return False
