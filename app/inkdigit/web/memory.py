"""Keeps a worker's heap small, and knows a lack of memory under its several names."""

import ctypes
import gc
import re

_C_LIBRARY = ctypes.CDLL(None)
_M_ARENA_MAX = -8  # from glibc's malloc.h
# How OpenCV, C++ and LiteRT put it, in exceptions of their own.
_LACK = re.compile("insufficient memory|bad_alloc|failed to allocate|out of memory", re.IGNORECASE)


def share_one_heap() -> None:
    """glibc gives threads heaps of their own, and each would keep one large picture's worth."""
    if mallopt := getattr(_C_LIBRARY, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def is_lack(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or bool(_LACK.search(str(error)))


def give_back() -> None:
    gc.collect()
    if trim := getattr(_C_LIBRARY, "malloc_trim", None):
        trim(0)
