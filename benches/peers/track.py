"""What a row of the race is, and how its runners are timed."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
BINARIES = ROOT / "target" / "release"
HEATS = 5
HEAT_SECONDS = 0.1

Array = NDArray[np.float64]
T = TypeVar("T")


@dataclass(frozen=True)
class Lap:
    """The quickest time for one item of work, and the answers for all items."""

    seconds: float
    answer: Array


@dataclass(frozen=True)
class Verdict:
    """Whether our answer stands beside a peer's, and the figure that says so."""

    agrees: bool
    figure: str


Runner = Callable[[], Lap]
Judge = Callable[[Array, Array], Verdict]


@dataclass(frozen=True)
class Row:
    """One piece of work. The target is a ratio to the time of the fastest peer."""

    work: str
    target: float | None
    ours: Runner
    peers: dict[str, Runner]
    judge: Judge
    # On a shared machine two cores are seldom both at their best, so a best lap would favour one thread.
    by_median: bool = False


def median_laps(ours: Runner, theirs: Runner) -> list[Lap]:
    """The heat in which the ratio of the two times is the median."""
    heats = [[ours(), theirs()] for _ in range(3 * HEATS)]
    return sorted(heats, key=lambda laps: laps[0].seconds / laps[1].seconds)[len(heats) // 2]


def best_laps(*runners: Runner) -> list[Lap]:
    """Each runner's best lap. They take turns, so that a busy spell slows all alike."""
    heats = [[runner() for runner in runners] for _ in range(HEATS)]
    return [min(laps, key=lambda lap: lap.seconds) for laps in zip(*heats, strict=True)]


def timed(work: Callable[[], T], answer: Callable[[T], ArrayLike], items: int = 1) -> Runner:
    """Repeats `work` for one heat. Reading the answer from its result is not timed."""

    def run() -> Lap:
        laps: list[float] = []
        while sum(laps) < HEAT_SECONDS:
            start = time.perf_counter()
            result = work()
            laps.append(time.perf_counter() - start)
        return Lap(min(laps) / items, np.ravel(answer(result)).astype(np.float64))

    return run


def contender(task: str, *arguments: object, items: int = 1) -> Runner:
    """A task of `src/bin/contender.rs`, which times library calls as `timed` does."""

    def run() -> Lap:
        report = json.loads(output("contender", HEAT_SECONDS, task, *arguments))
        return Lap(report["seconds"] / items, np.array(report["answer"], np.float64))

    return run


def output(binary: str, *arguments: object, environment: dict[str, str] | None = None) -> bytes:
    """Runs one of our programs to its end."""
    command = [str(word) for word in (BINARIES / binary, *arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, env=environment).stdout


def within(tolerance: float) -> Judge:
    """All numbers must agree."""

    def judge(ours: Array, theirs: Array) -> Verdict:
        gap = float(np.abs(ours - theirs).max())
        return Verdict(gap <= tolerance, f"within {gap:.0e}" if gap else "identical")

    return judge
