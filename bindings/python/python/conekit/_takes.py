"""Arrays and data frames as takes: contiguous float32, with one row a time step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import numbers
from ._errors import InputError

Take = NDArray[np.float32]


@dataclass
class Reader:
    """Converts takes alike. The channels of data frames are the model's, or else those of the first frame."""

    channels_first: bool
    sound: bool
    model: _native.Model | None = None
    channels: list[str] = field(default_factory=list)
    rate: float | None = None

    def takes(self, X: Iterable[Any]) -> Iterator[Take]:
        """Converts each take. In a table of two axes, each row is a take of one channel."""
        if hasattr(X, "columns"):
            X = np.asarray(X)
        if self.model and self.model.channels > 1 and isinstance(X, np.ndarray) and X.ndim == 2:
            raise InputError("X must be a list of takes; for one take, pass [take]")
        return (self.take(take, f"X[{index}]") for index, take in enumerate(X))

    def take(self, values: Any, name: str) -> Take:
        """Converts one take, with no copy if it is one already."""
        is_frame = hasattr(values, "columns")
        if is_frame and not self.sound:
            values = self._channels_of(values, name)
        take = numbers(values, np.float32, name)
        if self.sound and (dtype := np.asarray(values).dtype).kind in "iu":
            if dtype.itemsize > 4:
                raise InputError(f"{name} is {dtype}; sound must be floats, or integers of up to 32 bits")
            take = take / np.float32(2 ** (8 * dtype.itemsize - 1)) - np.float32(dtype.kind == "u")
        if take.ndim == 1:
            take = take[:, None]
        elif take.ndim != 2:
            raise InputError(f"{name} must have a row for each time step, but its shape is {take.shape}")
        elif self.channels_first and not is_frame:
            take = take.T
        return np.ascontiguousarray(take)

    def _channels_of(self, frame: Any, name: str) -> Any:
        titles = list(frame.columns)
        if not all(isinstance(title, str) for title in titles) or len(frame) == 0:
            return frame
        names, columns = [], []
        for title in titles:
            column = np.asarray(frame[title])
            if column.ndim != 1:
                raise InputError(f"{name} has several columns named {title!r}")
            if column.dtype.kind in "mM" or isinstance(column[0], datetime):
                title, column = "time (s)", (column - column[0]).astype("m8[us]") / np.timedelta64(1, "s")
            if _is_number(column[0]) and title.lower() != "label":
                names.append(title)
                columns.append(numbers(column, np.float64, f"column {title!r} of {name}"))
        if not columns:
            raise InputError(f"{name} has no column of numbers")
        try:
            take, channels, rate = _native.channels(
                names, np.column_stack(columns), self.model, self.channels
            )
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        self.channels, self.rate = self.channels or channels, self.rate or rate
        return take


def _is_number(cell: Any) -> bool:
    """Whether a column that starts so holds numbers, and not text."""
    try:
        float(cell)
    except (TypeError, ValueError):
        return not isinstance(cell, str)
    return True
