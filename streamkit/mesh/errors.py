"""What a caller may be told. Everything else goes to the log."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from streamkit.errors import StreamkitError

log = logging.getLogger("streamkit.mesh")


class Refusal(StreamkitError):
    """Ends a request with an HTTP status. A 400 is the request's fault, so `partial=allow` does not forgive it."""

    def __init__(self, code: int, cause: str, fix: str = "") -> None:
        super().__init__(cause, fix=fix)
        self.code = code


def unknown(what: str, name: str, known: Iterable[str], code: int = 400) -> Refusal:
    choices = {choice.lower(): choice for choice in known}
    if nearest := get_close_matches(name[:200].lower(), choices, 1, 0.7):
        fix = f'did you mean "{choices[nearest[0]]}"?'
    else:
        fix = f"use one of: {', '.join(list(choices.values())[:50])}" if choices else ""
    return Refusal(code, f'unknown {what} "{name[:200]}"', fix)


@contextmanager
def users_code(what: str) -> Iterator[None]:
    """An exception's text may hold anything, such as a password, so the caller learns only that there was one."""
    try:
        yield
    except Refusal:
        raise
    except (Exception, SystemExit):
        log.exception("%s failed", what)
        raise Refusal(500, f"{what} failed; the node's log has the details") from None


def reason(error: OSError) -> str:
    """Say why a socket failed, without the addresses that libraries add."""
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "the host is unknown or unreachable"
