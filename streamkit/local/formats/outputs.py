"""The output formats, which write a task's records as its part file."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from streamkit.errors import StreamkitError
from streamkit.local.columns import Slices, join
from streamkit.local.records import NULL, TEXT, Kinds, Records
from streamkit.local.writables import strings_of
from streamkit.plan import codecs
from streamkit.plan.settings import CODEC, CODECS, COMPRESS, LIB, MAPRED, OUTPUT_FORMAT, Settings

PLAIN, SEQUENCE = MAPRED + "TextOutputFormat", MAPRED + "SequenceFileOutputFormat"
NOTHING, LAZY = LIB + "NullOutputFormat", LIB + "LazyOutputFormat"
LAZY_FORMAT = "mapreduce.output.lazyoutputformat.outputformat"


class OutputFormat:
    def __init__(self, settings: Settings, kinds: Kinds) -> None:
        self._name, self._kinds = settings.text(OUTPUT_FORMAT, PLAIN).strip(), kinds
        self._lazy = self._name == LAZY
        if self._lazy:
            self._name = settings.text(LAZY_FORMAT, PLAIN).strip()
        if self._name not in (PLAIN, SEQUENCE, NOTHING):
            raise StreamkitError(f"the output format {self._name} is not supported", fix="run the job on Hadoop")
        self._separator = settings.raw("mapreduce.output.textoutputformat.separator", "\t")
        self._codec = settings.text(CODEC, CODECS + "DefaultCodec").strip() if settings.flag(COMPRESS) else ""
        self._suffix = codecs.suffix_of_codec(self._codec) if self._codec else ""
        self._unit = settings.text(COMPRESS + ".type", "RECORD")
        if self._name == SEQUENCE and self._codec and self._unit not in ("NONE", "RECORD", "BLOCK"):
            raise StreamkitError(f"{COMPRESS}.type is NONE, RECORD or BLOCK, not {self._unit}")

    def write(self, folder: Path, number: int, batches: Iterable[Records]) -> None:
        batches = (batch for batch in batches if batch.size)
        first = next(batches, None)
        if self._name == NOTHING or (self._lazy and first is None):
            for _ in batches:
                pass
            return
        batches = batches if first is None else chain([first], batches)
        name, chunks = f"part-{number:05}", self._text(batches)
        if self._name == SEQUENCE:
            from streamkit.local.formats import sequence

            codec = "" if self._unit == "NONE" else self._codec
            chunks = sequence.write(batches, self._kinds, codec, self._unit == "BLOCK")
        elif self._suffix:
            name, chunks = name + self._suffix, _compressed(chunks, codecs.compressor(self._suffix))
        del first
        with (folder / name).open("wb") as part:
            part.writelines(chunks)

    def _text(self, batches: Iterable[Records]) -> Iterator[bytes | memoryview]:
        for batch in batches:
            if batch.kinds == (TEXT, TEXT):
                yield batch.lines(self._separator).data
                continue
            columns = [strings_of(*pair) for pair in zip((batch.keys, batch.values), batch.kinds) if pair[1] != NULL]
            if columns:
                parts: list[Slices | bytes] = [columns[0], self._separator, columns[1]] if columns[1:] else [*columns]
                yield join(*parts, b"\n").data.data


def _compressed(chunks: Iterable[bytes | memoryview], compressor: codecs.Compressor) -> Iterator[bytes]:
    yield from map(compressor.compress, chunks)
    yield compressor.flush()
