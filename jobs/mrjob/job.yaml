# An ordinary MRJob, which `python mr_count.py data/` runs too.
name: mrjob
input: data/
output: out/
steps:
  - mrjob: {script: mr_count.py, args: --min-length 3}
    reducers: 2
tests:
  - input: data/
    expected: expected/counts.tsv
    counters:
      words:
        left out: 9
