"""States and events along a long recording."""

from itertools import pairwise
from typing import Any

import numpy as np

from conekit import Classifier


def log(seed: int) -> tuple[Any, list[str | None]]:
    """Synthetic spells of a slow swing and a quick one, of 500 rows each."""
    rng, time = np.random.default_rng(seed), np.arange(500)[:, None]
    spells = [np.sin(rate * time + rng.uniform(0, 6, 2)) for rate in (0.2, 0.9) * 2]
    return np.vstack(spells) + rng.normal(0, 0.05, (2000, 2)), (["slow"] * 500 + ["quick"] * 500) * 2


def test_states_tile_a_log_however_it_is_pushed() -> None:
    logs, labels = zip(*map(log, range(3)), strict=True)
    labels[0][:50] = [None] * 50
    model = Classifier(window="1s", rate=64).fit(logs, labels)
    rows = log(9)[0]
    events = model.watch(rows)
    assert [event.label for event in events] == ["slow", "quick"] * 2
    assert (events[0].start, events[-1].end) == (0, 2000)
    assert all(a.end == b.start and abs(a.end - 500 * round(a.end / 500)) < 64 for a, b in pairwise(events))
    detector = model.detector()
    assert [event for block in np.array_split(rows, 77) for event in detector.push(block)] == events[:-1]
    assert detector.finish() == events[-1:]
