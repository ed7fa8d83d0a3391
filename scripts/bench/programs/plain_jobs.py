#!/usr/bin/env python3
"""The example jobs as one would write them for a pipeline, without streamkit. The argument names the task."""

import csv
import heapq
import json
import os
import re
import sys
from datetime import datetime
from functools import cache
from itertools import groupby
from operator import itemgetter
from time import gmtime, strftime

write = sys.stdout.write


def groups(fields):
    return groupby((line[:-1].split("\t", fields - 1) for line in sys.stdin), itemgetter(0))


def input_name():
    return os.path.basename(os.environ["mapreduce_map_input_file"])  # noqa: SIM112


def top_n_map():
    for line in sys.stdin:
        if query := " ".join(line.lower().split()):
            write(f"{query}\t1\n")


def top_n_reduce():
    totals = ((-sum(int(row[1]) for row in rows), query) for query, rows in groups(2))
    for rank, (negated, query) in enumerate(heapq.nsmallest(5, totals), 1):
        write(f"{rank}\t{query}\t{-negated}\n")


def inverted_index_map():
    name, stopwords = input_name(), {"a", "and", "at", "in", "is", "the"}
    for line in sys.stdin:
        for word in re.findall(r"\w+", line.lower()):
            if word not in stopwords:
                write(f"{word}\t{name}\n")


def inverted_index_reduce():
    for word, rows in groups(2):
        counts = {}
        for _, name in rows:
            counts[name] = counts.get(name, 0) + 1
        write(f"{word}\t{json.dumps(counts, sort_keys=True)}\n")


def join_map():
    customers = input_name().startswith("customers")
    for line in sys.stdin:
        first, second, third = line.split("\t")
        write(f"{first}\tc\t{second}\t{third}" if customers else f"{second}\to\t{first}\t{third}")


def join_reduce():
    for _, rows in groups(4):
        details = None
        for _, table, first, second in rows:
            if table == "c":
                details = f"{first}\t{second}"
            elif details:
                write(f"{first}\t{second}\t{details}\n")


def sessions_map():
    request = re.compile(r'(\S+) \S+ \S+ \[([^:]+):(\d\d):(\d\d):(\d\d) (\S+)\] "\S+ (\S+)[^"]*" \d')
    midnight = cache(lambda day: int(datetime.strptime(day, "%d/%b/%Y%z").timestamp()))
    for line in sys.stdin:
        visitor, day, hours, minutes, seconds, zone, page = request.match(line).groups()
        write(f"{visitor}\t{midnight(day + zone) + int(hours) * 3600 + int(minutes) * 60 + int(seconds)}\t{page}\t\n")


def sessions_reduce():
    def finish():
        write(f"{visitor}\t{strftime('%Y-%m-%dT%H:%M:%SZ', gmtime(start))}\t{end - start}\t{pages}\t{landing}\n")

    for visitor, rows in groups(4):  # noqa: B007
        start = end = pages = 0
        for _, time, page, _ in rows:
            time = int(time)
            if time - end > 1800:
                if pages:
                    finish()
                start, pages, landing = time, 0, page
            end, pages = time, pages + 1
        finish()


def jsonl_events_map():
    for event in map(json.loads, sys.stdin):
        if event["type"] == "request":
            write(f"{event['path']}\t{int(event['status'] >= 500)}\t{event['ms']}\n")


def jsonl_events_reduce():
    for path, rows in groups(3):
        calls = errors = total = 0
        for _, error, ms in rows:
            calls, errors, total = calls + 1, errors + int(error), total + float(ms)
        write(f"{path}\t{json.dumps({'calls': calls, 'errors': errors, 'mean_ms': round(total / calls, 3)})}\n")


def csv_tickets_map():
    from unicodedata import normalize

    for row in csv.DictReader(sys.stdin):
        write(f"{normalize('NFKC', row['team']).strip(' .').capitalize()}\t{int(row['minutes'])}\n")


def csv_tickets_reduce():
    for team, rows in groups(2):
        times = [int(row[1]) for row in rows]
        write(f"{team}\t{len(times)}\t{sum(times)}\t{max(times)}\n")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
