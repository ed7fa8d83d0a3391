"""The job that `streamkit init` writes."""

import json
from pathlib import Path

from streamkit.errors import StreamkitError

_JOB = """\
# Paths start at this file's folder.
name: {name}
input: data/
output: out/
steps:
  - mapper: mapper.py
    reducer: reducer.py
    reducers: 2
tests:  # `streamkit test` runs these, and `streamkit test --update` records the expected files
  - input: data/
    expected: expected/sample.tsv
"""

_SCRIPT = """\
#!/usr/bin/env -S python3 -m streamkit.task
from streamkit import task


{function}


if __name__ == "__main__":
    task.{call}
"""

_MAPPER = '''\
def words(line):
    """Called for each line of input. Yield any number of (key, value) pairs."""
    for word in line.lower().split():
        yield word, 1'''

_REDUCER = '''\
def total(word, counts):
    """Called for each key, with an iterator of its values in no particular order."""
    yield word, sum(counts)'''


def write_job(folder: Path) -> list[Path]:
    """Write the job, unless that would replace anything. Return its files."""
    files = {
        "job.yaml": _JOB.format(name=json.dumps(folder.resolve().name or "job", ensure_ascii=False)),
        "mapper.py": _SCRIPT.format(function=_MAPPER, call="run_mapper(words, combiner=sum)"),
        "reducer.py": _SCRIPT.format(function=_REDUCER, call="run_reducer(total)"),
        "data/sample.txt": "The tide comes in\nthe tide goes out\nthe boats come in\n",
        "expected/sample.tsv": "boats\t1\ncome\t1\ncomes\t1\ngoes\t1\nin\t2\nout\t1\nthe\t3\ntide\t2\n",
    }
    for name in files:
        if (taken := folder / Path(name).parts[0]).exists() or taken.is_symlink():
            raise StreamkitError(f"{taken} already exists", fix="choose a new folder")
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o777 if text.startswith("#!") else 0o666, exist_ok=False)
        path.write_text(text, "utf-8", "replace")
    return [folder / name for name in files]
