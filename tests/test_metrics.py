import numpy as np
import pytest

from css.metrics import EUCLIDEAN, MatrixMetric

SHAPE = np.array([[4.0, 1.0], [1.0, 1.0]])


def test_a_matrix_in_wildly_different_units_stays_accurate():
    units = np.array([1e-9, 1e9])
    metric = MatrixMetric("proxy", SHAPE * np.outer(units, units))
    assert metric.norm(units) ** 2 == pytest.approx(np.linalg.inv(SHAPE).sum(), rel=1e-12)


@pytest.mark.parametrize(
    "matrix", [[1, 2], [[1, 1], [1, 1]], [[1, 2], [2, 1]], [[1, 0.5], [0, 1]], [[np.nan]], [[0]]]
)
def test_a_matrix_that_gives_no_norm_is_refused(matrix):
    with pytest.raises(ValueError, match="proxy must be"):
        MatrixMetric("proxy", matrix)


def test_small_variances_give_a_norm():
    assert MatrixMetric("proxy", np.diag([0.25, 0.01])).norm(np.array([1.5, 0.4])) == pytest.approx(
        5
    )


def test_a_matrix_may_be_asymmetric_by_a_millionth():
    assert MatrixMetric("proxy", [[1, 0.5], [0.5 + 0.95e-6, 1]]).stretch ** 2 == pytest.approx(1.5)
    with pytest.raises(ValueError, match="symmetric"):
        MatrixMetric("proxy", [[1, 0.5], [0.5 + 1.05e-6, 1]])


def test_correlations_may_have_a_condition_number_of_a_trillion():
    def correlations(ratio):
        """The eigenvalues are 2·ratio, 1 and 2, very nearly."""
        near = 1 - 2 * ratio
        return [[1, near, 0], [near, 1, 0], [0, 0, 1]]

    assert MatrixMetric("proxy", correlations(1.05e-12)).stretch ** 2 == pytest.approx(2)
    with pytest.raises(ValueError, match="singular"):
        MatrixMetric("proxy", correlations(0.95e-12))


def test_a_diagonal_shape_is_written_out_up_to_half_a_gigabyte():
    with pytest.raises(ValueError, match="8,193 columns.*only up to 8,192"):
        EUCLIDEAN.matrix(8193)


def test_a_matrix_must_be_square():
    with pytest.raises(ValueError, match=r"square matrix, got shape \(2, 3\)"):
        MatrixMetric("proxy", np.eye(2, 3))
