"""How a task runs a line of shell."""

from __future__ import annotations


def in_shell(line: str) -> tuple[str, ...]:
    """Return the argv that runs a shell line, in which shipped programs come before those on the PATH."""
    # Without pipefail, a program that dies inside a pipeline would pass for a success. As a cluster's launch
    # scripts need bash, every node has it.
    return ("bash", "-o", "pipefail", "-c", f'PATH="$PWD:$PATH"; {line}')
