"""Bounds a worker's memory and shares its time: large pages take turns, small ones never wait."""

import itertools
import math
import select
import socket
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from wsgiref.types import WSGIEnvironment

from inkdigit.errors import UserError
from inkdigit.inputs import limits

SMALL_BODY = 2**17
HEAVY_PIXELS = 300_000
MOST_HEAVY = 200  # requests at once; fewer than the threads, so that small ones find one free
PATIENCE_SECONDS = 60  # for a request's first turn
_BODY_BYTES_AT_ONCE = 3 * limits.BODY_BYTES + 2**20
_SLICE_SECONDS = 0.05  # so that a batch of tiny pictures does not queue again for each
_LOOK_SECONDS = 0.5  # how often a waiting request looks whether its client is still there


class StoppedError(UserError):
    """Fails a whole batch, since its drawings are not at fault."""


class Turns:
    """A lock with self-clocked fair queueing: little work goes ahead, and much work is not starved.

    A waiter's place is that of the turn being served, plus its own cost."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[tuple[int, int], threading.Event] = {}
        self._arrivals = itertools.count()
        self._served, self._is_taken = 0, False

    def take(self, cost: int, check: Callable[[], None]) -> None:
        """`check` is called now and then, and ends the wait by raising."""
        with self._lock:
            if not self._is_taken:
                self._is_taken = True
                return
            place = self._served + cost, next(self._arrivals)
            granted = self._waiting[place] = threading.Event()
        try:
            while not granted.wait(_LOOK_SECONDS):
                check()
        except BaseException:
            with self._lock:
                self._waiting.pop(place, None)
            if granted.is_set():
                self.pass_on()
            raise

    def pass_on(self) -> None:
        with self._lock:
            self._is_taken = bool(self._waiting)
            if self._waiting:
                place = min(self._waiting)
                self._served = place[0]
                self._waiting.pop(place).set()


class Admission:
    def __init__(self) -> None:
        self.turns = Turns()
        self._lock = threading.Lock()
        self._body_bytes = 0
        self._places = threading.BoundedSemaphore(MOST_HEAVY)

    def hold_bytes(self, count: int, until: ExitStack) -> None:
        with self._lock:
            if self._body_bytes + count > _BODY_BYTES_AT_ONCE:
                raise _busy()
            self._body_bytes += count
        until.callback(self._free_bytes, count)

    def hold_place(self, until: ExitStack) -> None:
        if not self._places.acquire(blocking=False):
            raise _busy()
        until.callback(self._places.release)

    def _free_bytes(self, count: int) -> None:
        with self._lock:
            self._body_bytes -= count


class Ticket(ExitStack):
    """What one request holds until it ends. Once it has had a turn, it is never refused."""

    def __init__(self, admission: Admission, environ: WSGIEnvironment):
        super().__init__()
        self._admission, self._client = admission, environ.get("gunicorn.socket")
        self._has_turn = self._is_accepted = False
        self._pixels, self._slice_began = 0, time.monotonic()

    def reserve_bytes(self, count: int) -> None:
        self._admission.hold_bytes(count, self)

    def reserve_pixels(self, total: int) -> None:
        """Call before unpacking a picture, with all the pixels of the request so far."""
        cost, self._pixels = max(total - self._pixels, HEAVY_PIXELS), total
        if total <= HEAVY_PIXELS or self._has_turn:
            return
        deadline = math.inf
        if not self._is_accepted:
            self._admission.hold_place(self)
            self.callback(self.end_turn)
            deadline = time.monotonic() + PATIENCE_SECONDS
        self._admission.turns.take(cost, lambda: self._check(deadline))
        self._has_turn = self._is_accepted = True
        self._slice_began = time.monotonic()
        self._check()

    def pause(self) -> None:
        """Call between pictures, while none is held: lets others in, and stops if nobody waits."""
        if time.monotonic() - self._slice_began > _SLICE_SECONDS:
            self.end_turn()
            self._check()
            self._slice_began = time.monotonic()

    def end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._admission.turns.pass_on()

    def _check(self, deadline: float = math.inf) -> None:
        if self._client and _has_hung_up(self._client):
            raise StoppedError(
                "client_gone", "The connection was closed, so the work stopped.", 499
            )
        if time.monotonic() > deadline:
            raise _busy()


def _has_hung_up(client: socket.socket) -> bool:
    watch = select.poll()
    watch.register(client, select.POLLIN)
    try:
        # The plain socket's method, since one with TLS cannot peek.
        return bool(watch.poll(0)) and not socket.socket.recv(client, 1, socket.MSG_PEEK)
    except OSError:
        return True


def _busy() -> StoppedError:
    return StoppedError("busy", "The server is busy with large requests. Try again shortly.", 503)
