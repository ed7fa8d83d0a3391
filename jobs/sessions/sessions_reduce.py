#!/usr/bin/env -S python3 -m streamkit.task
"""A visitor's requests arrive in order of time, so a visit ends at the first long pause."""

from time import gmtime, strftime

from streamkit import task

GAP = int(task.param("gap", "1800"))


def visit(start, end, pages, landing):
    return strftime("%Y-%m-%dT%H:%M:%SZ", gmtime(start)), end - start, pages, landing


def visits(visitor, requests):
    (start, landing), _ = next(requests)
    end, pages = start, 1
    for (time, page), _ in requests:
        if time - end > GAP:
            yield visitor, visit(start, end, pages, landing)
            start, pages, landing = time, 0, page
        end, pages = time, pages + 1
    yield visitor, visit(start, end, pages, landing)


if __name__ == "__main__":
    task.run_reducer(visits)
