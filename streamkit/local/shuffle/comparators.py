"""The key orders that a job can ask for."""

import re
from collections.abc import Callable

import numpy as np

from streamkit.local.columns import Slices, Strings, decimals, distinct
from streamkit.local.records import LONG
from streamkit.local.shuffle import ordering
from streamkit.local.shuffle.fields import Fields
from streamkit.local.shuffle.ordering import Order, Ranks
from streamkit.plan.keyspecs import KeySpec

Comparator = Callable[[Slices], Order]

SIGNED = (LONG, "IntWritable")


def natural(kind: str) -> Comparator:
    """The order of a key class."""
    return _signed if kind in SIGNED else ordering.sort_bytes


def _signed(keys: Slices) -> Order:
    data, offsets = keys.take()
    data = data.copy()
    data[offsets[:-1]] ^= 0x80
    return ordering.sort_bytes(Strings(data, offsets).slices)


def by_fields(specs: list[KeySpec], separator: bytes) -> Comparator:
    """KeyFieldBasedComparator."""

    def sort(keys: Slices) -> Order:
        fields, columns = Fields(keys, separator), []
        for spec in specs:
            selected, missing = fields.select(spec)
            codes, bound = _rank_numbers(selected, separator) if spec.numeric else ordering.rank_bytes(selected)
            if missing.any():
                codes, bound = np.where(missing, 0, codes + 1), bound + 1
            columns.append(Ranks(bound - 1 - codes if spec.reverse else codes, bound))
        return ordering.sort_columns(columns)

    return sort


def _rank_numbers(fields: Slices, separator: bytes) -> Ranks:
    """Rank as `_number_key` does. Plain decimals, the usual case, need no Python object each."""
    if parsed := decimals(fields):
        values = parsed[0] * 2
        padded = (values > 0) & (fields.data[fields.starts] == ord("0"))
        if not parsed[1] or not (padded & (values >= 2 * 10 ** parsed[1])).any():
            return ordering.rank_integers(values if parsed[1] else values - padded)
    different, which = distinct(fields)
    keys = Strings.of([_number_key(text or separator[:1]) for text in different.tolist()])
    return ordering.rank_bytes(keys.slices).take(which)


_NUMBER = re.compile(rb"(-?)0*([0-9]*)(\.?)(.*)", re.S)
_JUNK = bytes(byte if byte in b"0123456789" else 1 for byte in range(256))
_INVERT = bytes(range(255, -1, -1))


def _number_key(text: bytes) -> bytes:
    """Return bytes that sort as Hadoop's textual comparison does, wherever that is transitive."""
    sign, whole, point, rest = _NUMBER.findall(text)[0]
    if point:
        fraction = rest.translate(_JUNK)
        fraction = fraction.rstrip(b"\1") if b"\1" in fraction else fraction.rstrip(b"0")
        fraction = fraction if re.match(rb"0*[1-9]", rest) else b""
        tie = sign or whole[:1] or b"0"
    else:
        # Between equal numbers the next byte decides; for a field that is used up, its very first.
        fraction, tie = b"", (rest or text)[:1]
    if sign and not whole and not fraction:
        sign, tie = b"", b"0"
    key: bytes = len(whole).to_bytes(4) + whole + fraction + bytes([0, tie[0] ^ 0x80])
    return b"-" + key.translate(_INVERT) if sign else b"0" + key
