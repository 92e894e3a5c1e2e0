"""Each kernel gives what the plain NumPy expression gives, in every order of memory."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from css.numerics import few, layouts
from css.numerics.arrays import column_sums

LAYOUTS = {
    "by row": np.ascontiguousarray,
    "by column": np.asfortranarray,
    "part of a taller array": lambda x: np.asfortranarray(np.concatenate([x, x]))[: len(x)],
}
every_layout = pytest.mark.parametrize("laid", LAYOUTS.values(), ids=LAYOUTS)
every_shape = pytest.mark.parametrize("shape", [(64, 1), (192, 3), (4160, 2), (320, 40)])


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


@every_layout
@every_shape
@pytest.mark.parametrize("length", [1, 8, 64])
def test_sums_of_runs(laid, shape, length):
    rows = laid(normal(*shape))
    runs = rows.reshape(-1, length, shape[1])
    assert_allclose(layouts.run_sums(rows, length), runs.sum(axis=1), atol=1e-12)
    assert_allclose(layouts.run_squares(rows, length), (runs * runs).sum(axis=1))
    assert_allclose(column_sums(rows), rows.sum(axis=0))
    assert_array_equal(layouts.run_counts(laid(rows > -2), length), (runs > -2).sum(axis=1))


@every_layout
def test_looks_of_their_own_become_one_if_later_steps_are_dropped(laid):
    steps, looks = laid(np.ones((6, 3, 2))), np.array([[2, 6, 0]])
    for kept in looks[0], np.concatenate([looks, looks]):
        assert layouts.with_one_look(steps, kept) is kept
    assert layouts.with_one_look(steps, looks).tolist() == [6]
    assert steps.sum(axis=0).tolist() == [[2, 2], [6, 6], [0, 0]]


@pytest.mark.parametrize("laid", [np.asarray, lambda x: x.mT.copy().mT])
def test_runs_keep_their_leading_axes(laid):
    sums = laid(normal(3, 24, 5))
    assert_allclose(layouts.run_sums(sums, 8), sums.reshape(3, 3, 8, 5).sum(axis=2))


@every_layout
@every_shape
@pytest.mark.parametrize("early_looks", [[], [1, 40]])
def test_counts_and_extremes_at_each_look(laid, shape, early_looks):
    rows = laid(normal(*shape)[:-3])  # which leaves rows over after folding
    rows[-1, 0], looks = -9.0, np.array([*early_looks, len(rows)])
    assert_array_equal(layouts.counts_at(rows > 0, looks), np.cumsum(rows > 0, axis=0)[looks - 1])
    for extreme in np.minimum, np.maximum:
        wanted = extreme.accumulate(rows)[looks - 1]
        assert_array_equal(layouts.extremes_at(extreme, rows, looks), wanted)
        assert_array_equal(layouts.extremes_at(extreme, rows), wanted[-1:])


@every_layout
def test_rows_are_taken_for_all_columns_or_for_each(laid):
    rows = laid(np.arange(12.0).reshape(4, 3))
    assert layouts.taken(rows, np.array([3, 0])).tolist() == [[9, 10, 11], [0, 1, 2]]
    assert layouts.taken(rows, np.array([[0, 3, 1], [-1, 4, 2]])).tolist() == [
        [0, 10, 5],
        [0, 10, 8],
    ]


def test_a_count_of_zero_gives_the_start():
    values = np.arange(12.0).reshape(3, 2, 2)
    found = layouts.after_each(values, np.array([0, 3]), -1.0)
    assert_array_equal(found, [np.full((2, 2), -1), values[2]])
    assert layouts.after_each(values, np.array([[1, 0]]), -1.0).tolist() == [[[0, 1], [-1, -1]]]


@every_layout
def test_values_are_clipped_in_place(laid):
    rows, limit = laid(normal(50, 3)), np.array([0.1, 0.5, 1.0])
    layouts.clipped(rows, -limit, 2 * limit)
    assert_array_equal(rows, normal(50, 3).clip(-limit, 2 * limit))


@pytest.mark.parametrize(
    "values", [2.5, np.array(-1.0), normal(1, 1), normal(5, 3).T, normal(5000)]
)
def test_the_quick_extremes(values):
    assert (few.least(values), few.largest(values)) == (np.min(values), np.max(values))


@pytest.mark.parametrize("size", [3, 5000])
def test_the_quick_extremes_do_not_hide_a_nan(size):
    values = np.insert(normal(size), 1, np.nan)
    assert np.isnan([few.least(values), few.largest(values)]).all()


def test_one_number_needs_no_axis_to_stand_beside_the_components():
    assert type(few.beside(np.array(2.0))) is np.float64
    assert few.beside(np.zeros((4, 2))).shape == (4, 2, 1)
