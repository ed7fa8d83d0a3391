# Compares two copies of a set of JSON documents by id. No output means that they agree.
name: reconcile
input: [data/source/, data/copy/]
output: out/
params:
  id: uuid
  # Whole names from the inputs' paths, which tell the two sides apart.
  source: data/source
  copy: data/copy
settings:
  mapreduce.input.fileinputformat.input.dir.recursive: "true"
steps:
  - mapper: reconcile_map.py
    reducer: reconcile_reduce.py
    reducers: 2
tests:
  - input: [data/source/, data/copy/]
    expected: expected.tsv
    counters: {matching: 2, missing: 1, extra: 1, changed: 1, duplicated: 1}
