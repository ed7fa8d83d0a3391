# Requests and bytes for each HTTP status. The mapper's remarks go to its log, and the reducer is its own combiner.
name: awk
input: data/
output: out/
steps:
  - mapper: {command: awk -f status.awk, prefix: "@@"}
    combiner: awk -f total.awk
    reducer: awk -f total.awk
    reducers: 2
tests:
  - input: data/
    expected: expected/statuses.tsv
    counters:
      streamkit:
        Stray lines dropped: 1
