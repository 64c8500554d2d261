"""Classify gestures, sounds and other sets of samples from few examples."""

from ._classifier import Classifier, load
from ._errors import Error, InputError, InternalError, ModelError, NotFittedError, SolverError, TrainError
from ._geometry import cone_angles, nmf, nnls, subspace_angles
from ._native import VERSION as __version__
from ._results import Prediction, Report
from ._streams import Detector, Event

__all__ = [
    "Classifier",
    "Detector",
    "Error",
    "Event",
    "InputError",
    "InternalError",
    "ModelError",
    "NotFittedError",
    "Prediction",
    "Report",
    "SolverError",
    "TrainError",
    "__version__",
    "cone_angles",
    "load",
    "nmf",
    "nnls",
    "subspace_angles",
]
