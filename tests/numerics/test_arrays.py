import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from css.numerics.arrays import (
    at_looks,
    cumulate,
    look_times,
    norms,
    outer_sums_at,
    polar,
    repeated,
    row_times,
    sums_at,
    sums_before,
    weighted_sums_at,
)


@pytest.mark.parametrize("shape", [(1,), (50, 3), (4096,), (5001, 3), (4100, 2, 3), (9, 30, 20)])
@pytest.mark.parametrize("order", "CF")
def test_running_sums_match_numpy_in_every_layout(shape, order):
    values = np.random.default_rng(0).integers(-9, 10, shape).astype(float, order=order)
    wanted = np.cumsum(values, axis=0)
    assert_array_equal(sums_before(np.array(5.0), values), 5 + wanted - values)
    for looks in (np.arange(1, len(values) + 1), np.unique([1, len(values)]), [len(values)]):
        looks = np.array(looks)
        assert_array_equal(sums_at(np.array(5.0), values, looks), 5 + wanted[looks - 1])
        if values.ndim > 1:
            twice = weighted_sums_at(np.array(5.0), np.full(shape[:-1], 2.0), values, looks)
            assert_array_equal(twice, 5 + 2 * wanted[looks - 1])
    assert cumulate(values) is values
    assert_array_equal(values, wanted)


@pytest.mark.parametrize("place", [5, 3005, 4990, 4999])
def test_an_infinite_term_leaves_the_earlier_sums_alone(place):
    values = np.ones(5000)
    values[place] = np.inf
    wanted = np.cumsum(values)
    assert_array_equal(cumulate(values), wanted)


def test_norms_survive_overflow_and_underflow():
    sizes = np.array([0, 1e-300, 1e-160, 1, 1e160, 1e300])
    assert_allclose(norms(np.outer(sizes, [3, -4])), 5 * sizes, rtol=1e-15)
    assert norms(np.array([3e200, 4e200])) == pytest.approx(5e200)


@pytest.mark.parametrize("exponent", [-1070, -700, 700, 1010])
def test_a_change_of_unit_rounds_nothing(exponent):
    vectors = np.random.default_rng(0).integers(-99, 100, (200, 3)).astype(float)
    lengths, directions = polar(vectors * 2.0**exponent)
    assert_array_equal(lengths, np.sqrt((vectors**2).sum(axis=1)) * 2.0**exponent)
    assert_array_equal(directions, polar(vectors)[1])


def test_a_nan_spoils_its_own_norm_alone():
    vectors = np.outer([np.nan, 1e200, 1e-200], [3, 4])
    assert_allclose(norms(vectors), [np.nan, 5e200, 5e-200], rtol=1e-15)


def test_directions_have_length_one_at_every_scale():
    sizes = np.array([0, 5e-324, 1e-200, 0.1, 7, 1e200, 1.5e308])
    lengths, directions = polar(np.outer(sizes, [1, -1]))
    assert_allclose(lengths, [*np.sqrt(2) * sizes[:-1], np.inf], rtol=1e-15)
    assert_allclose(directions, np.outer(sizes > 0, [1, -1]) / np.sqrt(2), rtol=1e-15)


def test_times_follow_the_earlier_rows_and_broadcast_over_replications():
    rows, earlier = np.zeros((3, 5, 2)), np.array(10.0)
    assert row_times(earlier, rows).tolist() == [[11], [12], [13]]
    assert look_times(earlier, rows[:, 0], np.array([1, 3])).tolist() == [11, 13]


@pytest.mark.parametrize("looks", [[4], [1, 4], [1, 2, 3, 4]])
def test_values_are_picked_or_repeated_at_each_look(looks):
    at = np.array(looks)
    assert at_looks(np.array([10.0, 20, 30, 40]), at).tolist() == [10 * k for k in looks]
    assert repeated(np.array([7.0, 8]), at).tolist() == [[7, 8]] * len(looks)


@pytest.mark.parametrize(
    ("shape", "order", "steps"),
    [
        ((9, 399), "C", 9),
        ((9, 400), "C", 0),
        ((9, 400), "F", 9),
        ((4095,), "C", 4095),
        ((4096,), "C", 1),
    ],
)
def test_wide_or_long_sums_avoid_numpys_slow_loop(shape, order, steps):
    """Every method gives the same sums, so only a count of the steps shows which one ran."""
    taken = []

    class Counted(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, axis=0, **options):
            if method == "accumulate":
                taken.append(inputs[0].shape[axis])
                options["axis"] = axis
            options |= {"out": tuple(map(np.asarray, options["out"]))} if "out" in options else {}
            return getattr(ufunc, method)(*map(np.asarray, inputs), **options)

    cumulate(np.ones(shape, order=order).view(Counted))
    assert sum(taken) == steps


@pytest.mark.parametrize("looks", [[5], [2, 5], [1, 2, 3, 4, 5]])
def test_outer_sums_are_taken_at_the_looks_of_each_replication(looks):
    vectors, start = np.arange(40.0).reshape(5, 4, 2), np.eye(2)
    wanted = [start + np.einsum("tpi,tpj->pij", vectors[:k], vectors[:k]) for k in looks]
    np.testing.assert_array_equal(outer_sums_at(start, vectors, np.array(looks)), wanted)
