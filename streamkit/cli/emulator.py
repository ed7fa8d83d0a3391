"""Sets this process up for the emulator. A library could not choose these for its host."""

import os
import warnings

M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -2, -3, -8
# By default glibc returns each large buffer to the kernel, and page faults then cost more than the sort.
# With one heap for all threads, each phase reuses the pages of the one before.
ALLOCATOR = {M_MMAP_THRESHOLD: 32 << 20, M_TRIM_THRESHOLD: 128 << 20, M_TOP_PAD: 64 << 20, M_ARENA_MAX: 1}


def load() -> None:
    """Import the emulator, with NumPy and the allocator tuned for it."""
    before = dict(os.environ)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # we do no linear algebra, and its idle threads spin
    os.environ["NUMPY_MADVISE_HUGEPAGE"] = "0"  # our arrays are too short-lived to repay clearing huge pages
    if os.uname().machine == "x86_64" and "NPY_ENABLE_CPU_FEATURES" not in os.environ:
        # On AMD's Zen 4, NumPy's AVX-512 sort of floats is five times slower than its AVX2 one.
        os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR AVX512_SKX")
    with warnings.catch_warnings():
        # Each release of NumPy knows only some of those names.
        warnings.filterwarnings("ignore", "(?s).*NPY_DISABLE_CPU_FEATURES")
        # Imported from deeper down, it crosses the end of CPython's frame stack, and maps a page for each call.
        import numpy  # noqa: F401

    import streamkit.local  # noqa: F401

    os.environ.clear()  # tasks must not inherit them
    os.environ.update(before)
    import ctypes

    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for parameter, value in ALLOCATOR.items():
            mallopt(parameter, value)
