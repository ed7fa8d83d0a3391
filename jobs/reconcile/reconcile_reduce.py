#!/usr/bin/env -S python3 -m streamkit.task
from collections import Counter

from streamkit import task


def differences(key, fingerprints):
    """Yield the id, the finding, and the number of its records in the source and in the copy."""
    seen = {"source": Counter(), "copy": Counter()}
    for side, content in fingerprints:
        seen[side][content] += 1
    source, copy = seen["source"], seen["copy"]
    counts = sum(source.values()), sum(copy.values())
    findings = {
        "missing": not copy,
        "extra": not source,
        "changed": source and copy and source.keys() != copy.keys(),
        "duplicated": max(counts) > 1,
    }
    for finding in filter(findings.get, findings):
        task.count(finding)
        yield key, (finding, *counts)
    if not any(findings.values()):
        task.count("matching")


if __name__ == "__main__":
    task.run_reducer(differences)
