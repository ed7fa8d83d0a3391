"""FieldSelectionMapReduce, which builds keys and values from numbered fields."""

import re
from collections.abc import Iterable, Iterator

from streamkit.errors import StreamkitError
from streamkit.local.formats.inputs import PLAIN
from streamkit.local.records import NULL, TEXT, Records
from streamkit.local.writables import java_string, strings_of
from streamkit.plan.settings import INPUT_FORMAT, Settings

MAX_FIELDS = 100_000


def _numbers(spec: str) -> tuple[list[int], int | None]:
    """Return the listed fields, and the one from which all the rest are taken."""
    listed: list[int] = []
    rest = None
    for item in filter(None, spec.split(",")):
        found = re.fullmatch(r"([0-9]{0,9})(-?)([0-9]{0,9})", item)
        if not found or len(listed) + int(found[3] or 0) > MAX_FIELDS:
            raise StreamkitError(f"{item!r} is not a field number or a range of up to {MAX_FIELDS} fields")
        if found[2] and not found[3]:
            rest = int(found[1] or 0)
        else:
            listed += range(int(found[1] or 0), int(found[3] or found[1]) + 1)
    return listed, rest


class FieldSelection:
    def __init__(self, settings: Settings, side: str) -> None:
        self._mapping = side == "map"
        self._separator = settings.text("mapreduce.fieldsel.data.field.separator", "\t")
        try:
            self._pattern = re.compile(self._separator, re.ASCII)
        except re.error as error:
            raise StreamkitError(f"the field separator is not a regular expression: {error}") from None
        specs = settings.text(f"mapreduce.fieldsel.{side}.output.key.value.fields.spec", "0-:").split(":")
        self._key_fields = _numbers(specs[0])[0]
        self._value_fields, self._rest = _numbers(specs[1] if specs[1:] else "")
        self._ignore_key = self._mapping and settings.text(INPUT_FORMAT, PLAIN) == PLAIN

    def _split(self, text: str) -> list[str]:
        """Java's String.split."""
        fields, start = [], 0
        for found in self._pattern.finditer(text):
            if found.end():
                fields.append(text[start : found.start()])
                start = found.end()
        if not fields:
            return [text]
        fields.append(text[start:])
        while fields and not fields[-1]:
            fields.pop()
        return fields

    def _select(self, fields: list[str], listed: list[int], rest: int | None) -> bytes:
        chosen = [fields[n] if n < len(fields) else "" for n in listed] + ([] if rest is None else fields[rest:])
        # Hadoop drops one character, however long the separator is.
        return "".join(field + self._separator for field in chosen)[:-1].encode()

    def __call__(self, batches: Iterable[Records]) -> Iterator[Records]:
        has_key, has_value = bool(self._key_fields), bool(self._value_fields) or self._rest is not None
        between = "" if self._mapping else self._separator
        for batch in batches:
            keys, values = (strings_of(*pair).tolist() for pair in zip((batch.keys, batch.values), batch.kinds))
            heads = [""] * batch.size if self._ignore_key else [java_string(key) + between for key in keys]
            rows = [self._split(head + java_string(value)) for head, value in zip(heads, values)]
            keys = [self._select(row, self._key_fields, None) for row in rows]
            values = [self._select(row, self._value_fields, self._rest) for row in rows]
            if self._mapping:
                yield Records.of(keys, values) if has_key else Records.of(values, keys)
            else:
                yield Records.of(keys, values, (TEXT if has_key else NULL, TEXT if has_value else NULL))
