"""The norms in which a radius can be measured."""

import numpy as np
from numpy.typing import ArrayLike

from css.numerics.arrays import Floats, frozen, norms
from css.numerics.few import filled

# A d × d matrix of this size takes 512 MB.
_DIAGONAL_DIM_LIMIT = 8192


class Metric:
    """The Euclidean norm. Subclasses measure ‖F⁻¹v‖ for a shape matrix FFᵀ.

    Attributes
    ----------
    stretch : float
        The longest semi-axis of the unit ball.
    """

    stretch: float = 1.0

    def whiten(self, vectors: Floats) -> Floats:
        """Return F⁻¹v for each v along the last axis."""
        return vectors

    def dual(self, direction: Floats) -> Floats:
        """Return Fᵀu, so that ⟨u, v⟩ = ⟨Fᵀu, F⁻¹v⟩."""
        return direction

    def matrix(self, dim: int) -> Floats:
        """Return the shape matrix FFᵀ."""
        if dim > _DIAGONAL_DIM_LIMIT:
            raise ValueError(
                f"the shape of {dim:,} columns is diagonal, and is written out as a matrix only up "
                f"to {_DIAGONAL_DIM_LIMIT:,}. `in` and `interval` work without it"
            )
        return np.diag(self.column_extents(dim) ** 2)

    def column_extents(self, dim: int) -> Floats:
        """Return how far the unit ball extends along each column."""
        return self.dual(filled((dim,), 1.0))

    def norm(self, vectors: Floats) -> Floats:
        """Return the length of each vector along the last axis."""
        return norms(self.whiten(vectors))


class ScaledMetric(Metric):
    """Each column measured in units of its own positive scale."""

    def __init__(self, scales: Floats) -> None:
        self.scales: Floats = frozen(scales)
        self.stretch = float(scales.max())

    def whiten(self, vectors: Floats) -> Floats:
        """Return each column divided by its scale."""
        return vectors / self.scales

    def dual(self, direction: Floats) -> Floats:
        """Return each coefficient times its column's scale."""
        return direction * self.scales


class MatrixMetric(Metric):
    """The Mahalanobis norm of a positive definite matrix, which errors call `name`."""

    def __init__(self, name: str, matrix: ArrayLike) -> None:
        square = np.asarray(matrix, dtype=float)
        if square.ndim != 2 or square.shape[0] != square.shape[1] or not square.size:
            raise ValueError(f"{name} must be a square matrix, got shape {square.shape}")
        if not (np.isfinite(square).all() and (np.diag(square) > 0).all()):
            raise ValueError(
                f"{name} must be finite and positive definite, with a diagonal above 0"
            )
        # Working on the correlations keeps columns in very different units accurate.
        scales = np.sqrt(np.diag(square))
        correlations = square / scales / scales[:, None]
        if not np.allclose(correlations, correlations.T, rtol=0, atol=1e-6):
            raise ValueError(f"{name} must be symmetric")
        values, vectors = np.linalg.eigh((correlations + correlations.T) / 2)
        if values[0] <= 1e-12 * values[-1]:
            raise ValueError(f"{name} must be positive definite, but it is singular or indefinite")
        self._factor: Floats = scales[:, None] * vectors * np.sqrt(values)
        self._inverse: Floats = vectors / np.sqrt(values) / scales[:, None]
        self.stretch = float(np.linalg.norm(self._factor, 2))

    def whiten(self, vectors: Floats) -> Floats:
        """Return the vectors in coordinates where the matrix is the identity."""
        return vectors @ self._inverse

    def dual(self, direction: Floats) -> Floats:
        """Return the direction in those coordinates."""
        return direction @ self._factor

    def column_extents(self, dim: int) -> Floats:
        """Return the roots of the matrix's diagonal."""
        return norms(self.dual(np.eye(dim)))

    def matrix(self, dim: int) -> Floats:
        """Return the matrix that was given."""
        return self._factor @ self._factor.T


EUCLIDEAN = Metric()
