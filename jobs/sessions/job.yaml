# Visits from a web server's access log. A pause of more than `gap` seconds ends a visit.
name: sessions
input: data/
output: out/
params:
  gap: 1800
skip_bad_records: 10  # logs have damaged lines; they are kept in out/_skipped
steps:
  - mapper: sessions_map.py
    reducer: sessions_reduce.py
    reducers: 2
    sort:
      then: [ascending, ascending]  # by time, and by page within one second
tests:
  - input: data/
    expected: expected/sessions.tsv
    counters:
      Bad records skipped: 1
