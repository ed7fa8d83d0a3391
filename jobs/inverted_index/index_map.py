#!/usr/bin/env -S python3 -m streamkit.task
"""Counts each word in each file."""

import re

from streamkit import task

with open("stopwords.txt", encoding="utf-8-sig") as listed:
    STOPWORDS = set(listed.read().split())
FILE = task.input_name()


def occurrences(line):
    for word in re.findall(r"\w+", line.lower()):
        if word not in STOPWORDS:
            yield (word, FILE), 1


if __name__ == "__main__":
    task.run_mapper(occurrences, combiner=sum)
