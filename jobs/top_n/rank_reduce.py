#!/usr/bin/env -S python3 -m streamkit.task
"""The one reducer sees all the candidates, best first."""

from itertools import islice

from streamkit import task


def ranking(candidates):
    for rank, ((negated, query), _) in enumerate(islice(candidates, int(task.param("n"))), 1):
        yield rank, (query, -negated)


if __name__ == "__main__":
    task.run_reducer(ranking, stream=True)
