"""Advice to the kernel and the allocator about the memory that holds records."""

import ctypes
import mmap
import resource
from contextlib import suppress
from functools import cache
from typing import Any

from numpy.typing import NDArray

STRETCH = 64 << 20  # by which glibc grows a heap
LARGE = 1 << 20


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def expect_more(array: NDArray[Any]) -> None:
    """Ask for huge pages from a large array on, where the next ones will be put.

    Faulting in small pages takes longer than sorting what they hold, and Arrow cannot be handed a buffer to fill.
    """
    if array.nbytes >= LARGE and hasattr(mmap, "MADV_HUGEPAGE"):
        start = ctypes.c_void_p(array.ctypes.data & -mmap.PAGESIZE)
        _libc().madvise(start, ctypes.c_size_t(array.nbytes + STRETCH), mmap.MADV_HUGEPAGE)


def may_reserve() -> bool:
    """Under `ulimit -v`, memory that is merely reserved is missed elsewhere."""
    return resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY


def reserve(size: int) -> mmap.mmap:
    """Return zeros that cost nothing until they are touched, and then come in huge pages."""
    space = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with suppress(AttributeError, OSError):
        space.madvise(mmap.MADV_HUGEPAGE)
    return space


def give_back() -> None:
    """Return the free parts of glibc's heap, whose gaps the next phase's arrays may not fit."""
    if trim := getattr(_libc(), "malloc_trim", None):
        trim(0)
