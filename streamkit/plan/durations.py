"""Lengths of time as people type them."""

import re

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def duration(text: str) -> float:
    """Return the seconds in `90s`, `7d` and the like. It serves as a click type too."""
    if not (found := re.fullmatch(r"0|([0-9]{1,9}(?:\.[0-9]+)?) ?([smhd])", text.strip().lower())):
        raise ValueError(f"{text!r} is not a duration such as 90s, 5m, 12h or 7d")
    return float(found[1]) * _SECONDS[found[2]] if found[1] else 0.0
