#!/usr/bin/env -S python3 -m streamkit.task
"""A team's tickets, their minutes in all, and the longest."""

from streamkit import task


def workload(team, times):
    tickets = total = longest = 0
    for minutes in times:
        tickets, total, longest = tickets + 1, total + minutes, max(longest, minutes)
    yield team, (tickets, total, longest)


if __name__ == "__main__":
    task.run_reducer(workload)
