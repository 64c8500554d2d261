"""The rows that call the library. Sizes are features × generators; in files, rows are generators."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import baselines
import numpy as np
import pandas
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import subspace_angles
from scipy.optimize import nnls
from sklearn.decomposition import NMF
from sklearn.preprocessing import normalize

from track import DATA, Array, Row, Runner, Verdict, contender, timed, within

Frames = NDArray[np.float32]


def stacked(path: Path, matrices: Sequence[ArrayLike]) -> Path:
    np.save(path, np.vstack(matrices))
    return path


def over_pairs(work: Callable[[Array, Array], ArrayLike], a: list[Array], b: list[Array]) -> Runner:
    """Times `work` on pairs of matrices, turned beforehand so that columns are generators."""
    pairs = [(np.ascontiguousarray(x.T), np.ascontiguousarray(y.T)) for x, y in zip(a, b, strict=True)]
    return timed(lambda: [work(x, y) for x, y in pairs], np.array, len(pairs))


def nnls_row(folder: Path, work: str, target: float, cones: list[Array], points: list[Array]) -> Row:
    """The points are shared evenly among the cones, in order. Answers are residuals."""
    files = stacked(folder / "cones.npy", cones), stacked(folder / "points.npy", points), len(cones)
    each = [cone for cone in map(np.asfortranarray, cones) for _ in range(len(points) // len(cones))]
    peers = {
        "SciPy": over_pairs(lambda a, b: nnls(a, b)[1], each, points),
        "`nnls` crate": contender("nnls-crate", *files, items=len(points)),
    }
    return Row(work, target, contender("nnls", *files, items=len(points)), peers, within(1e-9))


def single_nnls(folder: Path) -> Iterator[Row]:
    """Synthetic problems, half of them signed and half non-negative."""
    rng = np.random.default_rng(1)
    for features, generators in (20, 10), (128, 10), (64, 32), (1024, 20), (384, 465):
        lows = [-1, 0] * (16 if generators < 100 else 1)
        cones = [rng.uniform(low, 1, (generators, features)) for low in lows]
        points = [rng.uniform(low, 1, features) for low in lows]
        yield nnls_row(folder, f"One NNLS, `f64`, {features} × {generators}", 2, cones, points)


def many_points(folder: Path) -> Iterator[Row]:
    rng = np.random.default_rng(2)
    for features, generators in (128, 10), (1024, 20):
        work = f"Each of 1,000 points onto one {features} × {generators} cone"
        cone, points = rng.random((generators, features)), list(rng.random((1000, features)))
        yield nnls_row(folder, work, 10, [cone], points)


def unit_sets(files: list[Path]) -> list[Frames]:
    return [normalize(np.load(file).astype(np.float32)) for file in files]


def eth_files(kind: str = "gray") -> list[Path]:
    return sorted((DATA / f"eth80-{kind}").glob("*/*.npy"))


def eth_pairs(folder: Path) -> tuple[list[Array], list[Array], tuple[Path, Path, int]]:
    """Sixteen pairs of scikit-learn's cones of ETH-80 objects, and the contender's arguments for them."""
    fits = (NMF(10, random_state=0).fit(frames) for frames in unit_sets(eth_files()[::5]))
    a = [normalize(fit.components_.astype(np.float64)) for fit in fits]
    b = a[1:] + a[:1]
    return a, b, (stacked(folder / "a.npy", a), stacked(folder / "b.npy", b), len(a))


def cone_pairs(folder: Path) -> Iterator[Row]:
    a, b, files = eth_pairs(folder)

    def judge(ours: Array, theirs: Array) -> Verdict:
        # From one start, either search may end at a local optimum.
        close = (np.abs(ours - theirs).reshape(len(a), -1).max(axis=1) < 0.01).sum()
        return Verdict(bool(close >= 0.8 * len(a)), f"{close} of {len(a)} pairs within 0.01")

    peer = {"`cone_cosines`": over_pairs(lambda x, y: np.mean(baselines.cone_cosines(x, y) ** 2), a, b)}
    ours = contender("similarity", *files, items=len(a))
    yield Row("Similarity of two 1024 × 10 cones, `f32`, one start", 500, ours, peer, judge)
    peer = {"`cone_cosines`": over_pairs(baselines.cone_cosines, a, b)}
    ours = contender("cosines", *files, items=len(a))
    yield Row("All ten cosines of that pair, `f64`, one start", 200, ours, peer, judge)


def canonical_angles(folder: Path) -> Iterator[Row]:
    a, b, files = eth_pairs(folder)
    peer = {"SciPy": over_pairs(lambda x, y: subspace_angles(x, y)[::-1], a, b)}
    yield Row(
        "Canonical angles, 1024 × 10", 4, contender("canonical", *files, items=len(a)), peer, within(1e-9)
    )


def scikit_nmf(sets: list[Frames], rank: int, items: int) -> dict[str, Runner]:
    """Both of scikit-learn's solvers at their defaults. Answers are Frobenius errors."""

    def runner(solver: str) -> Runner:
        nmf = NMF(rank, solver=solver, random_state=0)
        return timed(lambda: [nmf.fit(frames).reconstruction_err_ for frames in sets], np.array, items)

    return {f"scikit-learn `{solver}`": runner(solver) for solver in ("mu", "cd")}


def factorisations(folder: Path) -> Iterator[Row]:
    def judge(ours: Array, theirs: Array) -> Verdict:
        ratio = float(np.mean(ours / theirs))
        return Verdict(ratio <= 1, f"{ratio:.4f} of its error")

    features = np.vstack(unit_sets(eth_files("resnet18")))[:2000]
    for sets, rank, target in (unit_sets(eth_files()[::5]), 10, 10), ([features], 20, 3):
        ours = contender("nmf", stacked(folder / "sets.npy", sets), len(sets), rank, items=len(sets))
        work = f"NMF, {len(sets[0]):,} frames × {sets[0].shape[1]}, rank {rank}"
        yield Row(work, target, ours, scikit_nmf(sets, rank, len(sets)), judge)


def read_csv(folder: Path) -> Iterator[Row]:
    """Synthetic values of nine bytes each. Answers are the means of the columns."""
    file = folder / "frames.csv"
    np.savetxt(file, np.random.default_rng(3).random((174_000, 64)), "%.6f", ",")
    peer = timed(lambda: pandas.read_csv(file, header=None), lambda table: table.mean())
    yield Row("Reading a 100 MB CSV", 0.5, contender("read", file), {"pandas": peer}, within(1e-6))
