"""What a command reads on stdin and how its stdout is understood, in each `-io` mode."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from streamkit.errors import StreamkitError
from streamkit.local import writables
from streamkit.local.columns import Bytes, Slices, concatenate, join, view
from streamkit.local.formats import typedbytes
from streamkit.local.formats.binary import Reader, batched
from streamkit.local.records import BYTES, NULL, TEXT, TYPED, Kinds, Records, parse
from streamkit.plan.settings import Settings
from streamkit.task.lines import line_pieces, unix_ends

BATCH_BYTES = 1 << 20  # of text to parse at once, while it is still in the processor's cache

_KINDS = {"text": (TEXT, TEXT), "keyonlytext": (TEXT, NULL), "rawbytes": (BYTES, BYTES), "typedbytes": (TYPED, TYPED)}


class Pipes(NamedTuple):
    """The settings of one side of a step. A combiner has the reducer's."""

    input_mode: str
    input_separator: bytes
    ignore_key: bool
    output_mode: str
    output_separator: bytes
    key_fields: int

    @staticmethod
    def of(settings: Settings, side: str, ignore_key: bool = False) -> "Pipes":
        modes = [settings.text(f"stream.{side}.{end}").lower() for end in ("input", "output")]
        input_mode, output_mode = (mode if mode in _KINDS else "text" for mode in modes)
        return Pipes(
            input_mode,
            settings.raw(f"stream.{side}.input.field.separator", "\t"),
            ignore_key and input_mode == "text",
            output_mode,
            settings.raw(f"stream.{side}.output.field.separator", "\t"),
            settings.number(f"stream.num.{side}.output.key.fields", 1),
        )

    @property
    def kinds(self) -> Kinds:
        return _KINDS[self.output_mode]

    def encode(self, records: Records) -> Bytes:
        key_kind, value_kind = records.kinds
        if self.input_mode in ("rawbytes", "typedbytes"):
            encode = _raw if self.input_mode == "rawbytes" else typedbytes.encode
            pairs = zip(records.keys.tolist(), records.values.tolist())
            return view(b"".join([encode(key, key_kind) + encode(value, value_kind) for key, value in pairs]))
        if self.input_mode == "keyonlytext":
            return join(_text(records.keys, key_kind), b"\n").data
        if self.ignore_key:
            return join(_text(records.values, value_kind), b"\n").data
        if records.kinds == (TEXT, TEXT):
            return records.lines(self.input_separator)
        return join(_text(records.keys, key_kind), self.input_separator, _text(records.values, value_kind), b"\n").data

    def decode(self, chunks: Iterable[bytes]) -> Iterator[Records]:
        if self.output_mode in ("rawbytes", "typedbytes"):
            reader = Reader(chunks, f"the output, read as {self.output_mode},")
            yield from batched((_raw_pairs if self.output_mode == "rawbytes" else _typed_pairs)(reader), self.kinds)
            for _ in chunks:  # past an end mark
                pass
            return
        for block in map(concatenate, line_pieces(unix_ends(chunks), BATCH_BYTES)):
            if self.output_mode == "text":
                yield parse(block, self.output_separator, self.key_fields)
            else:
                yield parse(block, b"\n")._replace(kinds=self.kinds)


def _text(items: Slices, kind: str) -> Slices:
    return items if kind in (BYTES, TYPED) else writables.strings_of(items, kind)


def _raw(item: bytes, kind: str) -> bytes:
    data = item if kind in (BYTES, TYPED) else writables.serialised(item, kind)
    return len(data).to_bytes(4) + data


def _raw_pairs(reader: Reader) -> Iterator[tuple[bytes, bytes]]:
    while reader.more() and (size := reader.int32()) >= 0:
        yield reader.read(size), reader.read(reader.int32())


def _typed_pairs(reader: Reader) -> Iterator[tuple[bytes, bytes]]:
    while reader.more() and (key := typedbytes.read_item(reader.read)):
        if not (value := typedbytes.read_item(reader.read)):
            raise StreamkitError("the output is not typed bytes: a list's end mark stands for a value")
        yield key, value
