"""The exceptions. Trouble with a file raises the usual OSError."""


class Error(Exception):
    """The base of conekit's exceptions."""


class InputError(Error, ValueError):
    """An array, a data frame or a label cannot be used."""


class TrainError(Error, ValueError):
    """The parameters contradict each other, the takes cannot be learnt from, or no model meets the limits."""


class ModelError(Error, ValueError):
    """The bytes are not a model, are damaged, or were written by a later release."""


class NotFittedError(Error, ValueError, AttributeError):
    """The classifier has no model yet."""


class SolverError(Error, RuntimeError):
    """A search did not end."""


class InternalError(Error, RuntimeError):
    """conekit has a bug."""
