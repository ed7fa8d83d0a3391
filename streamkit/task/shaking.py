"""The switch with which `streamkit test` runs a mapper's `combiner=` not at all, or many times."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Fold = Callable[[list[Any]], Any]

COMBINE_VARIABLE = "STREAMKIT_COMBINE"  # "0" for never, "1" for as usual, and more for again and again


def shaken(fold: Fold | None) -> Fold | None:
    passes = os.environ.get(COMBINE_VARIABLE, "1")
    if fold is None or passes == "1":
        return fold
    if passes == "0":
        return None

    def piecemeal(values: list[Any]) -> Any:
        """Meet folded values beside fresh ones, as a mapper does each time that its table fills."""
        while len(values) > 1:
            cut = max(2, len(values) * 2 // 3)
            values = [fold(values[:cut]), *values[cut:]]
        return values[0]

    return piecemeal
