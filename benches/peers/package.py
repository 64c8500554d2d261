"""The rows that call the Python package. Each time includes the call and its conversions."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import conekit
import numpy as np
import scipy.optimize
from aeon.transformations.collection.convolution_based import MiniRocket
from numpy.typing import NDArray
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from track import DATA, Array, Row, Verdict, timed, within

Takes = list[NDArray[np.float32]]
# How far our accuracy on a data set may trail the peer's. Either wins some, by up to this much.
MARGIN = 0.05


def python_nnls(_: Path) -> Iterator[Row]:
    """Synthetic problems in NumPy's usual order, half of them signed. Answers are weights and residuals."""
    rng = np.random.default_rng(1)
    problems = [(rng.uniform(low, 1, (64, 32)), rng.uniform(low, 1, 64)) for low in [-1, 0] * 16]

    def solve(nnls: Callable[[Array, Array], tuple[Array, float]]) -> list[tuple[Array, float]]:
        return [nnls(a, b) for a, b in problems]

    ours, theirs = (
        timed(partial(solve, nnls), lambda found: [np.append(*it) for it in found], len(problems))
        for nnls in (conekit.nnls, scipy.optimize.nnls)
    )
    yield Row("`conekit.nnls`, 64 × 32, from Python", 3, ours, {"SciPy": theirs}, within(1e-9))


class Rocket:
    """aeon's MiniRocket and a ridge classifier, on takes that are already of one length, channels first."""

    def __init__(self, takes: NDArray[np.float32], labels: list[int]) -> None:
        self.transform = MiniRocket(random_state=0, n_jobs=1).fit(takes)
        self.ridge = make_pipeline(StandardScaler(with_mean=False), RidgeClassifierCV(np.logspace(-3, 3, 10)))
        self.ridge.fit(self.transform.transform(takes), labels)

    def predict(self, takes: NDArray[np.float32]) -> Array:
        return np.asarray(self.ridge.predict(self.transform.transform(takes)))


def stretched(takes: Takes, length: int) -> NDArray[np.float32]:
    """MiniRocket needs takes of one length. It is not charged for this step."""

    def stretch(channel: NDArray[np.float32]) -> Array:
        return np.interp(np.linspace(0, len(channel) - 1, length), np.arange(len(channel)), channel)

    return np.array([[stretch(channel) for channel in take.T] for take in takes], np.float32)


def labelled(folder: Path, classes: list[str]) -> tuple[Takes, list[int]]:
    files = sorted(folder.glob("*/*.npy"))
    return [np.load(file) for file in files], [classes.index(file.parent.name) for file in files]


def signal_rows(folder: Path) -> dict[str, Row]:
    """The rows of one data set. Answers are the guesses for its test takes."""
    classes = sorted(path.name for path in (folder / "train").iterdir())
    (train, labels), (test, truth) = labelled(folder / "train", classes), labelled(folder / "test", classes)
    length = max(9, int(np.median([len(take) for take in train])))
    even_train, even_test = stretched(train, length), stretched(test, length)
    # This also has Numba compile the peer, before any clock starts.
    ours, theirs = conekit.Classifier().fit(train, labels), Rocket(even_train, labels)
    theirs.predict(even_test)

    def judge(our_guesses: Array, their_guesses: Array) -> Verdict:
        right, their_right = np.mean(our_guesses == truth), np.mean(their_guesses == truth)
        return Verdict(bool(right >= their_right - MARGIN), f"{right:.1%} right against {their_right:.1%}")

    classify = Row(
        f"Classify the {len(test)} test takes of {folder.name}, from Python",
        3,
        timed(lambda: ours.predict(test), np.asarray),
        {"MiniRocket": timed(lambda: theirs.predict(even_test), np.asarray)},
        judge,
    )
    fit = Row(
        f"Train on the {len(train)} takes of {folder.name}, from Python",
        None,
        timed(lambda: conekit.Classifier().fit(train, labels), lambda model: model.predict(test)),
        {"MiniRocket": timed(lambda: Rocket(even_train, labels), lambda model: model.predict(even_test))},
        judge,
    )
    return {"classify": classify, "train": fit}


def signals(work: str, _: Path) -> Iterator[Row]:
    return (signal_rows(folder)[work] for folder in sorted((DATA / "signals").iterdir()) if folder.is_dir())
