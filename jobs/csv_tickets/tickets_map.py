#!/usr/bin/env -S python3 -m streamkit.task
"""The header may have other columns too, in any order."""

from unicodedata import normalize

from streamkit import task


def minutes(row):
    team = normalize("NFKC", row["team"]).strip(" .").capitalize()  # people type it
    if team != "Total":  # a spreadsheet's last row
        yield team, int(row["minutes"].removesuffix(".0"))


if __name__ == "__main__":
    task.run_mapper(minutes, takes="csv", columns=["team", "minutes"])
