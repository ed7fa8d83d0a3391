"""Merges a folder's small files, and proves that nothing was lost.

Cluster nodes run all of it but `cluster`, so it needs only the standard library of Python 3.9.
"""
