"""Long calls leave other threads free, and stop at Ctrl-C."""

import signal
import threading
import time
from collections.abc import Callable

import numpy as np
import pytest

import conekit

rng = np.random.default_rng(1)


@pytest.mark.parametrize(
    "work",
    [
        lambda: conekit.Classifier("mcm", cones="set", rank=20).fit(rng.random((400, 40, 64)), [0, 1] * 200),
        lambda: conekit.cone_angles(rng.normal(size=(300, 200)), rng.normal(size=(300, 200))),
    ],
)
def test_ctrl_c_ends_the_call_and_its_work(work: Callable[[], object]) -> None:
    # The timer's thread could not run if the call held the GIL.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        work()
    # Either piece of work would take minutes of processor time.
    start = time.process_time()
    while threading.active_count() > 1:
        assert time.process_time() - start < 20
        time.sleep(0.01)
