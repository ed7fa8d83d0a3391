"""A task's input, as the items that its function takes."""

from __future__ import annotations

import os
from itertools import chain, islice

from . import keys, lines, plain, report, values
from .context import setting, under_hadoop
from .errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from io import FileIO
    from typing import Any

READ_BYTES = 1 << 16
BLOCK_BYTES = 16 << 20  # for takes="block": vectorised code gains most on large blocks


class Source:
    """Reads in blocks, yet knows which record is in hand at no cost per record."""

    def __init__(self, stream: FileIO) -> None:
        self.stream = stream
        self.finished = False
        self.accepted = self.skipped = 0
        self.written: Callable[[], int] = lambda: 0  # output is progress too
        # The line number and text of the record in hand. A format whose records span lines replaces this.
        self.record: Callable[[], tuple[int, Any]] = lambda: (self.position(), self.current())
        self._before = 0
        self._items: list[Any] = []
        self._rest: Any = iter(self._items)

    def position(self) -> int:
        """The number of the latest item handed out, from 1."""
        left: int = self._rest.__length_hint__()
        return self._before + len(self._items) - left

    def current(self) -> Any:
        """The latest item handed out, or None before the first and after the last."""
        index = self.position() - self._before - 1
        return self._items[index] if index >= 0 and not self.finished else None

    def track(self, items: list[Any]) -> Iterator[Any]:
        self._before += len(self._items)
        self._items, self._rest = items, iter(items)
        return self._rest  # type: ignore[no-any-return]

    def blocks(self, size: int = 0) -> Iterator[bytes]:
        chunks = iter(lambda: self.stream.read(READ_BYTES), b"")
        if under_hadoop():  # it has applied its line rules, and any CR that is left is data
            yield from lines.whole_lines(chunks, size)
        else:
            yield from lines.without_bom(lines.whole_lines(lines.unix_ends(chunks), size))
        self.finished = True

    def texts(self) -> Iterator[str]:
        return (block.decode("utf-8", "surrogateescape") for block in self.blocks())

    def typed(self, prefix: str, key_fields: int = 1) -> Iterator[tuple[list[list[str]], list[Any]]]:
        """Yield each block's encoded key columns and decoded values. Lines without the prefix go to the log."""
        width, dropped = key_fields + 1, 0
        for text in self.texts():
            count = text.count("\n")
            fields = text[len(prefix) : -1].replace("\n" + prefix, "\t")
            if not text.startswith(prefix) or "\n" in fields:
                found = text.split("\n")
                kept = [line[len(prefix) :] for line in found if line.startswith(prefix)]
                dropped += _drop([line for line in found if line.strip() and not line.startswith(prefix)])
                count, fields = len(kept), "\t".join(kept)
            if count:
                cells = fields.split("\t")
                try:
                    if len(cells) != count * width:
                        raise ValueError("the number of tabs is wrong")
                    decoded = values.decode_all(cells[key_fields::width])
                except ValueError as error:
                    raise TaskError(
                        f"a line has the prefix {prefix!r} but is not a typed record: {error}\n"
                        "  fix: let nothing but a sort come between two streamkit tasks"
                    ) from None
                self.accepted += count
                yield [cells[column::width] for column in range(key_fields)], decoded
        if dropped and not self.accepted and not under_hadoop():
            raise TaskError(
                f"none of the {dropped} input lines has the prefix {prefix!r}, so no streamkit mapper wrote them\n"
                "  fix: to read plain key<TAB>value lines, set STREAMKIT_PREFIX to the empty string"
            )


def _drop(stray: list[str]) -> int:
    if stray:
        report.count(report.DROPPED, len(stray), report.GROUP)
        os.write(2, "".join(line.rstrip("\t") + "\n" for line in stray).encode("utf-8", "surrogateescape"))
    return len(stray)


