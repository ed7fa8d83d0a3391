from streamkit import task


def event(line):
    user, number, payload = line.split("\t")
    yield (user, int(number) % 3), {"n": int(number), "tags": [payload[:4], payload[4:8]]}


def summary(key, events):
    events = list(events)
    yield key, {"top": max(event["n"] for event in events), "tag": min(event["tags"][0] for event in events)}


if __name__ == "__main__":
    if task.setting("mapreduce.task.ismap") == "true":
        task.run_mapper(event)
    else:
        task.run_reducer(summary)
