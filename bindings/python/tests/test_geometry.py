"""Least squares, angles and NMF, against SciPy and known answers."""

from typing import Any

import numpy as np
import pytest
import scipy.linalg
import scipy.optimize

import conekit


@pytest.mark.parametrize("shape", [(1, 1), (64, 32), (10, 30), (400, 300)])
def test_nnls_agrees_with_scipy_in_every_layout(shape: tuple[int, int]) -> None:
    rng = np.random.default_rng(1)
    A, b = rng.uniform(-0.2, 1, shape), rng.normal(size=shape[0])
    x, residual = scipy.optimize.nnls(A, b)
    misaligned = np.frombuffer(b"\0" + A.tobytes(), offset=1).reshape(shape)
    for a in A, np.asfortranarray(A), np.repeat(A, 2, 1)[:, ::2], A.tolist(), A.astype(">f8"), misaligned:
        for point in b, b[:, None], np.repeat(b, 2)[::2]:
            found = conekit.nnls(a, point, maxiter=1000)
            assert np.allclose(found[0], x, atol=1e-9)
            assert found[1] == pytest.approx(residual, abs=1e-10)


@pytest.mark.parametrize(
    ("A", "b"), [([1, 2], [1, 2]), ([[1, 2]], [1, 2]), ([[np.inf]], [1]), ([[1]], [np.nan]), ([["a"]], [1])]
)
def test_nnls_refuses_what_scipy_refuses(A: Any, b: Any) -> None:
    for nnls in scipy.optimize.nnls, conekit.nnls:
        with pytest.raises(ValueError, match=r"\w"):
            nnls(A, b)


def test_subspace_angles_agree_with_scipy() -> None:
    rng = np.random.default_rng(2)
    A, B = rng.normal(size=(20, 4)), rng.normal(size=(20, 6))
    assert np.allclose(conekit.subspace_angles(A, B), scipy.linalg.subspace_angles(A, B), atol=1e-12)


def test_a_cone_has_a_direction() -> None:
    quadrant, leaning = np.eye(4, 2), np.array([[4, 0, 3, 0], [0, 3, 0, 4]]).T
    assert np.allclose(np.cos(conekit.cone_angles(quadrant, leaning)), [0.8, 0.6])
    assert np.allclose(conekit.cone_angles(quadrant, -leaning), np.pi / 2)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_nmf_recovers_a_product(dtype: type) -> None:
    rng = np.random.default_rng(3)
    X = (np.vstack([np.eye(3), np.zeros(3), 50 * rng.random((40, 3))]) @ rng.random((3, 12))).astype(dtype)
    W, H = conekit.nmf(X, 3)
    assert (W.dtype, H.shape) == (dtype, (3, 12))
    assert min(W.min(), H.min()) >= 0
    assert np.linalg.norm(W @ H - X) < 0.01 * np.linalg.norm(X)
    with pytest.raises(conekit.InputError, match="negative"):
        conekit.nmf(-X, 3)
