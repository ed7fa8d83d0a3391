#!/usr/bin/env -S python3 -m streamkit.task
"""The header may have other columns too, in any order."""

from unicodedata import normalize

from streamkit import task


def is_total(first, *others):
    """A spreadsheet's last row has that word, and otherwise only sums."""
    return first.strip().lower() == "total" and not any(map(str.isalpha, "".join(others)))


def minutes(row):
    if is_total(*row.values()):
        task.count("total rows left out")
    else:
        team = normalize("NFKC", row["team"]).strip(" .").capitalize()  # people type it
        yield team, int(row["minutes"].removesuffix(".0"))


if __name__ == "__main__":
    task.run_mapper(minutes, takes="csv", columns=["team", "minutes"])
