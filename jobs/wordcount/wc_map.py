#!/usr/bin/env -S python3 -m streamkit.task
from streamkit import task


def words(line):
    for word in line.split():
        yield word, 1


if __name__ == "__main__":
    task.run_mapper(words, combiner=sum)
