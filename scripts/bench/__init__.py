"""Benchmarks: `make bench`, or `make bench ARGS="wordcount sort"` for some. docs/benchmarks.md has the method."""
