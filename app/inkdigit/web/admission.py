"""Bounds a worker's memory and shares its time: large pages take turns, small ones never wait."""

import itertools
import math
import select
import socket
import threading
import time
from collections.abc import Callable
from typing import Self
from wsgiref.types import WSGIEnvironment

from inkdigit.errors import UserError
from inkdigit.inputs import limits

SMALL_BODY = 2**17
HEAVY_PIXELS = 300_000
MOST_HEAVY = 200  # requests at once; fewer than the threads, so that small ones find one free
PATIENCE_SECONDS = 60  # for a request's first turn
_BODY_BYTES_AT_ONCE = 3 * limits.BODY_BYTES + 2**20
_SLICE_SECONDS = 0.25  # so that a batch of tiny pictures does not queue again for each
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
        self.places = threading.BoundedSemaphore(MOST_HEAVY)

    def hold_bytes(self, count: int) -> None:
        with self._lock:
            if self._body_bytes + count > _BODY_BYTES_AT_ONCE:
                raise _busy()
            self._body_bytes += count

    def free_bytes(self, count: int) -> None:
        with self._lock:
            self._body_bytes -= count


class Ticket:
    """What one request holds until it ends. Once it has had a turn, it is never refused."""

    def __init__(self, admission: Admission, environ: WSGIEnvironment):
        self.environ, self._admission = environ, admission
        self._has_place = self._has_turn = False
        self._bytes = self._pixels = 0
        self._slice_began = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end_turn()
        if self._bytes:
            self._admission.free_bytes(self._bytes)
        if self._has_place:
            self._admission.places.release()

    def reserve_bytes(self, count: int) -> None:
        self._admission.hold_bytes(count)
        self._bytes += count

    def reserve_pixels(self, total: int) -> None:
        """Call before unpacking a picture, with all the pixels of the request so far."""
        more, self._pixels = total - self._pixels, total
        if total > HEAVY_PIXELS:
            self.take_turn(more)

    def take_turn(self, pixels: int = 0) -> None:
        if self._has_turn:
            return
        deadline = math.inf
        if not self._has_place:
            self._has_place = self._admission.places.acquire(blocking=False)
            if not self._has_place:
                raise _busy()
            deadline = time.monotonic() + PATIENCE_SECONDS
        self._admission.turns.take(max(pixels, HEAVY_PIXELS), lambda: self._check(deadline))
        self._has_turn, self._slice_began = True, time.monotonic()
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
        if (client := self.environ.get("gunicorn.socket")) and _has_hung_up(client):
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
