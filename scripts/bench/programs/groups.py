from streamkit import task


def length(line):
    yield line[:10], len(line)


def total(key, lengths):
    yield key, sum(lengths)


if __name__ == "__main__":
    if task.setting("mapreduce.task.ismap") == "true":
        task.run_mapper(length)
    else:
        task.run_reducer(total)
