"""Waiting for the long calls, which run on threads of their own."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from inarow import _native

T = TypeVar("T")

POLL_SECONDS = 0.05
_GRACE_SECONDS = 3


def result(job: _native.Job[T], stop: Callable[[], bool] | None = None) -> T:
    """Wait for `job`. It is stopped once `stop()` is true, and by any exception, such as Ctrl-C."""
    try:
        while not (ended := job.wait(POLL_SECONDS)):
            if stop is not None and stop():
                job.stop()
    except BaseException:
        abandon(job)
        raise
    return ended[0]


def abandon(job: _native.Job[T]) -> None:
    """Stop `job` and wait a while, so that the next call finds a checkpoint saved, and free."""
    job.stop()
    with suppress(Exception):
        job.wait(_GRACE_SECONDS)
