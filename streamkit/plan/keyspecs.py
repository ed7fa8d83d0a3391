"""The `-k` options of Hadoop's KeyFieldBasedComparator and KeyFieldBasedPartitioner."""

import re
from typing import NamedTuple

from streamkit.errors import StreamkitError

_NUMBER = r"([0-9]{1,9})"
_SPEC = rf"{_NUMBER}(?:\.{_NUMBER})?([nr]*)(?:,{_NUMBER}(?:\.{_NUMBER})?([nr]*))?"


class KeySpec(NamedTuple):
    field: int = 1
    char: int = 1
    end_field: int = 0  # 0: the end of the key
    end_char: int = 0  # 0: the end of the field
    numeric: bool = False
    reverse: bool = False


def parse_specs(options: str) -> tuple[list[KeySpec], list[str]]:
    """Return the specs, and the words that Hadoop ignores."""
    specs, ignored, shared = [], [], ""
    words = iter(options.split())
    for word in words:
        if word in ("-n", "-r", "-nr"):
            shared += word
        elif word.startswith("-k") and (text := word[2:] or next(words, "")):
            specs.append(_spec(text))
        else:
            ignored.append(word)
    flags = {"numeric": "n" in shared, "reverse": "r" in shared}
    specs = specs or [KeySpec()] * bool(options)
    return [spec if spec.numeric or spec.reverse else spec._replace(**flags) for spec in specs], ignored


def _spec(text: str) -> KeySpec:
    found = re.fullmatch(_SPEC, text)
    if not found or int(found[2] or 1) == 0:
        raise StreamkitError(f"-k{text} is not a key spec", fix="write -kF[.C][nr][,F[.C][nr]], counting from 1")
    field, char, flags, end_field, end_char, more = found.groups("")
    flags += more
    return KeySpec(int(field) or 1, int(char or 1), int(end_field or 0), int(end_char or 0), "n" in flags, "r" in flags)
