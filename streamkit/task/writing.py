"""Writes pairs as lines on the guarded descriptor."""

from __future__ import annotations

from itertools import islice

from . import keys, plain, values
from .errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Batch = Iterable[tuple[Any, Any]] | dict[str, int]  # pairs, or a combiner's totals

WRITE_BYTES = 1 << 18
JOINED = 1024  # totals to write at once


class Sink:
    """`write` sends pairs, typed if there is a prefix; `written` counts them, also while it runs."""

    def __init__(self, descriptor: int, prefix: str, encode_key: Callable[[Any], str], checked: bool = False) -> None:
        self.stream = open(  # noqa: SIM115
            descriptor, "w", WRITE_BYTES, "utf-8", "surrogateescape", newline="\n", closefd=False
        )
        send = self.stream.write
        encode_value = values.encode if prefix else plain.encode
        as_is = None if checked else str
        count = 0

        def write(pairs: Iterable[tuple[Any, Any]]) -> None:
            nonlocal count
            for key, value in pairs:
                if type(key) is not as_is or not key.isprintable():
                    key = encode_key(key)
                if type(value) is not int:
                    value = encode_value(value)
                try:
                    send(f"{prefix}{key}\t{value}\n")
                except ValueError as error:  # half a surrogate pair, or an int with thousands of digits
                    raise TaskError(f"the record with the key {key!r:.200} cannot be written: {error}") from None
                count += 1

        def write_totals(totals: dict[str, int]) -> None:
            """Give the same lines, with no step in Python for each."""
            nonlocal count
            names, numbers = iter(totals), iter(totals.values())
            while found := list(islice(names, JOINED)):
                sums = list(islice(numbers, JOINED))
                small = sum(map(len, found)) < WRITE_BYTES and max(map(abs, different := set(sums))) < 1 << 64
                if checked or not small or not "".join(found).isprintable():
                    write(zip(found, sums))
                    continue
                between = {total: f"\t{total}\n{prefix}" for total in different}  # one key and the next
                cells = [prefix] * (2 * len(found) + 1)
                cells[1::2], cells[2::2] = found, map(between.__getitem__, sums)
                cells[-1] = cells[-1].removesuffix(prefix)
                send("".join(cells))
                count += len(found)

        def write_batch(batch: Batch) -> None:
            return write_totals(batch) if isinstance(batch, dict) else write(batch)

        self.write = write_batch
        self.written = lambda: count


def plain_shuffle_key(key: Any) -> str:
    """Plain text for a key that Hadoop will group, where 1 and 1.0 must still be one key."""
    return plain.encode(key if isinstance(key, (str, bytes)) else keys.decode(keys.encode(key)))


def sort_key_encoder(typed: bool, group_fields: int, descending: list[bool]) -> Callable[[Any], str]:
    """Return the encoder for a secondary sort. Typed, it gives two fields: the group and the rest."""
    width = group_fields + len(descending)
    ascending = not any(descending)
    encoders = [keys.encode_reversed if flag else keys.encode for flag in descending]

    def encode(key: Any) -> str:
        if not isinstance(key, tuple) or len(key) != width:
            raise TaskError(f"the step's sort: needs keys that are tuples of {width} fields, not {key!r:.200}")
        if not typed:
            return plain_shuffle_key(key)
        group = key[0] if group_fields == 1 else key[:group_fields]
        if type(group) is not str or not group.isprintable():
            group = keys.encode(group)
        if len(encoders) == 1:
            last = key[-1]
            return f"{group}\t{last if ascending and type(last) is str and last.isprintable() else encoders[0](last)}"
        if ascending:
            return f"{group}\t{keys.encode(key[group_fields:])}"
        rest = keys.FIELD_END.join([encoder(field) for encoder, field in zip(encoders, key[group_fields:])])
        return f"{group}\t{keys.TUPLE}{rest}{keys.FIELD_END}{keys.TUPLE_END}"

    return encode
