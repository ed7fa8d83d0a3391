"""Validates finished merges again, without changing anything."""

from __future__ import annotations

from streamkit.concat import reading, records, validate
from streamkit.concat.batch import Batch, Workspace
from streamkit.concat.manifest import Manifest
from streamkit.concat.model import Options, Outcome, Proof
from streamkit.concat.tally import Tally
from streamkit.errors import StreamkitError


def _check(batch: Batch, made: Manifest, folder: str, id_field: str, notes: list[str]) -> tuple[Proof, str]:
    """Return how a merged file in `folder` compares, and what is wrong with it."""
    storage, path, meter = batch.space.storage, f"{folder}/{made.part.name}", reading.Meter()
    present = storage.stat(path)
    merged = records.blocks(path, records.decompressed(path, meter.over(storage.read(path)))) if present else ()
    retired = storage.entries(batch.old) if batch.state == "kept" else []
    if len(retired) >= len(made.sources):
        proof = validate.compare(reading.source_text(storage, batch.old, retired), merged, id_field)
        detail = validate.describe(proof)
    else:
        notes.append(f"the sources of {made.part.name} are purged, so it was checked against its manifest")
        proof = Proof(source_records=made.records)
        with Tally() as ids:
            for found in map(records.split, merged):
                proof.merged_records += len(found)
                ids.add(records.ids(found, id_field))
            validate.count_ids(proof, ids, id_field)
        surplus = proof.merged_records - made.records
        proof.lost, proof.added = max(0, -surplus), max(0, surplus)
        proof.corrupted = int(not surplus and meter.stored(made.part.name) != made.part)
        detail = f"{validate.describe(proof)}, at the least"
    if not present:
        return proof, f"{path} is missing"
    if meter.stored(made.part.name) != made.part:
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
