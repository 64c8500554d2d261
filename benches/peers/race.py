"""Races conekit against its peers on the same inputs, and prints a Markdown table. Run `benches/race`."""

import argparse
import sys
import tempfile
import warnings
from importlib.metadata import version
from pathlib import Path

import cpuinfo
import threadpoolctl
from sklearn.exceptions import ConvergenceWarning

import commands
import formats
import library
from track import HEATS, Row, best_laps, contender, median_laps

ROWS = {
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
}


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def print_row(row: Row) -> bool:
    """Runs and prints a row, and returns whether our answer stands beside the fastest peer's."""
    ours, *theirs = (median_laps if row.by_median else best_laps)(row.ours, *row.peers.values())
    peers = dict(zip(row.peers, theirs, strict=True))
    names = sorted(peers, key=lambda name: peers[name].seconds)
    verdicts = [row.judge(ours.answer, peers[name].answer) for name in names]
    ratio = peers[names[0]].seconds / ours.seconds
    cells = [
        row.work,
        duration(ours.seconds),
        "; ".join(f"{name} {duration(peers[name].seconds)}" for name in names),
        f"{ratio:.{1 if ratio < 100 else 0}f}×",
        f"{row.target:g}×" + ("" if ratio >= row.target else ", **missed**"),
        "; ".join(verdict.figure for verdict in verdicts) + ("" if verdicts[0].agrees else ", **disagree**"),
    ]
    print("|", " | ".join(cells), "|", flush=True)
    return verdicts[0].agrees


def print_machine() -> None:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn", "pandas"))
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


def main() -> int:
    names = [*ROWS, "kernel"]
    parser = argparse.ArgumentParser(prog="benches/race", description=__doc__)
    parser.add_argument("rows", nargs="*", default=names, help=f"any of {', '.join(names)}; all by default")
    chosen = parser.parse_args().rows
    if unknown := set(chosen) - set(names):
        parser.error(f"no row is named {min(unknown)}; choose from {', '.join(names)}")
    # scikit-learn runs at its defaults, which often end at the cap on rounds.
    warnings.simplefilter("ignore", ConvergenceWarning)

    print_machine()
    print("| Work | conekit | Peers, fastest first | Ratio | Target | Answers |\n|---|---|---|---|---|---|")
    agreed = []
    for name in filter(chosen.__contains__, ROWS):
        with tempfile.TemporaryDirectory() as folder:
            agreed += [print_row(row) for row in ROWS[name](Path(folder))]
    if "kernel" in chosen:
        print_kernel()
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
