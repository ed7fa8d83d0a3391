# The most frequent searches. The first step counts on many reducers; the second ranks on one.
name: top_n
input: data/
output: out/
params:
  n: 5
steps:
  - name: count
    mapper: count_map.py
    reducer: count_reduce.py
    reducers: 2
  - name: rank
    mapper: rank_map.py
    reducer: rank_reduce.py
    one_reducer: true
tests:
  - input: data/
    expected: expected/top5.tsv
  - input: data/
    params:
      n: 2
    expected: expected/top2.tsv
