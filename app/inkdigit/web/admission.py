"""Bounds a worker's memory: large requests take turns, and small ones never wait for them."""

import ctypes
import threading
from contextlib import ExitStack

from inkdigit.errors import UserError
from inkdigit.inputs import limits

SMALL_BODY = 2**17
_BODY_BYTES_AT_ONCE = 2 * limits.BODY_BYTES + 2**20
_HEAVY_PIXELS = 300_000
_MOST_WAITING = 16
_PATIENCE = 15  # seconds
_M_ARENA_MAX = -8  # from glibc's malloc.h


class Admission:
    def __init__(self) -> None:
        # glibc gives threads heaps of their own, and each would keep one large picture's worth.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
        self._lock = threading.Lock()
        self._body_bytes = 0
        self._queue = threading.BoundedSemaphore(_MOST_WAITING)
        self._turn = threading.Lock()

    def hold_bytes(self, count: int, until: ExitStack) -> None:
        with self._lock:
            if self._body_bytes + count > _BODY_BYTES_AT_ONCE:
                raise _busy()
            self._body_bytes += count
        until.callback(self._free_bytes, count)

    def hold_turn(self, until: ExitStack) -> None:
        if not self._queue.acquire(blocking=False):
            raise _busy()
        until.callback(self._queue.release)
        if not self._turn.acquire(timeout=_PATIENCE):
            raise _busy()
        until.callback(self._turn.release)

    def _free_bytes(self, count: int) -> None:
        with self._lock:
            self._body_bytes -= count


class Ticket(ExitStack):
    """What one request holds until it ends."""

    def __init__(self, admission: Admission):
        super().__init__()
        self._admission, self._has_turn = admission, False

    def reserve_bytes(self, count: int) -> None:
        self._admission.hold_bytes(count, self)

    def reserve_pixels(self, total: int) -> None:
        if total > _HEAVY_PIXELS and not self._has_turn:
            self._admission.hold_turn(self)
            self._has_turn = True


class BusyError(UserError):
    """Fails a whole batch, since its drawings are not at fault."""


def _busy() -> BusyError:
    return BusyError("busy", "The server is busy with large requests. Try again shortly.", 503)
