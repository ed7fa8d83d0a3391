import json
import sys
from itertools import groupby
from operator import itemgetter

if sys.argv[1] == "map":
    for line in sys.stdin:
        user, number, payload = line.split("\t")
        print(f"{user},{int(number) % 3}\t{json.dumps({'n': int(number), 'tags': [payload[:4], payload[4:8]]})}")
else:
    for key, rows in groupby((line.split("\t") for line in sys.stdin), itemgetter(0)):
        events = [json.loads(row[1]) for row in rows]
        summary = {"top": max(event["n"] for event in events), "tag": min(event["tags"][0] for event in events)}
        print(*key.split(","), json.dumps(summary), sep="\t")
