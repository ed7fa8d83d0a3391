"""The two entry points, which connect a user's function to the task's input and output."""

from __future__ import annotations

import gc
import os
from itertools import chain, groupby, starmap
from operator import itemgetter

from . import failure, guard, keys, plain, reading, report, writing
from .combine import combined
from .context import under_hadoop
from .errors import TaskError
from .hot import watched
from .shaking import shaken
from .skipping import forgiving
from .wire import Wire, reducer_follows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any, Literal

    Pairs = Iterable[tuple[Any, Any]]

started = False
as_combiner = False


def run_mapper(
    mapper: Callable[..., Pairs],
    *,
    combiner: Callable[[list[Any]], Any] | None = None,
    takes: Literal["line", "bytes", "block", "pair", "json", "csv"] = "line",
    columns: Sequence[str] = (),
    stream: bool = False,
) -> None:
    """Call `mapper` on each input item and write the (key, value) pairs that it yields.

    `takes` names the item: a str line, a bytes line, a bytes block of whole lines, the previous step's key and
    value as two arguments, a line's JSON value, or a CSV row as a dict, whose header has the given `columns`.
    With `stream`, `mapper` is called once, with an iterator of all the items.
    `combiner` turns a list of one key's values into one value, and may run any number of times.
    """

    def where(source: reading.Source) -> dict[str, Any]:
        number, item = source.record()
        return {} if item is None or takes == "block" else {"number": number, "record": f"{item!r:.{failure.SHOWN}}"}

    guarded(lambda source, output: map_all(source, output, mapper, combiner, takes, columns, stream), where)


def map_all(
    source: reading.Source,
    output: int,
    mapper: Callable[..., Pairs],
    combiner: Callable[[list[Any]], Any] | None = None,
    takes: str = "line",
    columns: Sequence[str] = (),
    stream: bool = False,
) -> None:
    _check_choice(takes, ("line", "bytes", "block", "pair", "json", "csv"))
    if columns and (takes != "csv" or isinstance(columns, str)):
        raise TaskError('columns= is a list of names, and goes with takes="csv"')
    wire = Wire()
    items = unread = reading.mapper_items(source, "line" if takes in ("json", "csv") else takes, wire.input)
    if takes in ("json", "csv"):
        from . import structured

        items = structured.csv_rows(items, source, columns) if takes == "csv" else structured.json_values(items, source)
    each = mapper if takes == "block" else forgiving(mapper, source)
    results = starmap(each, items) if takes == "pair" else map(each, items)
    pairs = _flattened([mapper(items)] if stream else results)
    batches = combined(pairs, fold) if (fold := shaken(combiner)) and reducer_follows() else [pairs]
    sink = _shuffle_sink(output, wire)
    _pump(batches, source, sink, unread, stream)
    if wire.shuffle and under_hadoop():
        report.count(report.WRITTEN, source.written(), report.GROUP)


def run_reducer(
    reducer: Callable[..., Pairs], *, takes: Literal["text", "bytes"] = "text", stream: bool = False
) -> None:
    """Call `reducer` with each key and a lazy iterator of its values, and write the pairs that it yields.

    Plain input comes as str, or as bytes if `takes` says so; typed input comes as the mapper yielded it.
    With `stream`, `reducer` is called once, with an iterator of (key, values).
    """
    in_hand: dict[str, Any] = {}

    def where(source: reading.Source) -> dict[str, Any]:
        if not in_hand:
            return {}
        note = "" if Wire().shuffle else " (the input is plain text, so keys and values are str)"
        return {"key": f"{in_hand['key']!r:.{failure.SHOWN}}{note}"}

    guarded(lambda source, output: reduce_all(source, output, in_hand, reducer, takes, stream), where)


def reduce_all(
    source: reading.Source,
    output: int,
    in_hand: dict[str, Any],
    reducer: Callable[..., Pairs],
    takes: str = "text",
    stream: bool = False,
) -> None:
    """`in_hand` holds the current "key", for whoever reports an error."""
    _check_choice(takes, ("text", "bytes"))
    wire = Wire()
    records = reading.reducer_records(source, wire.shuffle, wire.group_fields, len(wire.descending))
    groups = _groups(records, wire, takes == "bytes", in_hand)
    if as_combiner:
        sink = _shuffle_sink(output, wire)
    else:
        groups = watched(groups, source, wire)
        sink = _sink(output, wire.output, keys.encode if wire.output else plain.encode)
    pairs = _flattened([reducer(groups)] if stream else starmap(reducer, groups))
    _pump([pairs], source, sink, records, stream)
    if wire.shuffle and under_hadoop() and not as_combiner:
        report.count(report.ACCEPTED, source.accepted, report.GROUP)


