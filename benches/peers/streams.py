"""The rows that time `conekit watch` from start to exit, against the length of what it watches."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import scipy.io.wavfile

from commands import conekit
from track import DATA, Array, Lap, Row, Runner, Verdict, timed

SOUND_RATE = 8000
LOG_RATE = 50
# A word starts every two seconds.
PERIOD = 2 * SOUND_RATE


def real_time(seconds: float) -> dict[str, Runner]:
    return {"real time": lambda: Lap(seconds, np.zeros(0))}


def events(lines: bytes) -> list[dict[str, Any]]:
    return [json.loads(line) for line in lines.splitlines()]


def judge(right: Array, _: Array) -> Verdict:
    return Verdict(bool(right.mean() >= 0.9), f"{right.mean():.1%} right")


def words(folder: Path) -> Row:
    """The test words in turn, over faint synthetic noise. Answers say which were heard once, and right."""
    model, hour = folder / "words.cone", folder / "hour.wav"
    conekit(1, "train", DATA / "fsdd-wav" / "few", "-o", model)
    files = sorted((DATA / "fsdd-wav" / "test").glob("*/*.wav"))
    spoken = [files[index % len(files)] for index in range(3600 * SOUND_RATE // PERIOD)]
    samples = np.random.default_rng(1).normal(0, 10, (len(spoken), PERIOD))
    for period, file in zip(samples, spoken, strict=True):
        word = scipy.io.wavfile.read(file)[1][: PERIOD * 3 // 4]
        period[PERIOD // 4 :][: len(word)] += word / 2
    scipy.io.wavfile.write(hour, SOUND_RATE, samples.astype(np.int16).ravel())

    def hits(lines: bytes) -> list[bool]:
        heard: list[list[str]] = [[] for _ in spoken]
        for event in events(lines):
            heard[(event["start"] + event["end"]) // 2 // PERIOD] += [event["label"]] * event["accepted"]
        return [labels == [file.parent.name] for labels, file in zip(heard, spoken, strict=True)]

    ours = timed(lambda: conekit(1, "watch", model, hour, "--json"), hits)
    return Row("`watch`, an hour of 8 kHz sound with 1,800 words", 2000, ours, real_time(3600), judge)


def activity(folder: Path) -> Row:
    """Answers say whether each labelled row got its label."""
    model, logs = folder / "activity.cone", sorted((DATA / "activity" / "test").glob("*.csv"))
    conekit(1, "train", DATA / "activity" / "train", "--window", 128, "-o", model)
    truth = pandas.concat(pandas.read_csv(log)["label"] for log in logs)

    def hits(outputs: list[bytes]) -> Array:
        spans = [event for lines in outputs for event in events(lines)]
        found = np.repeat([span["label"] for span in spans], [span["end"] - span["start"] for span in spans])
        return np.asarray((truth == found)[truth.notna()])

    ours = timed(lambda: [conekit(1, "watch", model, log, "--json") for log in logs], hits)
    return Row(
        "`watch`, the four test logs of activity", 20000, ours, real_time(len(truth) / LOG_RATE), judge
    )


def watch(folder: Path) -> Iterator[Row]:
    yield words(folder)
    yield activity(folder)
