"""`-reducer aggregate`: a key `Type:id` says how its values are folded."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, pairwise
from operator import itemgetter

import numpy as np

from streamkit.errors import StreamkitError
from streamkit.local.columns import Ints, Mask, Slices, decimals
from streamkit.local.formats.binary import batched
from streamkit.local.records import LONG, TEXT, Records
from streamkit.local.shuffle.merge import Sorted
from streamkit.local.writables import java_number, java_string, longs, strings_of

# Takes one key's values and whether it is the combiner, and returns the values to write.
Fold = Callable[[Iterable[bytes], bool], list[str]]

SUM = b"LongValueSum:"
_INTEGER = re.compile(r"[+-]?\d{1,4000}").fullmatch
_DOUBLE = re.compile(
    r"([+-]?(?:NaN|Infinity))|([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)[dDfF]?"
).fullmatch
_HEX_DOUBLE = re.compile(
    r"([+-]?0[xX](?:[0-9a-fA-F]+\.?[0-9a-fA-F]*|\.[0-9a-fA-F]+)[pP][+-]?[0-9]{1,3})[dDfF]?"
).fullmatch


def _long(value: bytes) -> int:
    if value.isdigit() and len(value) < 19:
        return int(value)
    if not _INTEGER(text := java_string(value)) or not -(1 << 63) <= int(text) < 1 << 63:
        raise ValueError(f"{text!r} is not a 64-bit integer")
    return int(text)


def _double(value: bytes) -> float:
    text = java_string(value.strip(bytes(range(33))))
    if found := _DOUBLE(text):
        return float(found[1] or found[2])
    if found := _HEX_DOUBLE(text):
        return float.fromhex(found[1])
    raise ValueError(f"{text!r} is not a number")


def _wrapped(value: int) -> int:
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


def _added(numbers: Iterable[float]) -> float:
    total = 0.0
    for number in numbers:  # sum() compensates for rounding from Python 3.12 on, and Java does not
        total += number
    return total


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-be")


def _unique(values: Iterable[bytes], combining: bool) -> list[str]:
    items = set(map(java_string, set(values)))
    return sorted(items) if combining else [str(len(items))]


def _histogram(values: Iterable[bytes], combining: bool) -> list[str]:
    totals: Counter[str] = Counter()
    for value in values:
        item, tab, count = value.rpartition(b"\t")
        totals[java_string(item if tab else value)] += _long(count) if tab else 1
    if combining:
        return [f"{item}\t{_wrapped(total)}" for item, total in totals.items()]
    counts = sorted(map(_wrapped, totals.values()))
    mean = float(_wrapped(sum(counts))) / len(counts)
    deviation = math.sqrt(_added((count - mean) * (count - mean) for count in counts) / len(counts))
    summary = (len(counts), counts[0], counts[len(counts) // 2], counts[-1], java_number(mean), java_number(deviation))
    return ["\t".join(map(str, summary))]


FOLDS: dict[bytes, Fold] = {
    b"longvaluesum": lambda values, _: [str(_wrapped(sum(map(_long, values))))],
    b"longvaluemax": lambda values, _: [str(max(map(_long, values)))],
    b"longvaluemin": lambda values, _: [str(min(map(_long, values)))],
    b"doublevaluesum": lambda values, _: [java_number(_added(map(_double, values)))],
    b"stringvaluemax": lambda values, _: [max(map(java_string, values), key=_utf16)],
    b"stringvaluemin": lambda values, _: [min(map(java_string, values), key=_utf16)],
    b"uniqvaluecount": _unique,
    b"valuehistogram": _histogram,
}


def _starts(firsts: Mask) -> Ints:
    return np.flatnonzero(np.concatenate([[True], firsts[1:]]))


def _summed(records: Records, firsts: Mask) -> Records | None:
    """Add up a batch that holds nothing but plain LongValueSum records, which is what most jobs give."""
    if records.kinds != (TEXT, TEXT):
        raise StreamkitError("aggregate needs keys and values that are Text")
    starts = _starts(firsts)
    keys = records.keys.take(starts).slices
    kinds = Slices(keys.data, keys.starts, np.minimum(keys.starts + len(SUM), keys.ends)).take().data
    if kinds.tobytes() != SUM * keys.size or not (parsed := decimals(records.values)) or parsed[1]:
        return None
    return Records.joined(keys, strings_of(longs(np.add.reduceat(parsed[0], starts)), LONG))


def _groups(batch: Sorted) -> Iterable[tuple[bytes, list[bytes]]]:
    records, firsts = batch
    if sums := _summed(records, firsts):
        return zip(sums.keys.tolist(), ([total] for total in sums.values.tolist()))
    starts, values = _starts(firsts), records.values.tolist()
    spans = pairwise([*starts.tolist(), records.size])
    return zip(records.keys.take(starts).slices.tolist(), (values[start:end] for start, end in spans))


def _aggregate(combining: bool, batches: Iterator[Sorted]) -> Iterator[Records]:
    def pairs() -> Iterator[tuple[bytes, bytes]]:
        # A key's values may span batches.
        for key, parts in groupby(chain.from_iterable(map(_groups, batches)), itemgetter(0)):
            kind, colon, name = key.partition(b":")
            if not colon or (fold := FOLDS.get(kind.lower())) is None:
                fix = "start each key with a type and a colon, as in LongValueSum:word"
                raise StreamkitError(f"aggregate does not know the type of the key {java_string(key)!r:.200}", fix=fix)
            try:
                results = fold(chain.from_iterable(map(itemgetter(1), parts)), combining)
            except (ValueError, OverflowError) as error:
                raise StreamkitError(f"aggregate, at the key {java_string(key)!r:.200}: {error!s:.200}") from None
            for result in results:
                yield key if combining else java_string(name).encode(), result.encode()

    return batched(pairs(), (TEXT, TEXT))


def reducer(batches: Iterator[Sorted]) -> Iterator[Records]:
    return _aggregate(False, batches)


def combiner(batches: Iterator[Sorted]) -> Iterator[Records]:
    for batch in batches:  # a key that spans batches may well give several records
        yield from [sums] if (sums := _summed(*batch)) else _aggregate(True, iter([batch]))
