"""Least squares, angles and NMF, which need no model."""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import matrix, numbers
from ._errors import InputError
from ._interrupt import interruptible

T = TypeVar("T")

# With fewer multiply-adds than this a call ends in a few tens of milliseconds, and is not worth a thread.
QUICK = 30_000_000


def nnls(A: ArrayLike, b: ArrayLike, *, maxiter: int | None = None) -> tuple[NDArray[np.float64], float]:
    """Returns the x ≥ 0 that minimises ‖Ax - b‖, and that norm, as `scipy.optimize.nnls` does.

    `maxiter` is passed over: the search has a limit of its own, past which it raises SolverError. Wrong
    shapes and values that are not finite raise InputError.
    """
    A, b = matrix(A, np.float64, "A"), numbers(b, np.float64, "b")
    rows, columns = A.shape
    if b.shape != (rows,) and b.shape != (rows, 1):
        raise InputError(f"A has {rows} rows, but the shape of b is {b.shape}")
    if not A.size:
        return np.zeros(columns), float(np.linalg.norm(b))
    x, residual, is_exact = _call(A.size * columns, _native.nnls, A, b.ravel())
    if not is_exact:
        warnings.warn("float64 cannot express the best x; the residual is that of this one", stacklevel=2)
    return x, residual


def subspace_angles(A: ArrayLike, B: ArrayLike) -> NDArray[np.float64]:
    """Returns the angles between the spans of the columns, as `scipy.linalg.subspace_angles` does.

    They are in radians, and descend. Unequal heights, or values that are not finite, raise InputError.
    """
    A, B = matrix(A, np.float64, "A"), matrix(B, np.float64, "B")
    return _call((A.size + B.size) * (A.shape[1] + B.shape[1]), _native.subspace_angles, A, B)[::-1]


def cone_angles(A: ArrayLike, B: ArrayLike) -> NDArray[np.float64]:
    """Returns the angles between the convex cones of the columns, in radians, in order of discovery.

    It fails as `subspace_angles` does, or if a cone has more than 2,048 columns.
    """
    A, B = matrix(A, np.float64, "A"), matrix(B, np.float64, "B")
    columns = A.shape[1] + B.shape[1]
    return _call((A.size + B.size) * columns + columns**4, _native.cone_angles, A, B)


def nmf(X: ArrayLike, rank: int) -> tuple[NDArray[np.floating[Any]], NDArray[np.floating[Any]]]:
    """Returns W and H, neither negative, such that X is close to W @ H. H has up to `rank` unit rows.

    Each row of X counts alike, whatever its length. Nothing is random, and float32 stays float32. A rank
    below 1, or a value that is negative or not finite, raises InputError.
    """
    X = np.ascontiguousarray(matrix(X, "f4" if getattr(X, "dtype", None) == np.float32 else "f8", "X"))
    weights, generators = _call(100 * X.size * int(rank), _native.nmf, X, max(rank, 0))
    weights *= np.hypot.reduce(X, axis=1, keepdims=True)
    return weights, generators


def _call(cost: int, call: Callable[..., T], first: Any, second: Any) -> T:
    return call(first, second, None) if cost < QUICK else interruptible(call, first, second)
