#!/usr/bin/env -S python3 -m streamkit.task
"""A file that was read in several splits comes with several counts."""

from streamkit import task


def postings(word, files):
    counts = {}
    for name, count in files:
        counts[name] = counts.get(name, 0) + count
    yield word, counts


if __name__ == "__main__":
    task.run_reducer(postings)
