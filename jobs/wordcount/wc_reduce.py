#!/usr/bin/env -S python3 -m streamkit.task
from streamkit import task


def total(word, counts):
    yield word, sum(counts)


if __name__ == "__main__":
    task.run_reducer(total)
