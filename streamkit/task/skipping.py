"""Opt-in skipping of the records on which a mapper raises."""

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


def forgiving(mapper: Callable[..., Iterable[Any]], source: Source) -> Callable[..., Iterable[Any]]:
    """Wrap a mapper so that a record on which it raises is reported and yields nothing at all.

    The budget is the whole job's, which only the runner can add up. A task stops once it has spent it alone.
    """
    left = int(os.environ.get(SKIP_VARIABLE, "0"))
    if not left:
        return mapper

    def attempt(*item: Any) -> Iterable[Any]:
        nonlocal left
        try:
            # Copied at once, in case the mapper changes a value after yielding it.
            return [_copied(pair) for pair in mapper(*item)]
        except TaskError:
            raise
        except Exception as error:
            if not left:
                raise TaskError(
                    f"more than {os.environ[SKIP_VARIABLE]} bad records, which is the job's skip_bad_records budget."
                    f" The last one raised:\n{failure.describe(error).rstrip()}"
                ) from None
            left -= 1
            record = item[0] if len(item) == 1 else repr(item)
            text = record.decode("utf-8", "surrogateescape") if isinstance(record, bytes) else record
            failure.note("skipped", error=f"{type(error).__name__}: {error}", number=source.position(), record=text)
            report.count(report.SKIPPED, 1, report.GROUP)
            return ()

    return attempt


def _copied(pair: Any) -> Any:
    if type(pair) is tuple and len(pair) == 2:
        return pair[0], frozen(pair[1])[0]
    return pair
