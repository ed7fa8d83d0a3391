"""The input formats: which splits a step has, and which records are in each."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from streamkit.errors import StreamkitError
from streamkit.local import writables
from streamkit.local.columns import Slices, find_all
from streamkit.local.formats import splits, text
from streamkit.local.formats.binary import batched
from streamkit.local.formats.splits import Piece, Split
from streamkit.local.formats.text import NO_LIMIT
from streamkit.local.records import LONG, TEXT, Records
from streamkit.plan.settings import INPUT_FORMAT, LIB, MAPRED, STREAMING, Settings

PLAIN, KEY_VALUE = MAPRED + "TextInputFormat", MAPRED + "KeyValueTextInputFormat"
N_LINE, COMBINE = LIB + "NLineInputFormat", LIB + "CombineTextInputFormat"
SEQUENCE, SEQUENCE_AS_TEXT = MAPRED + "SequenceFileInputFormat", MAPRED + "SequenceFileAsTextInputFormat"
STREAM, XML_READER = STREAMING + "StreamInputFormat", STREAMING + "StreamXmlRecordReader"
MAX_SPLITS = 1_000_000


class InputFormat:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.name = settings.text(INPUT_FORMAT, PLAIN).strip()
        if self.name == STREAM:
            reader = settings.text("stream.recordreader.class", "LineRecordReader")
            self.name = KEY_VALUE if reader.endswith("LineRecordReader") else reader
        if self.name not in (PLAIN, KEY_VALUE, N_LINE, COMBINE, SEQUENCE, SEQUENCE_AS_TEXT, XML_READER):
            raise StreamkitError(f"the input format or reader {self.name} is not supported", fix="run it on Hadoop")
        self._marks = [settings.raw(f"stream.recordreader.{end}") for end in ("begin", "end")]
        if self.name == XML_READER and not all(self._marks):
            raise StreamkitError("StreamXmlRecordReader needs begin= and end=")
        # Only TextInputFormat passes the delimiter on, and CombineTextInputFormat wraps it.
        self._delimiter = settings.raw("textinputformat.record.delimiter") if self.name in (PLAIN, COMBINE) else b""
        self._max_length = settings.number("mapreduce.input.linerecordreader.line.maxlength", NO_LIMIT)

    @property
    def plain_lines(self) -> bool:
        """Whether the values are just the files' lines, which `text.stream` gives without parsing them."""
        return self.name in (PLAIN, N_LINE, COMBINE) and not self._delimiter and self._max_length == NO_LIMIT

    def splits(self, files: list[Path]) -> list[Split]:
        """Return the splits in the order of their tasks, which is by falling length."""
        if self.name == N_LINE:
            count = self._settings.number("mapreduce.input.lineinputformat.linespermap", 1)
            found = text.by_lines(files, count if count > 0 else NO_LIMIT)
        else:
            found = (splits.combined if self.name == COMBINE else splits.by_size)(files, self._settings)
        listed = [split for split, _ in zip(found, range(MAX_SPLITS + 1))]
        if len(listed) > MAX_SPLITS:
            raise StreamkitError(f"the input has more than the limit of {MAX_SPLITS} splits", fix="use larger ones")
        return sorted(listed, key=splits.length, reverse=True)

    def records(self, piece: Piece) -> Iterator[Records]:
        if self.name in (SEQUENCE, SEQUENCE_AS_TEXT):
            from streamkit.local.formats import sequence

            batches = sequence.read(piece)
            return batches if self.name == SEQUENCE else map(_as_text, batches)
        if self.name == XML_READER:
            from streamkit.local.formats import xml

            return batched(xml.records(piece, *self._marks), (TEXT, TEXT))
        lines = text.records(piece, self._delimiter, self._max_length)
        if self.name == KEY_VALUE:
            separator = self._settings.text("mapreduce.input.keyvaluelinerecordreader.key.value.separator", "\t")
            return (_key_value(found, separator.encode("utf-16-le", "replace")[:1]) for _, found in lines)
        return (Records.joined(writables.longs(offsets), found, (LONG, TEXT)) for offsets, found in lines)


def _key_value(lines: Slices, separator: bytes) -> Records:
    marks = np.append(find_all(lines.data.tobytes(), separator), len(lines.data))
    cuts = np.minimum(marks[np.searchsorted(marks, lines.starts)], lines.ends)
    values = Slices(lines.data, np.minimum(cuts + 1, lines.ends), lines.ends)
    return Records.joined(Slices(lines.data, lines.starts, cuts), values)


def _as_text(records: Records) -> Records:
    keys, values = (
        [writables.java_string(writables.to_string(item, kind)).encode() for item in items.tolist()]
        for items, kind in zip((records.keys, records.values), records.kinds)
    )
    return Records.of(keys, values)