def _groups(
    records: Iterable[tuple[str, Any]], wire: Wire, as_bytes: bool, in_hand: dict[str, Any]
) -> Iterator[tuple[Any, Iterator[Any]]]:
    typed, value_of, escape = bool(wire.shuffle), itemgetter(1), keys.ESCAPE
    key: Any
    for key, group in groupby(records, itemgetter(0)):
        items = map(value_of, group)
        if typed:
            if key < " " or escape in key:
                key = keys.decode(key)
        else:
            key = tuple(key.split("\t")) if wire.group_fields > 1 else key
            if as_bytes:
                key, items = _to_bytes(key), map(_to_bytes, items)
        in_hand["key"] = key
        yield key, items
    in_hand.clear()


def _to_bytes(text: Any) -> Any:
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else tuple(map(_to_bytes, text))


def _check_choice(takes: str, choices: tuple[str, ...]) -> None:
    if takes not in choices:
        raise TaskError(f"takes={takes!r} is not one of {', '.join(map(repr, choices))}")


def _flattened(results: Iterable[Pairs]) -> Pairs:
    """Look at the first pair on the way, since a two-letter str would otherwise pass for a key and a value."""
    results = iter(results)
    for pairs in map(iter, results):
        for first in pairs:
            if not isinstance(first, (tuple, list)) or len(first) != 2:
                raise TaskError(f"expected a (key, value) pair, not {first!r:.200}\n  fix: write `yield key, value`")
            return chain.from_iterable(chain([[first], pairs], results))
    return ()


def _sink(output: int, prefix: str, encode_key: Callable[[Any], str], checked: bool = False) -> writing.Sink:
    if prefix and guard.claimed_late:
        os.write(output, b"\n")  # ends any line that the script's imports left open
    return writing.Sink(output, prefix, encode_key, checked)


def _shuffle_sink(output: int, wire: Wire) -> writing.Sink:
    if wire.descending:
        encode = writing.sort_key_encoder(bool(wire.shuffle), wire.group_fields, wire.descending)
        return _sink(output, wire.shuffle, encode, checked=True)
    if wire.shuffle:
        return _sink(output, wire.shuffle, keys.encode)
    return _sink(output, "", writing.plain_shuffle_key if reducer_follows() else plain.encode)


def _pump(
    batches: Iterable[writing.Batch], source: reading.Source, sink: writing.Sink, unread: Iterator[Any], stream: bool
) -> None:
    source.written = sink.written
    try:
        for batch in batches:
            sink.write(batch)
    finally:
        sink.stream.flush()
    if not (stream or source.finished):
        raise TaskError("the function raised StopIteration, probably from next() on an iterator that had ended")
    for _ in unread:  # Hadoop fails a task that leaves input unread
        pass


progress: list[Callable[[], int]] = []  # further numbers whose change shows that the task is alive


def guarded(work: Callable[[reading.Source, int], None], where: Callable[[reading.Source], dict[str, Any]]) -> None:
    global started
    started = True
    output = guard.claim_stdout()
    # Records make many short-lived containers and no cycles, so frequent collections only cost time.
    gc.set_threshold(max(gc.get_threshold()[0], 200_000))
    source = None
    try:
        source = reading.Source(guard.claim_stdin())
        report.keep_alive(lambda: [position() for position in (source.position, source.written, *progress)])
        work(source, output)
    except SystemExit as stop:
        if stop.code:
            raise
        failure.fail(TaskError("the function called sys.exit(0) part-way\n  fix: return, with stream=True"))
    except Exception as error:
        if isinstance(error, BrokenPipeError) and not under_hadoop() and _raised_by_sink(error):
            os._exit(141)  # as if by SIGPIPE: `head` has seen enough
        failure.fail(error, **(where(source) if source else {}))
    finally:
        report.flush()


def _raised_by_sink(error: BaseException) -> bool:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return trace is not None and trace.tb_frame.f_globals.get("__package__") == __package__
