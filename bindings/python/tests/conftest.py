"""Synthetic gestures: three channels that swing at rates of their own, in takes of several lengths."""

import numpy as np
import pytest
from numpy.typing import NDArray

import conekit

Take = NDArray[np.float64]
Data = tuple[list[Take], list[int]]


def gesture(kind: int, rng: np.random.Generator, rows: int | None = None) -> Take:
    time = np.linspace(0, 1, rows or rng.integers(60, 90))[:, None]
    turns = 1 + (kind + np.arange(3)) % 3 + kind // 3
    swing = np.sin(np.pi * time) * np.sin(2 * np.pi * turns * time + kind * np.arange(3))
    return rng.uniform(0.9, 1.1) * swing + rng.normal(0, 0.02, swing.shape)


def gestures(seed: int, each: int = 8, rows: int | None = None) -> Data:
    """The labels sort otherwise as text than as numbers."""
    rng = np.random.default_rng(seed)
    return [gesture(kind, rng, rows) for _ in range(each) for kind in range(3)], [10, 2, 33] * each


@pytest.fixture(scope="session")
def fitted() -> conekit.Classifier:
    return conekit.Classifier().fit(*gestures(1))
