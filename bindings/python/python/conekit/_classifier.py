"""The classifier."""

import os
import warnings
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError, NotFittedError
from ._estimator import Estimator
from ._interrupt import interruptible
from ._labels import Labels
from ._results import Prediction, Report
from ._streams import Detector, Event
from ._takes import Reader

if TYPE_CHECKING:
    from typing_extensions import Self

Each = Iterable[Any]

# The label of takes that are fitted without any.
NORMAL = "normal"
# The takes in one native call. Ctrl-C is heeded between calls.
BATCH = 32


class Classifier(Estimator):
    """Classifies takes of a signal, recordings of sound, or sets of feature vectors, as scikit-learn would.

    X is a list of arrays or data frames, with one row a time step, or one array of three axes. Takes may
    differ in length. Bad input raises InputError, and what cannot be trained raises TrainError.

    Parameters, of which none is needed:
        method: "auto", or a method of the papers, such as "msm" or "fast-wcmcm".
        order: whether to "use" or "ignore" the order of rows. Training chooses by default.
        window: the rows, or seconds as in "2.5s", of the windows that logs are cut into.
        acceptance: the share of known takes to accept; 0.95 by default. At 1 nothing is rejected.
        max_size, max_scratch: the most bytes of flash and of RAM that the model may need.
        rank, input_rank, input_cone, angles, dimensions, shortlist, cones, search: as for `conekit train`.
        channels_first: whether each array has one row a channel, as in aeon.
        rate: samples a second. A data frame's time column gives it too.
        sound: whether takes are one channel of sound at that rate.

    Attributes, once it is fitted:
        classes_: the labels, sorted.
        summary_: what training chose, and what to expect of the model.
        expected_accuracy_: the accuracy on held-out takes or groups, or None if it is not known.
    """

    classes_: NDArray[Any]
    summary_: str
    expected_accuracy_: float | None

    def fit(
        self, X: Each, y: Each | None = None, groups: Each | None = None, *, background: Each = ()
    ) -> "Self":
        """Trains a model. With no labels, or only one, it learns what is normal.

        `groups` names each take's person or session, so that estimates hold for a new one. With a `window`,
        an item of `y` may be a label for each row, or None for a row that has none. `background` holds
        recordings in which nothing happens.
        """
        trainer, labels, reader = self._trainer(), Labels(), self._reader()
        data = self._dataset(reader, labels, X, y, groups)
        for index, recording in enumerate(background):
            data.add_background(reader.take(recording, f"background[{index}]"))
        model, summary, self.expected_accuracy_, doubts = interruptible(trainer.train, data)
        self.summary_ = f"Channels: {', '.join(reader.channels)}.\n{summary}" if reader.channels else summary
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)
        return self._adopt(model, labels)

    def predict(self, X: Each) -> NDArray[Any]:
        """Returns the best guess for each take, accepted or not."""
        best = [answer[0] for answer in self._answers(X)]
        return self.classes_[np.argsort(self._order)[best]]

    def classify(self, X: Each) -> list[Prediction]:
        """Returns the best guess for each take, with its confidence and whether it is accepted."""
        answers, labels = self._answers(X), self._model_labels()
        return [Prediction(labels[best], confidence, accepted) for best, confidence, accepted, _ in answers]

    def decision_function(self, X: Each) -> NDArray[np.float64]:
        """Returns each take's scores, in the order of `classes_`. Higher is closer.

        As in scikit-learn, two classes give only the second's lead. One class gives the confidence.
        """
        answers = self._answers(X)
        if len(self._order) == 1:
            return np.array([answer[1] for answer in answers])
        scores = np.array([answer[3] for answer in answers]).reshape(-1, len(self._order))[:, self._order]
        return scores[:, 1] - scores[:, 0] if len(self._order) == 2 else scores

    def score(self, X: Each, y: Each, sample_weight: ArrayLike | None = None) -> float:
        """Returns the share of takes whose best guess is right."""
        guesses = self.predict(X)
        right = [guess == label for guess, label in zip(guesses, _each(y, len(guesses), "y"), strict=True)]
        return float(np.average(right, weights=None if sample_weight is None else np.asarray(sample_weight)))

    def enrol(self, X: Each, y: Each) -> "Self":
        """Learns more takes, of known classes or new ones, without training again."""
        model = self._fitted()
        labels = Labels(self._labels.texts.items())
        data = self._dataset(self._reader(model), labels, X, y)
        return self._adopt(interruptible(model.enrolled, data), labels)

    def watch(self, recording: Any) -> list[Event]:
        """Returns the takes between the rests of a long recording, or its states under a window."""
        detector = self.detector()
        return detector.push(recording) + detector.finish()

    def detector(self) -> Detector:
        """Returns a detector, which does what `watch` does on a live stream."""
        return Detector(self._fitted(), self._reader(self._fitted()), self._model_labels())

    def report(
        self, X: Each, y: Each, groups: Each | None = None, *, test: tuple[Each, Each] | None = None
    ) -> Report:
        """Evaluates these parameters on held-out takes or groups, or on `test`, which is another X and y.

        It trains models of its own, and leaves this classifier as it is.
        """
        trainer, labels, reader = self._trainer(), Labels(), self._reader()
        data = self._dataset(reader, labels, X, y, groups)
        held_out = self._dataset(reader, labels, *test) if test else None
        return Report(*interruptible(trainer.report, data, held_out))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model's file, as `conekit train` does. It holds the labels as text."""
        self._fitted().save(path)

    def export(self, path: str | os.PathLike[str], *, name: str = "", examples: int | None = None) -> None:
        """Writes the model as a C header, as `conekit export` does."""
        self._fitted().export(path, name or Path(path).stem, examples)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, label_type: Callable[[str], Any] = str) -> "Self":
        """Reads a model's file. `label_type`, such as int, turns its labels from text.

        A file that is not a model, or is damaged, raises ModelError.
        """
        model = _native.Model.open(path)
        loaded = cls(rate=model.sound_rate or model.rate, sound=model.sound_rate is not None)
        loaded.summary_, loaded.expected_accuracy_ = model.summary, None
        return loaded._adopt(model, Labels((label_type(text), text) for text in model.labels))

    def _adopt(self, model: _native.Model, labels: Labels) -> "Self":
        self.classes_, self._order = labels.classes(model.labels)
        self._model, self._labels = model, labels
        return self

    def _fitted(self) -> _native.Model:
        if not hasattr(self, "_model"):
            raise NotFittedError("this classifier has no model yet; call fit, or Classifier.load")
        return self._model

    def _model_labels(self) -> list[Any]:
        return list(self.classes_[np.argsort(self._order)].tolist())

    def _reader(self, model: _native.Model | None = None) -> Reader:
        return Reader(self.channels_first, model.sound_rate is not None if model else self.sound, model)

    def _answers(self, X: Each) -> list[tuple[int, float, bool, list[float]]]:
        model = self._fitted()
        takes = self._reader(model).takes(X)
        answers: list[tuple[int, float, bool, list[float]]] = []
        while batch := list(islice(takes, BATCH)):
            answers += model.classify(batch, len(answers))
        return answers

    def _dataset(
        self, reader: Reader, labels: Labels, X: Each, y: Each | None, groups: Each | None = None
    ) -> _native.Dataset:
        data, takes = _native.Dataset(), list(reader.takes(X))
        data.describe(
            reader.channels, self.rate or reader.rate, round(self.rate) if self.sound and self.rate else None
        )
        y = [NORMAL] * len(takes) if y is None else _each(y, len(takes), "y")
        groups = [None] * len(takes) if groups is None else map(str, _each(groups, len(takes), "groups"))
        for index, (take, label, group) in enumerate(zip(takes, y, groups, strict=True)):
            if self.window is not None and np.ndim(label) == 1:
                data.add_log(f"X[{index}]", take, labels.spans(_each(label, len(take), f"y[{index}]")), group)
            elif isinstance(label, list | np.ndarray):
                raise InputError(f"y[{index}] must be one label; a label for each row needs a window")
            elif text := labels.text(label):
                data.add_take(f"X[{index}]", take, text, group)
            else:
                raise InputError(f"y[{index}] is missing")
        return data


load = Classifier.load


def _each(values: Each, count: int, name: str) -> list[Any]:
    """Returns a list, if it has that many items."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list of {count} items, not {values!r}")
    items = list(values)
    if len(items) != count:
        raise InputError(f"{name} has {len(items)} items where {count} are needed")
    return items
