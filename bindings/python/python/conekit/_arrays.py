"""Whatever a caller holds, as the arrays that the native code takes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import InputError


def numbers(values: ArrayLike, dtype: DTypeLike, name: str) -> NDArray[Any]:
    """Returns an aligned array of that type, which is `values` itself if that is one."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        return array.astype(dtype, copy=not array.flags.aligned)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of real numbers: {error}") from None


def matrix(values: ArrayLike, dtype: DTypeLike, name: str) -> NDArray[Any]:
    """Returns a matrix in C's order or in Fortran's."""
    array = numbers(values, dtype, name)
    if array.ndim != 2:
        raise InputError(f"{name} must have two axes, but its shape is {array.shape}")
    return array if array.flags.forc else array.copy()
