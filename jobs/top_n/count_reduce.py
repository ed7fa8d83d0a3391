#!/usr/bin/env -S python3 -m streamkit.task
"""How often each search was made."""

from streamkit import task


def total(query, counts):
    yield query, sum(counts)


if __name__ == "__main__":
    task.run_reducer(total)
