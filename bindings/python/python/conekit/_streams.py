"""Events in a stream of samples."""

from dataclasses import dataclass
from typing import Any

from . import _native
from ._takes import Reader

# The values in one native call. Ctrl-C is heeded between calls.
BLOCK = 1 << 18


@dataclass(frozen=True)
class Event:
    """A take or a state in a stream, from row `start` up to but not including row `end`."""

    start: int
    end: int
    label: Any
    confidence: float
    accepted: bool


class Detector:
    """Follows a stream block by block, in fixed memory. `Classifier.detector` makes one."""

    def __init__(self, model: _native.Model, reader: Reader, labels: list[Any]) -> None:
        self._detector, self._reader, self._labels = _native.Detector(model), reader, labels

    def push(self, samples: Any) -> list[Event]:
        """Takes the next rows, as an array or a data frame, and returns the events that are now over."""
        rows = self._reader.take(samples, "the stream")
        step = max(1, BLOCK // max(1, rows.shape[1]))
        blocks = (rows[start : start + step] for start in range(0, len(rows), step))
        return [self._event(*found) for block in blocks for found in self._detector.push(block)]

    def finish(self) -> list[Event]:
        """Ends the stream and starts a new one. Returns the event that was under way, if there was one."""
        return [self._event(*found) for found in self._detector.finish()]

    def _event(self, start: int, end: int, index: int, confidence: float, accepted: bool) -> Event:
        return Event(start, end, self._labels[index], confidence, accepted)
