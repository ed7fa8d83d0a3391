# Calls, errors and mean latency for each endpoint, from events in JSON Lines.
name: jsonl_events
input: data/
output: out/
steps:
  - mapper: events_map.py
    reducer: events_reduce.py
    reducers: 2
tests:
  - input: data/
    expected: expected/endpoints.tsv
    tolerance: 0.001
    counters:
      other events: 2
