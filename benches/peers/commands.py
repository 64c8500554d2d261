"""The rows that time the `conekit` binary from start to exit. Peers are not charged for starting Python."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import baselines
import numpy as np

from library import eth_files, scikit_nmf, unit_sets
from track import Array, Row, Runner, Verdict, output, timed, within

RANK = 10
FAST = ("--method", "fast-wcmcm", "--rank", RANK)
FAST_NAME = f"`fast-wcmcm --rank {RANK}`"


class Eth:
    """Half of ETH-80 to train on, and 40 copies of each of the other 40 sets to classify."""

    def __init__(self, folder: Path) -> None:
        self.data, self.model = folder / "train", folder / "eth.cone"
        self.references = [self.copy(file, self.data, 0) for file in eth_files()[::2]]
        self.inputs = [self.copy(file, folder, copy) for copy in range(40) for file in eth_files()[1::2]]

    @staticmethod
    def copy(file: Path, folder: Path, number: int) -> Path:
        (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(file, folder / file.parent.name / f"{number}-{file.name}"))

    def hits(self, labels: list[str]) -> list[bool]:
        return [label == file.parent.name for label, file in zip(labels, self.inputs, strict=True)]

    def train(self, *options: object, threads: int = 1) -> bytes:
        return conekit(threads, "train", self.data, "-o", self.model, *options)

    def classify(self, threads: int = 1) -> bytes:
        return conekit(threads, "classify", self.model, *self.inputs, "--json")

    def our_hits(self, lines: bytes) -> list[bool]:
        return self.hits([json.loads(line)["label"] for line in lines.splitlines()])

    def msm(self) -> Runner:
        gallery = np.vstack([baselines.subspace_basis(np.load(file), RANK) for file in self.references])
        return timed(
            lambda: [baselines.msm_nearest(np.load(file), gallery, RANK) for file in self.inputs],
            lambda nearest: self.hits([self.references[index].parent.name for index in nearest]),
        )


def conekit(threads: int, *arguments: object) -> bytes:
    return output("conekit", *arguments, environment=os.environ | {"RAYON_NUM_THREADS": str(threads)})


def classify(folder: Path) -> Iterator[Row]:
    def judge(ours: Array, theirs: Array) -> Verdict:
        # The methods differ, and one of the 40 distinct sets is worth 2.5 points.
        figure = f"{ours.mean():.1%} right against {theirs.mean():.1%}"
        return Verdict(bool(ours.mean() > theirs.mean() - 0.03), figure)

    eth = Eth(folder)
    for name, options, target in (FAST_NAME, FAST, 4), ("the default model", (), 2):
        eth.train(*options)
        ours, peer = timed(eth.classify, eth.our_hits), {"`np.load` and `msm_nearest`": eth.msm()}
        yield Row(f"`classify`, 1,600 ETH-80 files, {name}", target, ours, peer, judge)


def train(folder: Path) -> Iterator[Row]:
    def judge(hits: Array, _errors: Array) -> Verdict:
        # The peer makes no classifier to compare with.
        return Verdict(bool(hits.mean() >= 0.8), f"the model gets {hits.mean():.1%} right")

    eth = Eth(folder)
    ours = timed(lambda: eth.train(*FAST), lambda _: eth.our_hits(eth.classify()))
    peers = scikit_nmf(unit_sets(eth.references), RANK, 1)
    yield Row(f"`train`, 40 ETH-80 sets, {FAST_NAME}, against NMF alone", 5, ours, peers, judge)


def two_threads(folder: Path) -> Iterator[Row]:
    """Answers are the bytes of the model and of the output."""
    eth = Eth(folder)

    def training(threads: int) -> Runner:
        return timed(lambda: eth.train(*FAST, threads=threads), lambda _: np.fromfile(eth.model, np.uint8))

    def classifying(threads: int) -> Runner:
        return timed(lambda: eth.classify(threads), lambda lines: np.frombuffer(lines, np.uint8))

    for name, runner in ("train", training), ("classify", classifying):
        work, peers = f"That `{name}` on two threads, median heat", {"one thread": runner(1)}
        yield Row(work, 1.8, runner(2), peers, within(0), by_median=True)
