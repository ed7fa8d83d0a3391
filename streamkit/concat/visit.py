"""All that a run does in one folder, on this machine or in a Hadoop task."""

from __future__ import annotations

from streamkit.concat import lock, sources, upkeep
from streamkit.concat.batch import Workspace
from streamkit.concat.manifest import Manifest
from streamkit.concat.merge import Changed, Invalid, Merge
from streamkit.concat.model import Folder, Options, Outcome, Proof
from streamkit.concat.verify import verify
from streamkit.errors import StreamkitError
from streamkit.storage import Entry, Storage

ROUNDS = 5


def visit(storage: Storage, folder: Folder, options: Options, yielding: bool = False) -> Outcome:
    """A failure is part of the outcome. With `yielding`, losing the folder to a later attempt is raised instead."""
    space, outcome = Workspace(storage, folder.path), Outcome(folder)
    try:
        if options.action == "verify":
            _list(space, outcome)
            lock.check_free(space)
            verify(space, options, outcome)
        else:
            (_plan if options.action == "dry-run" else _work)(space, options, outcome)
    except lock.Busy as error:
        if yielding and isinstance(error, lock.Overtaken):
            raise
        outcome.status, outcome.error = "busy", str(error)
    except StreamkitError as error:
        outcome.status, outcome.error = "failed", str(error)
        outcome.proof = error.proof if isinstance(error, Invalid) else outcome.proof
    except OSError as error:
        outcome.status, outcome.error = "failed", f"{error.filename or folder.path}: {error.strerror or error}"
    return outcome


def _list(space: Workspace, outcome: Outcome) -> list[Entry]:
    files = sources.visible(space.storage.entries(space.folder))
    outcome.files_before = outcome.files_after = len(files)
    outcome.bytes_before = outcome.bytes_after = sum(file.size for file in files)
    return files


def _plan(space: Workspace, options: Options, outcome: Outcome) -> None:
    outcome.notes += [f"would {chore}" for chore in upkeep.chores(space, options)]
    files = _list(space, outcome)
    if outcome.folder.chosen:
        chosen, notes = sources.choose(space.folder, files, options)
        outcome.notes += notes
        filled = options.target_size
        for file in chosen:
            outcome.status = "planned"
            outcome.files_after -= filled < options.target_size
            filled = file.size + filled * (filled < options.target_size)


def _work(space: Workspace, options: Options, outcome: Outcome) -> None:
    chores = upkeep.chores(space, options)
    if not (chores or outcome.folder.chosen):
        return
    with lock.held(space, options.run, options.attempt):
        unfinished = upkeep.recover(space, outcome)
        retired = upkeep.Retired(space, options)
        try:
            unfinished |= bool(chores) and retired.tend(outcome)
        finally:
            files = _list(space, outcome)
        # An earlier attempt at this Hadoop task may have died after its commit, and before its report.
        done = [made for made in retired.manifests.values() if made.run == options.run]
        for made in done:
            outcome.files_before += len(made.sources) - 1
            outcome.bytes_before += sum(source.size for source in made.sources) - made.part.size
            outcome.proof.add(Proof(made.records, made.records))
            outcome.status, outcome.proof.duplicates = "merged", made.duplicates
        if outcome.folder.chosen or unfinished:
            _merge(space, options, outcome, files, {made.part.name for made in done})


def _merge(space: Workspace, options: Options, outcome: Outcome, files: list[Entry], spared: set[str]) -> None:
    changed: set[str] = set()
    for _ in range(ROUNDS):
        files = [file for file in files if file.name not in spared]
        chosen, notes = sources.choose(space.folder, files, options, changed)
        merge = Merge(space, options)
        try:
            proof, manifests = merge.run(chosen)
        except Changed as change:
            changed |= change.names
            upkeep.recover(space, outcome)  # raises if the undoing failed
            files = sources.visible(space.storage.entries(space.folder))
        else:
            if merge.passed_over:
                notes = sources.choose(space.folder, files, options, changed | merge.passed_over)[1]
            outcome.notes += notes
            outcome.proof.add(proof)
            _count(outcome, manifests)
            return
    raise StreamkitError(f"files changed during each of {ROUNDS} tries at a merge", fix="raise --min-age")


def _count(outcome: Outcome, manifests: list[Manifest]) -> None:
    for made in manifests:
        outcome.status = "merged"
        outcome.files_after -= len(made.sources) - 1
        outcome.bytes_after -= sum(source.size for source in made.sources) - made.part.size
