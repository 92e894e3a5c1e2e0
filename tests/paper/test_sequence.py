"""What all the paper's bounds share: replications, overflow and shape matrices."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from css import paper
from css.coverage import streams
from css.coverage.methods import METHODS
from css.numerics.states import at_look
from css.paper.sequence import AverageSequence

N = 64
PAPER = {name: method for name, method in METHODS.items() if method.kind.__name__ in paper.__all__}
WEIGHTED = [name for name, method in PAPER.items() if hasattr(method.kind, "weights")]
pytestmark = pytest.mark.filterwarnings("error")


def built(name, **changes):
    method = PAPER[name]
    stream = streams.TwoPoint(min(5, method.kind.max_dim))
    arguments = method.arguments(stream) | ({"n": N} if method.fixed_time else {})
    return method.kind(**arguments, **changes), stream.dim


def assert_no_nan(monitor, rows):
    path, sphere = monitor.path(rows, np.arange(1, N + 1)), monitor.update(rows).sphere()
    for centers, radii in ((path.centers, path.radii), (sphere.center, sphere.radius)):
        assert np.isfinite(centers).all()
        assert np.all(radii > 0)


@pytest.mark.parametrize("name", PAPER)
@pytest.mark.parametrize("signs", [[1], [1, 1, -1, -1]])
def test_the_largest_rows_are_refused_or_give_no_nan(name, signs):
    monitor, dim = built(name)
    rows = np.resize(signs, N)[:, None] * np.full(dim, 1.7e308)
    if monitor.assumptions.norm and "Robust" not in name:
        with pytest.raises(ValueError, match="above the declared bound"):
            monitor.update(rows)
        assert monitor.t == 0
    else:
        assert_no_nan(monitor, rows)


@pytest.mark.parametrize("name", [name for name in WEIGHTED if not PAPER[name].fixed_time])
@pytest.mark.parametrize("lam", [5e-324, 1e-200, 1e200, 1.7e308])
def test_extreme_weights_are_refused_or_give_no_nan(name, lam):
    if lam > built(name)[0].lambda_max:
        with pytest.raises(ValueError, match="lambdas must be"):
            built(name, lambdas=lam)
    else:
        monitor, dim = built(name, lambdas=lam)
        assert_no_nan(monitor, np.resize([0.0, 0.25, -0.25], (N, dim)))


def test_an_overflow_gives_the_whole_space_from_then_on():
    rows = [[1.0, 2.0], [1e300, 0.0], [-1e300, 0.0]]
    path = paper.WeightedSubGaussian(1e-100).path(rows)
    assert_allclose(path.centers, [[1, 2], [0, 0], [0, 0]])
    assert np.isinf(path.radii).tolist() == [False, True, True]


def test_weights_whose_sum_overflows_do_not_give_a_radius_of_zero():
    path = paper.SubPsi(lambda lam: 0.0, lambdas=1e308).path(np.full((2, 2), 1e-3))
    assert np.isinf(path.radii).tolist() == [False, True]
    monitor = paper.RobustCatoni(1.0, contamination=0.0, lambdas=1e308)
    assert monitor.update(np.ones((2, 2))).theorem_bound() == np.inf


def test_an_overflow_in_one_replication_leaves_the_others_alone():
    sequence, rows = paper.StitchedSubGaussian(1.0), np.array([[[1e308], [3.0]]] * 2)
    centers, radii = sequence.region(sequence.advance(sequence.start(1), rows, np.array([2])))
    assert centers.ravel().tolist() == [0, 3]
    assert radii.ravel().tolist() == [np.inf, sequence.update(rows[:, 1]).sphere().radius]


@pytest.mark.parametrize("kind", [paper.SubGaussianEllipsoid, paper.CatoniGiuliniEllipsoid])
def test_a_named_matrix_is_matched_to_named_rows(kind):
    matrix = pd.DataFrame([[9.0, 0.5], [0.5, 0.1]], index=["a", "b"], columns=["a", "b"])
    rows = pd.DataFrame(
        np.random.default_rng(0).normal(size=(50, 2)) * [3, 0.3], columns=["a", "b"]
    )
    wanted = kind(matrix.to_numpy()).update(rows).interval({"a": 1})
    for given in (matrix, matrix.loc[["b", "a"]]):
        assert_allclose(kind(given).update(rows[["b", "a"]]).interval({"a": 1}), wanted)


@pytest.mark.parametrize("name", PAPER)
def test_every_look_and_replication_is_a_monitor_of_its_own(name):
    sequence, dim = built(name)
    rows = np.random.default_rng(0).uniform(-0.1, 0.3, (N, 4, 3, dim))
    state = at_look(sequence.advance(sequence.start(dim), rows[:7], np.array([7])), 0)
    for looks in (np.array([1, 2, 30, 31, N - 7]), np.arange(1, N - 6)):
        centers, radii = sequence.region(sequence.advance(state, rows[7:], looks))
        for look in (0, 2, -1):
            region = built(name)[0].update(rows[: 7 + looks[look], 2, 1]).ellipsoid()
            assert_allclose(centers[look, 2, 1], region.center, rtol=1e-10)
            assert_allclose(np.broadcast_to(radii[look], (4, 3))[2, 1], region.radius, rtol=1e-10)


@pytest.mark.parametrize("name", PAPER)
def test_the_level_is_five_percent_by_default(name):
    assert built(name)[0].alpha == 0.05


def test_a_new_bound_needs_only_a_radius():
    class Mine(AverageSequence):
        def radius(self, t, dim):
            return self.alpha * dim / t

    sphere = Mine().update([[1.0, 2.0], [3.0, 6.0]]).sphere()
    assert (*sphere.center, sphere.radius) == (2, 4, 0.05)
