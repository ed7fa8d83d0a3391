"""Merges combiner output that is out of order, as Hadoop's heap does.

A combiner that changes keys is a bug, and sorting its output again would hide that until the job reaches a cluster.
A heap gives each record its turn when the largest key so far in its stream comes up. So that key stands in for the
record's own, which makes every stream sorted, and the usual merge applies.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from streamkit.local.columns import Slices, Strings, join
from streamkit.local.records import Records
from streamkit.local.shuffle.comparators import Comparator
from streamkit.local.shuffle.ordering import dense
from streamkit.local.writables import longs


def highest_so_far(batches: Iterable[Records], sort: Comparator) -> Iterator[tuple[Records, Slices | None]]:
    """Yield each batch with the keys that stand in for its own, or with None if it is in order."""
    highest = None
    for batch in batches:
        data, offsets = batch.keys.take()
        head = np.frombuffer(batch.key(0) if highest is None else highest, np.uint8)
        keys = Strings(np.concatenate([head, data]), np.concatenate([[0], offsets + len(head)]))
        ranks, places = dense(sort(keys.slices)).codes, np.arange(batch.size + 1)
        leaders = np.maximum.accumulate(np.where(ranks == np.maximum.accumulate(ranks), places, 0))
        highest = keys.take(leaders[-1:]).data.tobytes()
        yield batch, None if (leaders == places).all() else keys.take(leaders[1:]).slices


def wrapped(batch: Records, stand_ins: Slices | None) -> Records:
    whole = join(longs(batch.key_lengths), Strings(batch.data, batch.offsets))
    return Records.joined(stand_ins or batch.keys, whole.slices, batch.kinds)


def unwrapped(batch: Records) -> Records:
    data, starts, ends = batch.values
    key_lengths = Slices(data, starts, starts + 8).take().data.view(">i8").astype(np.int64)
    return Records(*Slices(data, starts + 8, ends).take(), key_lengths, batch.kinds)
