"""Merges sorted runs in bounded memory, with the same vectorised sort that made them.

All blocks are put in order of their first keys and loaded in that order, a chunk at a time. After a chunk is sorted,
whatever precedes the first record of its last block is final. At most one block of each run is read again.
"""

from collections.abc import Iterator

import numpy as np

from streamkit.local.columns import Mask, Strings, running_total, view
from streamkit.local.records import Records
from streamkit.local.shuffle.comparators import Comparator
from streamkit.local.shuffle.ordering import Order
from streamkit.local.shuffle.store import BLOCK, ROW_WEIGHT, Run, Segment, Store, load

CHUNK = 8 << 20
MIN_FAN_IN = 8

Chain = list[Segment]  # segments that continue one another's order
Sorted = tuple[Records, Mask]  # with the places where the comparator sees a new key


def _width(chain: Chain) -> int:
    return max(min(segment.run.block, segment.weight) for segment in chain)


def narrowed(chains: list[Chain], sort: Comparator, store: Store, limit: int) -> list[Chain]:
    """Merge neighbours until one block of each chain weighs no more than `limit` in all."""
    block = BLOCK
    while len(chains) > MIN_FAN_IN and sum(map(_width, chains)) > limit:
        groups: list[list[Chain]] = [[]]
        width, block = 0, min(16 * block, CHUNK // MIN_FAN_IN)
        for chain in chains:
            width += _width(chain)
            if width > limit and len(groups[-1]) >= MIN_FAN_IN:
                groups.append([])
                width = _width(chain)
            groups[-1].append(chain)
        chains = [[kept(store, records, firsts, block) for records, firsts in merge(group, sort)] for group in groups]
    return chains


def kept(store: Store, records: Records, firsts: Mask | None = None, block: int = BLOCK) -> Segment:
    """Store a batch that belongs to one partition."""
    segment = Run(store, records, np.array([0, records.size]), firsts, block).segment(0)
    assert segment
    return segment


def _ordered(segments: list[Segment], sort: Comparator) -> tuple[Records, Order]:
    """Load and sort. Where runs are mostly repeats, only the first of each stretch of equal keys takes part."""
    records, firsts = load(segments)
    keys = records.keys
    if 2 * np.count_nonzero(firsts) > records.size:
        return records, sort(keys)
    heads = np.flatnonzero(firsts)
    order = sort(keys.part(heads))
    sizes = np.diff(heads, append=records.size)[order.rows]
    places = running_total(sizes)[:-1]
    firsts[:] = False
    firsts[places] = order.firsts
    return records, Order(np.repeat(heads[order.rows] - places, sizes) + np.arange(records.size), firsts)


def merge(chains: list[Chain], sort: Comparator) -> Iterator[Sorted]:
    """Yield all records in order. Equal keys keep the order of their chains."""
    segments = [segment for chain in chains for segment in chain]
    chunk = max(CHUNK, 3 * sum(map(_width, chains)))
    if sum(segment.weight for segment in segments) <= chunk:
        if segments:
            records, order = _ordered(segments, sort)
            yield records.take(order.rows), order.firsts
        return

    tables, heads = zip(*(segment.fences() for segment in segments))
    starts, ends = np.concatenate([table[:-1] for table in tables]), np.concatenate([table[1:] for table in tables])
    owners = np.repeat(np.arange(len(segments), dtype=np.int32), [len(table) - 1 for table in tables])
    del tables
    sizes = ends - starts
    blocks = sort(Strings(view(b"".join(heads)), running_total(sizes[:, 2])).slices).rows
    weights = np.cumsum((sizes[:, 1] + ROW_WEIGHT * sizes[:, 0])[blocks])
    done = np.array([(segment.row, segment.byte) for segment in segments])
    loaded, first = done.copy(), 0
    del heads, sizes
    while first < len(blocks):
        last = max(first + 1, int(np.searchsorted(weights, weights[first] + chunk)))
        batch = blocks[first : last + 1]
        np.maximum.at(loaded, owners[batch], ends[batch, :2])
        active = np.flatnonzero(loaded[:, 0] > done[:, 0])
        spans = zip(active.tolist(), done[active].tolist(), loaded[active].tolist())
        parts = [Segment(segments[n].run, low[0], high[0], low[1], high[1]) for n, low, high in spans]
        records, (rows, firsts) = _ordered(parts, sort)
        if last < len(blocks):
            places, owner = running_total(loaded[active, 0] - done[active, 0]), owners[blocks[last]]
            sentinel = places[np.searchsorted(active, owner)] + starts[blocks[last], 0] - done[owner, 0]
            final = int(np.argmax(rows == sentinel))
            waiting = np.bincount(np.searchsorted(places, rows[final:], "right") - 1, minlength=len(active))
            taken = places[1:] - waiting
            done[active, 0] += taken - places[:-1]
            done[active, 1] += records.offsets[taken] - records.offsets[places[:-1]]
            rows, firsts = rows[:final], firsts[:final]
        yield records.take(rows), firsts
        first = last
