"""What a classifier says of a take, and of an evaluation."""

import html
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Prediction:
    """The best guess for a take. Unless it is `accepted`, the take is "none of these", or an anomaly."""

    label: Any
    confidence: float
    accepted: bool


@dataclass(frozen=True)
class Report:
    """An evaluation as one HTML page, which a notebook shows."""

    page: str = field(repr=False)
    accuracy: float

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page."""
        Path(path).write_text(self.page, encoding="utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the page's style out of the notebook's.
        style = "width: 100%; height: 80vh; border: 0"
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(self.page)}"></iframe>'
