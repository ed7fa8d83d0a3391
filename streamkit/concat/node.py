"""The mapper of `concat --runner hadoop`: a folder in, its outcome out."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import streamkit.plan
from streamkit import task

LIBRARY = "library"  # the parts of streamkit that a bundle does not have


def outcomes(lines: Iterator[str]) -> Iterator[tuple[str, Any]]:
    streamkit.__path__.append(os.path.abspath(LIBRARY))
    streamkit.plan.__path__.append(os.path.abspath(f"{LIBRARY}/plan"))
    from streamkit.concat.lock import Overtaken
    from streamkit.concat.model import Folder, Options
    from streamkit.concat.visit import visit
    from streamkit.storage import locate

    job = json.loads(task.param("concat"))
    storage, _ = locate(*job["location"])
    attempt = int(task.setting("mapreduce.task.attempt.id").rpartition("_")[2])
    options = Options(**job["options"])._replace(attempt=attempt)
    for line in lines:
        folder = Folder(*json.loads(line))
        task.status(ascii(folder.path))
        try:
            outcome = visit(storage, folder, options, yielding=True)
        except Overtaken as error:  # by failing, this attempt leaves the report to the one that did the work
            raise task.TaskError(f"{folder.path!a}: {error.cause}") from None
        task.count(f"folders {outcome.status}")
        yield outcome.status, json.dumps(asdict(outcome))


if __name__ == "__main__":
    task.run_mapper(outcomes, stream=True)
