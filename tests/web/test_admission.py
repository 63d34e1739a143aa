import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkdigit.web import admission
from inkdigit.web.admission import HEAVY_PIXELS, Admission, StoppedError, Ticket, Turns

LARGE = HEAVY_PIXELS + 1


@pytest.fixture(autouse=True)
def watchful(monkeypatch):
    monkeypatch.setattr(admission, "_LOOK_SECONDS", 0.001)


def line_up(turns, cost, when_served):
    """Returns once the thread is waiting."""
    is_waiting = threading.Event()

    def wait():
        turns.take(cost, is_waiting.set)
        when_served()
        turns.pass_on()

    thread = threading.Thread(target=wait)
    thread.start()
    is_waiting.wait()
    return thread


@settings(max_examples=20)
@given(st.lists(st.integers(1, 4), max_size=6))
def test_less_work_goes_first_and_equal_work_in_order(costs):
    turns, served, waiters = Turns(), [], [(cost, index) for index, cost in enumerate(costs)]
    turns.take(1, time.monotonic)
    threads = [line_up(turns, each[0], lambda each=each: served.append(each)) for each in waiters]
    turns.pass_on()
    for thread in threads:
        thread.join()
    assert served == sorted(waiters)


def test_a_stream_of_small_work_does_not_starve_large_work():
    turns, served, threads = Turns(), [], []

    def small():
        served.append("small")
        if len(served) < 9:
            threads.append(line_up(turns, 1, small))

    turns.take(1, time.monotonic)
    threads += [line_up(turns, 4, lambda: served.append("large")), line_up(turns, 1, small)]
    turns.pass_on()
    for thread in threads:
        thread.join()
    assert served.index("large") == 3


def test_only_a_request_that_has_not_begun_is_refused_for_waiting(monkeypatch):
    monkeypatch.setattr(admission, "PATIENCE_SECONDS", 0)
    shared = Admission()
    with Ticket(shared, {}) as begun, Ticket(shared, {}) as holder, Ticket(shared, {}) as new:
        begun.reserve_pixels(LARGE)
        begun.end_turn()
        holder.reserve_pixels(LARGE)
        new.reserve_pixels(HEAVY_PIXELS)
        with pytest.raises(StoppedError, match="busy"):
            new.reserve_pixels(LARGE)
        threading.Timer(0.05, holder.end_turn).start()
        begun.reserve_pixels(2 * LARGE)


def test_places_are_limited_and_come_back(monkeypatch):
    monkeypatch.setattr(admission, "MOST_HEAVY", 1)
    shared = Admission()
    for _ in range(2):
        with Ticket(shared, {}) as first, Ticket(shared, {}) as second:
            first.reserve_pixels(LARGE)
            with pytest.raises(StoppedError, match="busy"):
                second.reserve_pixels(LARGE)
