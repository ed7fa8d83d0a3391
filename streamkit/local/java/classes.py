"""Finds the implementation of a mapper, combiner or reducer class, or refuses it by name."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from streamkit.errors import StreamkitError
from streamkit.local import writables
from streamkit.local.columns import Strings
from streamkit.local.records import LONG, TEXT, Records
from streamkit.local.shuffle.merge import Sorted
from streamkit.plan.model import AGGREGATE, AGGREGATE_COMBINER
from streamkit.plan.settings import LIB, Settings

Mapper = Callable[[Iterable[Records]], Iterable[Records]]
Reducer = Callable[[Iterator[Sorted]], Iterable[Records]]

IDENTITY_MAPPER, IDENTITY_REDUCER = LIB + "IdentityMapper", LIB + "IdentityReducer"
FIELD_SELECTION = LIB + "FieldSelectionMapReduce"


def mapper(name: str, settings: Settings) -> Mapper:
    if name == FIELD_SELECTION:
        from streamkit.local.java.fieldselection import FieldSelection

        return FieldSelection(settings, "map")
    each = {IDENTITY_MAPPER: lambda batch: batch, LIB + "InverseMapper": _inverse, LIB + "TokenCountMapper": _tokens}
    if name not in each:
        raise _refusal("mapper", name)
    return lambda batches: map(each[name], batches)


def reducer(name: str, settings: Settings) -> Reducer:
    if name in (AGGREGATE.name, AGGREGATE_COMBINER.name):
        from streamkit.local.java import aggregate

        return aggregate.reducer if name == AGGREGATE.name else aggregate.combiner
    if name == FIELD_SELECTION:
        from streamkit.local.java.fieldselection import FieldSelection

        select = FieldSelection(settings, "reduce")
        return lambda batches: select(batch for batch, _ in batches)
    if name == LIB + "LongSumReducer":
        return _long_sum
    if name != IDENTITY_REDUCER:
        raise _refusal("reducer or combiner", name)
    return lambda batches: (batch for batch, _ in batches)


def _refusal(role: str, name: str) -> StreamkitError:
    return StreamkitError(f"the Java class {name} is not supported as a {role}", fix="run the job on Hadoop")


def _need_values(batch: Records, kind: str, name: str) -> None:
    if batch.kinds[1] != kind:
        raise StreamkitError(f"{name} needs values that are {kind}, not {batch.kinds[1]}")


def _inverse(batch: Records) -> Records:
    return Records.joined(batch.values, batch.keys, (batch.kinds[1], batch.kinds[0]))


def _tokens(batch: Records) -> Records:
    _need_values(batch, TEXT, "TokenCountMapper")
    text = writables.java_string(b"\n".join(batch.values.tolist())).encode()
    words = Strings.of(re.findall(rb"[^ \t\n\r\f]+", text)).slices
    return Records.joined(words, writables.longs(np.ones(words.size, np.int64)), (TEXT, LONG))


def _long_sum(batches: Iterator[Sorted]) -> Iterator[Records]:
    held = None  # the last sum, which the next batch may continue
    for batch, firsts in batches:
        _need_values(batch, LONG, "LongSumReducer")
        starts = np.flatnonzero(np.concatenate([[True], firsts[1:]]))
        sums = np.add.reduceat(batch.values.take().data.view(">i8").astype(np.int64), starts)
        if held and firsts[0]:
            yield held
        elif held:
            sums[:1] += held.values.take().data.view(">i8")
        totals = Records.joined(batch.keys.take(starts).slices, writables.longs(sums), batch.kinds)
        yield totals.cut(0, totals.size - 1)
        held = totals.cut(totals.size - 1, totals.size)
    if held:
        yield held
