"""Exact sums. A float counts as the decimal that JSON shows, so order never matters, and 0.1 + 0.2 is 0.3."""

import decimal
from decimal import Decimal
from types import NoneType
from typing import Any

import msgspec

_EXACT = decimal.Context(prec=5000)  # more digits than lie between the largest and the smallest number
_FLOAT_DIGITS = 1e15  # a decimal of up to 15 digits comes back from a float unchanged
_MANY = 500  # values, from which NumPy pays


def by_group(groups: list[int], values: list[Any], kinds: set[type], firsts: list[int]) -> list[Any]:
    """Return the sum of each group in `firsts`, or None where it has no numbers. One float makes them all fractions."""
    if len(values) >= _MANY and kinds <= {int, float} and (found := _scaled(groups, values, firsts, float in kinds)):
        return found
    if not kinds <= {int, bool, NoneType}:
        numbers = [int(value) if type(value) is bool else value for value in values] if bool in kinds else values
        values = msgspec.json.decode(msgspec.json.encode(numbers), type=list[Decimal | None])
    sums: list[Any] = [None] * len(groups)
    with decimal.localcontext(_EXACT):
        for group, value in zip(groups, values):
            if value is not None:
                sums[group] = value + (sums[group] or 0)
    return list(map(sums.__getitem__, firsts))


def _scaled(groups: list[int], values: list[Any], firsts: list[int], fractions: bool) -> list[Any] | None:
    """Add counts and money as whole numbers of their smallest unit, if floats can hold all of them exactly."""
    import numpy as np

    try:
        numbers = np.fromiter(values, np.float64, len(values))
    except OverflowError:
        return None
    for scale in (1e2, 1e6) if fractions else (1.0,):
        if np.abs(numbers).max() >= _FLOAT_DIGITS / scale / len(values):
            return None
        units = np.rint(numbers * scale)
        if (units / scale == numbers).all():
            sums = np.bincount(np.fromiter(groups, np.intp, len(groups)), units)[np.fromiter(firsts, np.intp)]
            return list((sums / scale if fractions else sums.astype(np.int64)).tolist())
    return None
