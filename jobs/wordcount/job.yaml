name: wordcount
input: data/
output: out/
steps:
  - mapper: wc_map.py
    reducer: wc_reduce.py
    reducers: 2
tests:
  - input: data/
    expected: expected/counts.tsv
