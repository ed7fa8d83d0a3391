"""Compares merged records with their sources, by id, size and digest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from heapq import nsmallest
from itertools import repeat
from typing import Any

from streamkit.concat import records
from streamkit.concat.model import EXAMPLES, Proof
from streamkit.concat.tally import Tally, aligned


def _found(proof: Proof, name: str, counts: Counter[Any]) -> None:
    """Records without an id are never shown, since their content may be confidential."""
    setattr(proof, name, getattr(proof, name) + sum(counts.values()))
    if ids := [key for key in counts if isinstance(key, str)]:
        proof.examples[name] = nsmallest(EXAMPLES, [*proof.examples.get(name, []), *ids])


def _count_ids(proof: Proof, ids: Tally, id_field: str) -> None:
    for (counts,) in aligned(ids):
        if sum(counts.values()) > len(counts):
            _found(proof, "duplicates", Counter({key: count - 1 for key, count in counts.items() if count > 1}))
        if id_field and bytes in set(map(type, counts)):
            proof.without_id += sum(count for key, count in counts.items() if isinstance(key, bytes))


def survey(merged: Iterable[bytes], id_field: str) -> Proof:
    """Count records and ids. That is all there is to do for text that has the digest of its sources."""
    proof = Proof()
    with Tally() as ids:
        for found in map(records.split, merged):
            proof.merged_records += len(found)
            ids.add(records.ids(found, id_field))
        _count_ids(proof, ids, id_field)
    return proof


def compare(sources: Iterable[bytes], merged: Iterable[bytes], id_field: str) -> Proof:
    """Match the records of two streams of blocks, in any order and with their repeats.

    Of those left over, two with one id are a corrupted record. The rest were lost or added.
    """
    proof = Proof()
    with Tally() as ids, Tally() as before, Tally() as after, Tally() as missing, Tally() as surplus:
        for found in map(records.split, sources):
            keys = records.ids(found, id_field)
            ids.add(keys)
            before.add(zip(keys, map(len, found), map(records.digest, found)))
            proof.source_records += len(found)
        for found in map(records.split, merged):
            after.add(zip(records.ids(found, id_field), map(len, found), map(records.digest, found)))
            proof.merged_records += len(found)
        _count_ids(proof, ids, id_field)
        for old, new in aligned(before, after):
            if old.items() != new.items():
                for tally, left in ((missing, old - new), (surplus, new - old)):
                    for (key, _, _), count in left.items():
                        tally.add(repeat(key, count))
        for old, new in aligned(missing, surplus):
            _found(proof, "corrupted", old & new)
            _found(proof, "lost", old - new)
            _found(proof, "added", new - old)
    return proof


def describe(proof: Proof) -> str:
    return (
        f"{proof.source_records:,} records in the sources and {proof.merged_records:,} merged; "
        f"{proof.corrupted:,} corrupted, {proof.lost:,} lost, {proof.added:,} added"
    )
