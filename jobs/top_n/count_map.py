#!/usr/bin/env -S python3 -m streamkit.task
"""Each line is one search."""

from streamkit import task


def searches(line):
    if query := " ".join(line.lower().split()):
        yield query, 1


if __name__ == "__main__":
    task.run_mapper(searches, combiner=sum)
