"""Opt-in skipping of the records that a mapper cannot parse or on which it raises."""

from __future__ import annotations

import os

from . import failure, report
from .combine import frozen
from .errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from .reading import Source

SKIP_VARIABLE = "STREAMKIT_SKIP"


def skip(error: Exception, source: Source) -> None:
    """Report the record in hand as skipped, or raise if the job allows no more.

    The budget is the whole job's, which only the runner can add up. A task stops once it has spent it alone.
    """
    budget = int(os.environ.get(SKIP_VARIABLE, "0"))
    if not budget:
        raise error from None
    if source.skipped >= budget:
        raise TaskError(
            f"more bad records than the job's skip_bad_records budget of {budget}."
            f" The last one raised:\n{failure.describe(error).rstrip()}"
        ) from None
    source.skipped += 1
    number, record = source.record()
    if not isinstance(record, str):
        record = record.decode("utf-8", "surrogateescape") if isinstance(record, bytes) else repr(record)
    cause = str(error).partition("\n")[0] if isinstance(error, TaskError) else f"{type(error).__name__}: {error}"
    failure.note("skipped", error=cause, number=number, record=record)
    report.count(report.SKIPPED, 1, report.GROUP)


def forgiving(mapper: Callable[..., Iterable[Any]], source: Source) -> Callable[..., Iterable[Any]]:
    """Wrap a mapper so that a record on which it raises is skipped, and yields nothing at all."""
    if os.environ.get(SKIP_VARIABLE, "0") == "0":
        return mapper

    def attempt(*item: Any) -> Iterable[Any]:
        try:
            pairs = []
            for pair in mapper(*item):
                try:
                    hash(pair)
                except TypeError:  # so the mapper could still change it
                    pair = _copied(pair)
                pairs.append(pair)
            return pairs
        except (TaskError, MemoryError, ImportError):  # these are not the record's fault
            raise
        except Exception as error:
            skip(error, source)
            return ()

    return attempt


def _copied(pair: Any) -> Any:
    if isinstance(pair, (tuple, list)) and len(pair) == 2:
        return pair[0], frozen(pair[1])[0]
    return pair
