"""Partitioning, sorting, spilling and merging, all on whole buffers."""
