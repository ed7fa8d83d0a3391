#!/usr/bin/env -S python3 -m streamkit.task
"""The mean is taken last, from the totals."""

from totals import add

from streamkit import task


def summary(path, rows):
    calls, errors, ms = add(rows)
    yield path, {"calls": calls, "errors": errors, "mean_ms": round(ms / calls, 3)}


if __name__ == "__main__":
    task.run_reducer(summary)
