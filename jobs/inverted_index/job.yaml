# For each word, the files that hold it and how often.
name: inverted_index
input: data/
output: out/
files: stopwords.txt
steps:
  - mapper: index_map.py
    reducer: index_reduce.py
    reducers: 2
    sort:
      then: ascending  # the reducer gets each word's files by name
tests:
  - input: data/
    expected: expected/index.tsv
