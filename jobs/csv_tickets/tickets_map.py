#!/usr/bin/env -S python3 -m streamkit.task
"""The header may have other columns too, in any order."""

from streamkit import task


def minutes(row):
    yield row["team"].strip(), int(row["minutes"])


if __name__ == "__main__":
    task.run_mapper(minutes, takes="csv", columns=["team", "minutes"])