def mapper_items(source: Source, takes: str, prefix: str) -> Iterator[Any]:
    """Return the mapper's input as lines, byte lines, blocks or pairs."""
    batches: Iterable[list[Any]]
    if prefix:
        batches = (list(zip(keys.decode_all(found[0]), decoded)) for found, decoded in source.typed(prefix))
        if takes != "pair":
            batches = (_as_plain(pairs, takes) for pairs in batches)
    elif takes == "block":
        batches = ([block] for block in source.blocks(BLOCK_BYTES))
    elif takes == "bytes":
        batches = (block.split(b"\n")[:-1] for block in source.blocks())
    else:
        batches = (text.split("\n")[:-1] for text in not_utf16(source.texts()))
        if takes == "pair":
            batches = ([line.partition("\t")[::2] for line in batch] for batch in batches)
    return chain.from_iterable(map(source.track, batches))


def not_utf16(texts: Iterator[str]) -> Iterator[str]:
    for first in texts:
        if first.startswith(("\udcff\udcfe", "\udcfe\udcff")) and "\0" in first:
            raise TaskError(
                "the input is UTF-16, which Hadoop cannot cut into lines\n"
                "  fix: save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`"
            )
        yield first
        yield from texts


def _as_plain(pairs: list[tuple[Any, Any]], takes: str) -> list[Any]:
    """Give the lines that the previous step would have written as final output."""
    texts = [f"{plain.encode(key)}\t{plain.encode(value)}" for key, value in pairs]
    if takes == "line":
        return texts
    raw = [text.encode("utf-8", "surrogateescape") for text in texts]
    return raw if takes == "bytes" else [b"\n".join(raw) + b"\n"]


def reducer_records(source: Source, prefix: str, group_fields: int, later_fields: int) -> Iterator[tuple[str, Any]]:
    """Return (key text, value) for each input line. In a secondary sort, the value is (rest of the key, value)."""
    if not prefix:
        batches = (_plain_columns(text, group_fields, later_fields) for text in source.texts())
    elif later_fields:
        batches = ((k[0], zip(keys.decode_all(k[1]), decoded)) for k, decoded in source.typed(prefix, 2))
    else:
        batches = ((k[0], decoded) for k, decoded in source.typed(prefix))
    if not under_hadoop():
        batches = _in_order(batches)
    return chain.from_iterable(zip(source.track(found), items) for found, items in batches)


def _plain_columns(text: str, group_fields: int, later_fields: int) -> tuple[list[str], Iterable[Any]]:
    separator = setting("stream.reduce.input.field.separator", "\t")
    if not group_fields:
        same = separator == setting("stream.map.output.field.separator", "\t")
        group_fields = int(setting("stream.num.map.output.key.fields", "1")) if same else 1
    width = group_fields + later_fields
    if width == 1:
        cut = [line.partition(separator) for line in text.split("\n")[:-1]]
        return [row[0] for row in cut], [row[2] for row in cut]
    # Hadoop ends even a key that has too few fields with a separator.
    rows = [line.split(separator, width) for line in text.split("\n")[:-1]]
    rows = [row if len(row) > width or (len(row) > 1 and not row[-1]) else [*row, ""] for row in rows]
    found = [separator.join(row[:-1][:group_fields]) for row in rows]
    if not later_fields:
        return found, [row[-1] for row in rows]
    rests = ((*row[group_fields:-1], *[""] * later_fields)[:later_fields] for row in rows)
    return found, [(rest[0] if later_fields == 1 else rest, row[-1]) for rest, row in zip(rests, rows)]


def _in_order(batches: Iterable[tuple[list[str], Any]]) -> Any:
    """Fail where a pipeline's `sort` is missing or follows a locale, since either can split a key's group."""
    last = b""
    for found, items in batches:
        run = [last, *[key.encode("utf-8", "surrogateescape") + b"\t" for key in dict.fromkeys(found)]]
        changes = sum(map(str.__ne__, found, islice(found, 1, None)))
        if run != sorted(run) or changes > len(run) - 2:
            raise TaskError(
                "the reducer's input is not sorted by bytes, so a key may come in several groups\n"
                "  fix: put `LC_ALL=C sort` between the mapper and the reducer"
            )
        last = run[-1]
        yield found, items
