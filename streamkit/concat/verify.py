"""Validates finished merges again, without changing anything."""

from __future__ import annotations

from streamkit.concat import reading, records, validate
from streamkit.concat.batch import Batch, Workspace
from streamkit.concat.manifest import Manifest
from streamkit.concat.model import Options, Outcome, Proof
from streamkit.concat.reading import ReadBack
from streamkit.errors import StreamkitError


def _check(batch: Batch, made: Manifest, folder: str, id_field: str, notes: list[str]) -> tuple[Proof, str]:
    """Return how a merged file in `folder` compares, and what is wrong with it."""
    storage, name = batch.space.storage, made.part.name
    if not storage.stat(path := f"{folder}/{name}"):
        return Proof(source_records=made.records, lost=made.records), f"{path} is missing"
    copy = ReadBack(storage, path, name)
    proof = validate.survey(copy.blocks, id_field)
    intact = copy.raw.stored(name) == made.part
    retired = storage.entries(batch.old) if batch.state == "kept" else []
    if complete := len(retired) >= len(made.sources):
        text = reading.Meter()
        found = map(records.split, text.over(reading.source_text(storage, batch.old, retired)))
        proof.source_records = sum(map(len, found))
        if text.stored() != copy.text.stored():
            again = reading.source_text(storage, batch.old, retired)
            proof = validate.compare(again, ReadBack(storage, path, name).blocks, id_field)
    else:
        notes.append(f"the sources of {name} are purged, so it was checked against its manifest")
        surplus = proof.merged_records - made.records
        proof.source_records, proof.lost, proof.added = made.records, max(0, -surplus), max(0, surplus)
        proof.corrupted = int(not (surplus or intact))
    detail = validate.describe(proof) + ", at the least" * (not complete)
    if not intact:
        return proof, f"{path} has changed since it was merged: {detail}"
    return proof, "" if proof.holds else f"{path} is intact, but its retired sources have changed: {detail}"


def verify(space: Workspace, options: Options, outcome: Outcome) -> None:
    if space.batches("work", "purge"):
        raise StreamkitError("a run was interrupted here", fix="run streamkit concat without --verify to recover")
    manifests = {batch: batch.manifest() for batch in space.batches("kept", "json")}
    holders = {source.name: batch for batch, made in manifests.items() for source in made.sources}
    problems = []
    for batch, made in manifests.items():
        holder = holders.get(made.part.name)
        if holder and "json" in (batch.state, holder.state):
            continue
        folder = holder.old if holder else space.folder
        proof, problem = _check(batch, made, folder, options.id_field or made.id_field, outcome.notes)
        if problem or not holder:  # the records of a file that was merged again are counted with the later one
            outcome.proof.add(proof)
        problems += [problem] * bool(problem)
    if problems:
        raise StreamkitError("\n".join(problems))
    if manifests:
        outcome.status = "verified"
    else:
        outcome.notes.append("nothing here has been merged")
