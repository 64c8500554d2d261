"""Races conekit against its peers on the same inputs, and prints a Markdown table. Run `benches/race`."""

import argparse
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean

import cpuinfo
import threadpoolctl
from sklearn.exceptions import ConvergenceWarning

import commands
import formats
import interfaces
import library
import package
import streams
from track import HEATS, Row, best_laps, contender, median_laps

ROWS: dict[str, Callable[[Path], Iterable[Row]]] = {
    "nnls": library.single_nnls,
    "points": library.many_points,
    "cones": library.cone_pairs,
    "subspaces": library.canonical_angles,
    "nmf": library.factorisations,
    "classify": commands.classify,
    "train": commands.train,
    "csv": library.read_csv,
    "formats": formats.every_format,
    "threads": commands.two_threads,
    "watch": streams.watch,
    "python-nnls": package.python_nnls,
    "python-classify": partial(package.signals, "classify"),
    "python-train": partial(package.signals, "train"),
}
# The rows whose ratios also have a target for their geometric mean.
MEAN_TARGETS = {"python-classify": 10, "python-train": 5}


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{float(f'{seconds * scale:.3g}'):,g} {unit}"


def against(ratio: float, target: float | None) -> str:
    """The cells of a ratio and its target."""
    aim = "" if target is None else f"{target:,g}×" + ("" if ratio >= target else ", **missed**")
    return f"{ratio:,.{1 if ratio < 100 else 0}f}× | {aim}"


def print_row(row: Row) -> tuple[float, bool]:
    """Runs and prints a row. Returns its ratio, and whether our answer stands beside the fastest peer's."""
    ours, *theirs = (median_laps if row.by_median else best_laps)(row.ours, *row.peers.values())
    peers = dict(zip(row.peers, theirs, strict=True))
    names = sorted(peers, key=lambda name: peers[name].seconds)
    verdicts = [row.judge(ours.answer, peers[name].answer) for name in names]
    ratio = peers[names[0]].seconds / ours.seconds
    cells = [
        row.work,
        duration(ours.seconds),
        "; ".join(f"{name} {duration(peers[name].seconds)}" for name in names),
        against(ratio, row.target),
        "; ".join(verdict.figure for verdict in verdicts) + ("" if verdicts[0].agrees else ", **disagree**"),
    ]
    print("|", " | ".join(cells), "|", flush=True)
    return ratio, verdicts[0].agrees


def print_machine() -> None:
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("aeon", "numpy", "scipy", "scikit-learn", "pandas")
    )
    kernels = {pool.get("architecture") for pool in threadpoolctl.threadpool_info()} - {None}
    processor = cpuinfo.get_cpu_info()
    print(f"{processor['brand_raw']}, {processor['count']} cores. {packages}.")
    print(f"BLAS kernel: {', '.join(sorted(kernels)) or 'unknown'}. One thread, best of {HEATS} heats.\n")


def print_kernel() -> None:
    """Each task's answer is the number of multiply-adds that it made."""
    laps = best_laps(contender("peak"), contender("products"))
    most, rate = (lap.answer[0] / lap.seconds / 1e9 for lap in laps)
    print(f"\nThe `products` kernel (`f32`, 1024 × 40 by 1024 × 40) makes {rate:.1f} billion multiply-adds")
    print(f"a second: {rate / most:.0%} of the measured peak of {most:.1f}.")


def print_interfaces(folder: Path) -> bool:
    """Prints each feature's time through each interface. Returns whether they all gave the same answers."""
    print(f"\n| Work | {' | '.join(interfaces.NAMES)} |\n|---|{'--:|' * len(interfaces.NAMES)}")
    c_library, agreed = interfaces.c_library(folder), True
    for case in interfaces.cases():
        laps = best_laps(*interfaces.runners(case, c_library, folder))
        agrees = len({lap.answer.item() for lap in laps}) == 1
        times = " | ".join(duration(lap.seconds) for lap in laps)
        print(f"| {case.name}{'' if agrees else ', **disagree**'} | {times} |", flush=True)
        agreed &= agrees
    return agreed


def main() -> int:
    names = [*ROWS, "interfaces", "kernel"]
    parser = argparse.ArgumentParser(prog="benches/race", description=__doc__)
    parser.add_argument("rows", nargs="*", default=names, help=f"any of {', '.join(names)}; all by default")
    chosen = parser.parse_args().rows
    if unknown := set(chosen) - set(names):
        parser.error(f"no row is named {min(unknown)}; choose from {', '.join(names)}")
    # scikit-learn runs at its defaults, which often end at the cap on rounds.
    warnings.simplefilter("ignore", ConvergenceWarning)

    print_machine()
    print("| Work | conekit | Peers, fastest first | Ratio | Target | Answers |\n|---|---|---|---|---|---|")
    agreed: list[bool] = []
    for name in filter(chosen.__contains__, ROWS):
        with tempfile.TemporaryDirectory() as folder:
            results = [print_row(row) for row in ROWS[name](Path(folder))]
        agreed += [agrees for _, agrees in results]
        if name in MEAN_TARGETS:
            mean = geometric_mean(ratio for ratio, _ in results)
            print(
                f"| The geometric mean of those {len(results)} | | | {against(mean, MEAN_TARGETS[name])} | |"
            )
    if "interfaces" in chosen:
        with tempfile.TemporaryDirectory() as folder:
            agreed.append(print_interfaces(Path(folder)))
    if "kernel" in chosen:
        print_kernel()
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
