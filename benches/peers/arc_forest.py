"""The peer for the eth-arc benchmark: a forest classifies each view, and the views vote.

After `benches/race` has set up the peers: `target/peers/bin/python benches/peers/arc_forest.py`.
"""

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from library import eth_files

TRAINED = slice(25, 31)
TESTED = slice(31, 36), slice(36, 41)


def main() -> None:
    objects = [np.load(file) for file in eth_files()]
    views = np.vstack([frames[TRAINED] for frames in objects])
    labels = np.repeat(np.arange(len(objects)), TRAINED.stop - TRAINED.start)
    accuracies = []
    for seed in range(5):
        forest = RandomForestClassifier(30, random_state=seed).fit(views, labels)
        hits = [
            forest.predict_proba(frames[arc]).sum(axis=0).argmax() == label
            for label, frames in enumerate(objects)
            for arc in TESTED
        ]
        accuracies.append(np.mean(hits))
    print(f"{np.mean(accuracies):.1%}, the mean of five seeds")


if __name__ == "__main__":
    main()
