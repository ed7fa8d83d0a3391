#!/usr/bin/env -S python3 -m streamkit.task
"""Reads the Common Log Format, and keys each request by visitor, time and page."""

import re
from datetime import datetime
from functools import cache

from streamkit import task

REQUEST = re.compile(r'(\S+) \S+ \S+ \[([^:]+):(\d\d):(\d\d):(\d\d) (\S+)\] "\S+ (\S+)[^"]*" \d')


@cache
def midnight(day, zone):
    return int(datetime.strptime(day + zone, "%d/%b/%Y%z").timestamp())


def requests(line):
    if found := REQUEST.match(line):
        visitor, day, hours, minutes, seconds, zone, page = found.groups()
        time = midnight(day, zone) + int(hours) * 3600 + int(minutes) * 60 + int(seconds)
        yield (visitor, time, page), None
    elif line.strip():
        raise ValueError("not a line of an access log")


if __name__ == "__main__":
    task.run_mapper(requests)
