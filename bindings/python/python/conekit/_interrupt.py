"""Long native calls that heed Ctrl-C."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from ._native import Interrupt

T = TypeVar("T")

# On Windows a wait without a timeout cannot be interrupted.
POLL_SECONDS = 0.1


def interruptible(call: Callable[..., T], *arguments: Any) -> T:
    """Makes a call, whose last argument is an Interrupt, on another thread.

    Python handles signals only between its own steps, so this thread waits, and passes Ctrl-C on.
    """
    interrupt = Interrupt()
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call(*arguments, interrupt))
        except BaseException as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=work, daemon=True).start()
        while not outcome.done():
            wait([outcome], POLL_SECONDS)
        return outcome.result()
    finally:
        interrupt.stop()
