#!/usr/bin/env -S python3 -m streamkit.task
"""Each request is one call, perhaps one error, and some milliseconds."""

from totals import add

from streamkit import task


def requests(event):
    if str(event["type"]).strip().lower() == "request":
        # A bad number fails here, where its line is known, and not later in the combiner.
        yield event["path"], (1, int(int(event["status"]) >= 500), float(event["ms"]))
    else:
        task.count("other events")


if __name__ == "__main__":
    task.run_mapper(requests, takes="json", combiner=add)
