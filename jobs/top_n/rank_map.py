#!/usr/bin/env -S python3 -m streamkit.task
"""Only a task's own top N can be in the top N of all. Keys sort field by field, so the most frequent come first."""

from heapq import nsmallest

from streamkit import task


def candidates(totals):
    for key in nsmallest(int(task.param("n")), ((-count, query) for query, count in totals)):
        yield key, None


if __name__ == "__main__":
    task.run_mapper(candidates, takes="pair", stream=True)
