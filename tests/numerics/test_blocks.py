"""A block's shared reductions are those of its rows, however they lie and wherever they are."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from css.numerics.blocks import STEP, Block
from css.numerics.gaps import GappedBlock

LENGTH = 8300
pytestmark = pytest.mark.filterwarnings("error")
every_lead = pytest.mark.parametrize("lead", [None, 0, 17])
every_order = pytest.mark.parametrize("order", "CF")


def uniform(offset=0.0, order="C", length=LENGTH):
    return np.array(offset + np.random.default_rng(0).random((length, 3)), order=order)


@every_lead
@every_order
@pytest.mark.parametrize("offset", [0, -2.5, 40, 1e12])
@pytest.mark.parametrize("looks", [[LENGTH], [5, LENGTH]])
def test_sums_about_a_reference_keep_their_digits(lead, order, offset, looks):
    rows, looks = uniform(offset, order), np.array(looks)
    block, reference = Block(rows, lead), offset + np.array([0.25, 0.75, 3.0])
    deviations = rows - reference  # which is exact
    total, squares = (
        np.array([x[:k].sum(axis=0) for k in looks]) for x in (deviations, deviations**2)
    )
    assert block.is_long
    assert_allclose(block.moments(reference, looks), [total, squares], rtol=1e-11)
    assert_allclose(block.total(np.full(3, 7.0), reference, looks), 7 + total, rtol=1e-11)
    found, trace, within = block.spread(reference, looks)
    assert_allclose(found, total, rtol=1e-11)
    assert_allclose(trace, squares.sum(axis=1), rtol=1e-11)
    assert np.linalg.norm(np.diff(rows, axis=0), axis=1).max() <= within < 12
    assert_array_equal(rows, uniform(offset))


@pytest.mark.parametrize(("offset", "at_zero"), [(0, True), (-5, True), (9, False), (1e6, False)])
def test_only_rows_near_zero_are_summed_where_they_lie(offset, at_zero):
    rows = uniform()
    rows[:, 1] += offset
    assert_array_equal(Block(rows).origin, np.zeros(3) if at_zero else rows[0])


@every_order
@pytest.mark.parametrize("lead", [0, 17])
def test_steps_begin_after_the_lead(lead, order):
    block = Block(rows := uniform(order=order), lead)
    count = (LENGTH - lead) // STEP
    steps = rows[lead : lead + count * STEP].reshape(count, STEP, 3)
    assert_allclose(block.step_sums[:-1], steps.sum(axis=1))
    assert_allclose(block.step_squares[:-1], (steps * steps).sum(axis=1))


@every_lead
@pytest.mark.parametrize("row", [0, 16, 63, 5000, LENGTH - 2])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_longest_move_covers_a_jump_anywhere_and_little_more(lead, row, offset):
    rows = uniform(offset)
    rows[row : row + 2, 1] = offset + np.array([-100, 100])
    assert 200 <= Block(rows, lead).longest_move() < 201


@every_order
@pytest.mark.parametrize("dim", [3, 40])
@pytest.mark.parametrize("offset", [0, 3, 1e9])
@pytest.mark.parametrize("row", [0, 500, 999])
def test_the_longest_stride_is_that_of_the_rows_and_never_less(order, dim, offset, row):
    rows = np.array(offset + np.random.default_rng(0).random((1000, dim)), order=order)
    rows[row] += 2
    longest = np.linalg.norm(np.diff(rows, axis=0), axis=1).max()
    assert longest * (1 - 1e-15) <= Block(rows).longest_stride() <= longest * (1 + 1e-9)


@every_lead
@pytest.mark.parametrize("row", [0, 16, 5000, LENGTH - 1])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_no_value_that_is_not_finite_goes_unnoticed(lead, row, bad, offset):
    rows = uniform(offset)
    assert Block(rows, lead).is_surely_finite()
    rows[row, 2] = bad
    assert not Block(rows, lead).is_surely_finite()
    assert GappedBlock(rows, lead).is_surely_finite() == np.isnan(bad)


@every_order
@pytest.mark.parametrize("length", [9, LENGTH])
def test_moves_are_rows_less_the_ones_before(order, length):
    block, buffers = Block(rows := uniform(order=order, length=length)), np.getbufsize()
    moves = np.diff(rows, axis=0)
    assert_array_equal(block.moves(slice(1, length)), moves)
    assert_array_equal(block.moves(slice(2, 7, 2)), moves[[1, 3, 5]])
    assert_array_equal(block.moves(np.array([1, 8])), moves[[0, 7]])
    assert np.getbufsize() == buffers


@every_lead
@pytest.mark.parametrize(("usual", "odd_row", "odd"), [(0.7, 1, 0.9), (1e9, 0, 1.0123e9 + 0.1)])
def test_one_odd_row_among_equal_ones_costs_no_digits(lead, usual, odd_row, odd):
    """The first makes the rows seem near zero, and the second is taken for their origin."""
    rows, looks = np.full((200_000, 2), usual), np.array([200_000])
    rows[odd_row] = odd
    block, reference, square = Block(rows, lead), np.full(2, usual), (odd - usual) ** 2
    assert_allclose(block.moments(reference, looks)[1], [[square, square]], rtol=1e-14)
    assert_allclose(block.spread(reference, looks)[1], [2 * square], rtol=1e-14)


@pytest.mark.parametrize("lead", [0, 17, LENGTH % STEP])
@pytest.mark.parametrize("row", [1, 17, 64, 81, 5000, LENGTH - 1])
def test_a_far_move_is_among_the_few_restless_rows(lead, row):
    rows = uniform()
    rows[row:, 1] += 10  # which leaves no trace in the scatter of a step that begins here
    places = Block(rows, lead).restless(row % 2, lambda start: np.full(len(start), 50.0))
    assert row in places
    assert len(places) < 2 * STEP
    assert (places % 2 == row % 2).all()
    assert (np.diff(places) > 0).all()
