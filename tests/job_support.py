"""Small jobs, written as their users would write them."""

import yaml
from support import script, write

PAIRS = 'task.run_mapper(lambda line: [(line.split(",")[0], int(line.split(",")[1]))])'
WORDS = "task.run_mapper(lambda line: [(word, 1) for word in line.split()])"
TOTAL = "task.run_reducer(lambda key, values: [(key, sum(values))])"


def job(
    folder, mapper=WORDS, reducer=TOTAL, data="a b a\n", expected="a\t2\nb\t1\n", step=(), case=(), files=(), **top
):
    """Write a one-step job with one test. `step`, `case` and `top` add to the three levels of job.yaml."""
    steps = [{"mapper": "map.py", "reducer": "reduce.py", **dict(step)}]
    tests = [{"input": "in.txt", "expected": "expected.tsv", **dict(case)}]
    spec = {"input": "in.txt", "output": "out", "steps": steps, "tests": tests, **top}
    own = {"map.py": script(mapper), "reduce.py": script(reducer), "in.txt": data, "expected.tsv": expected}
    return write(folder, {"job.yaml": yaml.safe_dump(spec, sort_keys=False), **own, **dict(files)})


def said(done):
    return done.stdout.decode() + done.stderr
