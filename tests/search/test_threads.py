"""The guard that keeps one search at a time, and waits for its threads."""

import signal
import threading
import time

import pytest

from unriddle.search.threads import Guard, run_all


def test_a_signal_whose_handler_is_slow_does_not_end_the_polling():
    handled, polled_since, waits = [], threading.Event(), []

    def handle(*_):
        time.sleep(0.2)  # longer than the wait between two polls
        handled.append(True)

    def job():
        time.sleep(0.02)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
        waits.append(polled_since.wait(10))

    former = signal.signal(signal.SIGUSR1, handle)
    try:
        run_all([job], lambda: handled and polled_since.set())
    finally:
        signal.signal(signal.SIGUSR1, former)
    assert waits == [True]


def test_a_guard_waits_for_a_job_whose_wait_was_cut_short():
    guard, started, release, events = Guard(), threading.Event(), threading.Event(), []

    def job():
        started.set()
        release.wait()
        time.sleep(0.1)
        events.append("job ended")

    def interrupt():
        started.wait()
        raise KeyboardInterrupt

    def stop():
        if not events:
            events.append("second Ctrl-C")
            raise KeyboardInterrupt
        release.set()

    with pytest.raises(KeyboardInterrupt), guard.held() as run_all:
        run_all([job], interrupt, stop)
    with guard.held():
        assert events == ["second Ctrl-C", "job ended"]


def test_a_guard_refuses_a_search_inside_another():
    guard, release = Guard(), threading.Event()

    def search_again():
        with guard.held():
            pass

    with pytest.raises(RuntimeError, match="another search"), guard.held() as run_all:
        run_all([release.wait], search_again, release.set)
