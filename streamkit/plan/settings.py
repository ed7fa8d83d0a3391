"""Hadoop's job settings: old names, `${...}` references and typed values."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping

from streamkit.errors import StreamkitError

MAPRED = "org.apache.hadoop.mapred."
LIB = MAPRED + "lib."
CODECS = "org.apache.hadoop.io.compress."
STREAMING = "org.apache.hadoop.streaming."

HIDDEN = ("_", ".")  # Hadoop reads no file or folder whose name starts so

MAPS, REDUCES = "mapreduce.job.maps", "mapreduce.job.reduces"
TIMEOUT = "mapreduce.task.timeout"
MIN_SPLIT = "mapreduce.input.fileinputformat.split.minsize"
RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive"
INPUT_FORMAT, OUTPUT_FORMAT = "mapred.input.format.class", "mapred.output.format.class"
PARTITIONER, PARTITIONER_OPTIONS = "mapred.partitioner.class", "mapreduce.partition.keypartitioner.options"
COMPARATOR = "mapreduce.job.output.key.comparator.class"
COMPARATOR_OPTIONS = "mapreduce.partition.keycomparator.options"
KEY_FIELDS, KEY_SEPARATOR = "stream.num.map.output.key.fields", "mapreduce.map.output.key.field.separator"
COMPRESS = "mapreduce.output.fileoutputformat.compress"
CODEC = COMPRESS + ".codec"

RENAMED = {
    "mapred.reduce.tasks": REDUCES,
    "mapred.map.tasks": MAPS,
    "mapred.job.name": "mapreduce.job.name",
    "mapred.job.queue.name": "mapreduce.job.queuename",
    "map.output.key.field.separator": KEY_SEPARATOR,
    "mapred.output.key.comparator.class": COMPARATOR,
    "mapred.output.value.groupfn.class": "mapreduce.job.output.group.comparator.class",
    "mapred.text.key.comparator.options": COMPARATOR_OPTIONS,
    "mapred.text.key.partitioner.options": PARTITIONER_OPTIONS,
    "mapred.textoutputformat.separator": "mapreduce.output.textoutputformat.separator",
    "mapred.output.compress": COMPRESS,
    "mapred.output.compression.codec": CODEC,
    "mapred.output.compression.type": COMPRESS + ".type",
    "mapred.compress.map.output": "mapreduce.map.output.compress",
    "mapred.min.split.size": MIN_SPLIT,
    "mapred.max.split.size": "mapreduce.input.fileinputformat.split.maxsize",
    "mapred.input.dir.recursive": RECURSIVE,
    "mapred.input.pathFilter.class": "mapreduce.input.pathFilter.class",
    "mapred.line.input.format.linespermap": "mapreduce.input.lineinputformat.linespermap",
    "mapred.linerecordreader.maxlength": "mapreduce.input.linerecordreader.line.maxlength",
    "key.value.separator.in.input.line": "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
    "mapred.output.key.class": "mapreduce.job.output.key.class",
    "mapred.output.value.class": "mapreduce.job.output.value.class",
    "mapred.mapoutput.key.class": "mapreduce.map.output.key.class",
    "mapred.mapoutput.value.class": "mapreduce.map.output.value.class",
    "mapred.data.field.separator": "mapreduce.fieldsel.data.field.separator",
    "map.output.key.value.fields.spec": "mapreduce.fieldsel.map.output.key.value.fields.spec",
    "reduce.output.key.value.fields.spec": "mapreduce.fieldsel.reduce.output.key.value.fields.spec",
    "mapred.task.timeout": TIMEOUT,
    "mapred.max.map.failures.percent": "mapreduce.map.failures.maxpercent",
    "mapred.max.reduce.failures.percent": "mapreduce.reduce.failures.maxpercent",
    "mapred.skip.map.max.skip.records": "mapreduce.map.skip.maxrecords",
    "mapred.skip.reduce.max.skip.groups": "mapreduce.reduce.skip.maxgroups",
    "mapreduce.job.counters.limit": "mapreduce.job.counters.max",
    "io.sort.mb": "mapreduce.task.io.sort.mb",
    "io.sort.factor": "mapreduce.task.io.sort.factor",
    "fs.default.name": "fs.defaultFS",
}
MAX_EXPANSIONS = 20  # Hadoop's own limit


class Settings(Mapping[str, str]):
    """An immutable table under current names. Later sources win, and values are kept as written."""

    def __init__(self, *sources: Mapping[str, str]) -> None:
        self._table = {RENAMED.get(name, name): value for source in sources for name, value in source.items()}

    def __getitem__(self, name: str) -> str:
        return self._table[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return f"Settings({self._table})"

    def text(self, name: str, default: str = "") -> str:
        """Return a value as a task sees it: references are expanded, and an empty value is no value."""
        value = self.get(name) or default
        for _ in range(MAX_EXPANSIONS):
            found = "${" in value and re.search(r"\$\{([^}$ ]+)\}", value)
            # Hadoop stops at the first reference that it cannot resolve.
            if not found or (meant := self._lookup(found[1])) is None or found[0] in meant:
                return value
            value = value[: found.start()] + meant + value[found.end() :]
        raise StreamkitError(f"the setting {name} has more than {MAX_EXPANSIONS} references, or a loop of them")

    def _lookup(self, name: str) -> str | None:
        if env := re.fullmatch(r"env\.(.+?)(?:(:?)-(.*))?", name):
            value = os.environ.get(env[1])
            return env[3] if value is None or (env[2] and not value) else value
        if name == "user.name":
            import getpass

            return getpass.getuser()
        return self.get(RENAMED.get(name, name)) or None

    def raw(self, name: str, default: str = "") -> bytes:
        return os.fsencode(self.text(name, default))

    def number(self, name: str, default: int) -> int:
        text = self.text(name, str(default)).strip()
        if not re.fullmatch(r"[+-]?[0-9]{1,19}|-?0[xX][0-9a-fA-F]{1,16}", text):
            raise StreamkitError(f"the setting {name} must be a whole number, not {text!r}")
        return int(text, 16 if "x" in text.lower() else 10)

    def flag(self, name: str, default: bool = False) -> bool:
        return {"true": True, "false": False}.get(self.text(name).strip().lower(), default)
