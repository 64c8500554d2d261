"""The orderless default on hand-made spectral features of motion, against an SVM on each set's moments.

After `benches/race` has set up the peers: `target/peers/bin/python benches/peers/motion_features.py`.
"""

from pathlib import Path

import conekit
import numpy as np
import pandas
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from track import DATA, Array

# The rows of a set, and those of a frame, each with the step to the next.
SET, FRAME = (128, 64), (32, 8)
BANDS = 8


def features(rows: Array) -> Array:
    """A frame has each channel's mean, its deviation, and the log of its power in eight bands."""
    windows = sliding_window_view(rows, FRAME[0], axis=0)[:: FRAME[1]]
    means = windows.mean(-1, keepdims=True)
    power = np.abs(np.fft.rfft((windows - means) * np.hanning(FRAME[0]))[..., 1:]) ** 2
    bands = np.log(power.reshape(*power.shape[:2], BANDS, -1).sum(-1) + 1e-6)
    return np.concatenate([means, windows.std(-1, keepdims=True), bands], -1).reshape(len(windows), -1)


def labelled(folder: Path) -> tuple[list[Array], list[str], list[str]]:
    """Returns the sets of each labelled span in the logs, their labels, and their people."""
    sets, labels, people = [], [], []
    for log in sorted(folder.glob("*.csv")):
        table = pandas.read_csv(log)
        for _, span in table.dropna().groupby((table["label"] != table["label"].shift()).cumsum()):
            rows = span.drop(columns=["time", "label"]).to_numpy()
            for start in range(0, max(1, len(rows) - SET[0] + 1), SET[1]):
                sets.append(features(rows[start : start + SET[0]]))
                labels.append(span["label"].iloc[0])
                people.append(log.stem)
    return sets, labels, people


def moments(sets: list[Array]) -> list[Array]:
    return [np.hstack([frames.mean(0), frames.std(0)]) for frames in sets]


def main() -> None:
    (train, labels, people), (test, truth, _) = (labelled(DATA / "activity" / it) for it in ("train", "test"))
    guesses = {
        "conekit": conekit.Classifier().fit(train, labels, people).predict(test),
        "16 KiB": conekit.Classifier(max_size=16 * 1024).fit(train, labels, people).predict(test),
    }
    for name, weights in ("SVM", None), ("SVM, classes weighed equally", "balanced"):
        svm = make_pipeline(StandardScaler(), SVC(class_weight=weights))
        guesses[name] = svm.fit(moments(train), labels).predict(moments(test))
    for name, found in guesses.items():
        right, by_class = accuracy_score(truth, found), balanced_accuracy_score(truth, found)
        print(f"{name}: {right:.1%} of {len(test)} sets, {by_class:.1%} as a mean over classes")


if __name__ == "__main__":
    main()
