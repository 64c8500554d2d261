"""The parameters of a classifier, and scikit-learn's protocol for them. scikit-learn itself is not needed."""

from dataclasses import KW_ONLY, dataclass, fields
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import TrainError

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(eq=False, repr=False)
class Estimator:
    """Holds the parameters, which `Classifier` documents."""

    method: str = "auto"
    _: KW_ONLY
    order: Literal["use", "ignore"] | None = None
    window: int | str | None = None
    acceptance: float | None = None
    max_size: int | None = None
    max_scratch: int | None = None
    rank: int | None = None
    input_rank: int | None = None
    input_cone: Literal["stream", "nmf", "pca"] | None = None
    angles: int | None = None
    dimensions: int | None = None
    shortlist: int | None = None
    cones: Literal["class", "set"] | None = None
    search: bool = False
    channels_first: bool = False
    rate: float | None = None
    sound: bool = False

    # What scikit-learn read before it had tags.
    _estimator_type = "classifier"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Returns the parameters by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> "Self":
        """Changes parameters. An unknown name raises TrainError."""
        if unknown := params.keys() - self.get_params().keys():
            raise TrainError(f"there is no parameter {min(unknown)!r}; choose from {list(self.get_params())}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = (field.name for field in fields(self) if getattr(self, field.name) != field.default)
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=False),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(three_d_array=True),
        )

    def _trainer(self) -> _native.Trainer:
        if self.rate is not None and not 0 < self.rate < 1e9:
            raise TrainError(f"rate must be a positive number of samples a second, not {self.rate}")
        if self.sound and self.rate is None:
            raise TrainError("sound needs its rate, such as rate=16000")
        return _native.Trainer(
            self.get_params() | {"window": None if self.window is None else str(self.window)}
        )
