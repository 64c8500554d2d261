"""Labels of any type, and the text that stands for each in a model."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError


def is_missing(label: Any) -> bool:
    """Whether a label is None, empty, NaN or pandas' NA."""
    try:
        return label is None or bool(label != label or label == "")
    except TypeError:
        return True


class Labels:
    """The labels met so far. Equal ones, such as 1 and 1.0, are one class."""

    def __init__(self, known: Iterable[tuple[Any, str]] = ()) -> None:
        self.texts = dict(known)
        self.labels = {text: label for label, text in self.texts.items()}

    def text(self, label: Any) -> str:
        """Returns the text of a label, which may be new, or "" if it is missing."""
        if is_missing(label):
            return ""
        if label not in self.texts:
            text = str(label)
            if text in self.labels:
                raise InputError(f"the labels {self.labels[text]!r} and {label!r} are written alike")
            self.texts[label], self.labels[text] = text, label
        return self.texts[label]

    def spans(self, rows: Iterable[Any]) -> list[tuple[int, int, str]]:
        """Returns the start, end and text of each run of rows that have one label."""
        spans, start = [], 0
        for text, run in groupby(map(self.text, rows)):
            end = start + len(list(run))
            if text:
                spans.append((start, end, text))
            start = end
        return spans

    def classes(self, texts: list[str]) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """Returns a model's labels, sorted if they can be, and the place of each in the model."""
        labels = [self.labels[text] for text in texts]
        try:
            order = sorted(range(len(labels)), key=labels.__getitem__)
        except TypeError:
            order = list(range(len(labels)))
        ordered = [labels[place] for place in order]
        # NumPy would turn mixed types into text, and unpack tuples.
        is_plain = any(
            all(isinstance(label, kind) for label in labels)
            for kind in (str, (int, float, np.number, np.bool_))
        )
        classes = np.array(ordered) if is_plain else np.fromiter(ordered, object)
        return classes, np.array(order, np.intp)
