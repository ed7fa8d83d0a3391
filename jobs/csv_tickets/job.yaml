# Tickets and minutes for each team, from CSV exports with a header row.
name: csv_tickets
input: data/
output: out/
steps:
  - mapper: tickets_map.py
    reducer: tickets_reduce.py
    reducers: 2
    whole_files: true  # a note may hold line breaks, and a split must not start inside one
tests:
  - input: data/
    expected: expected/teams.tsv
