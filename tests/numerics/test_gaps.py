"""A block with gaps gives each column the reductions of the values that it has."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from css.numerics.blocks import STEP
from css.numerics.gaps import GappedBlock, with_any_gaps

pytestmark = pytest.mark.filterwarnings("error")
GAPPED = np.array([[1, np.nan, np.nan], [2, 5, np.nan], [4, np.nan, np.nan], [8, 3, np.nan]])


def test_each_column_with_gaps_has_its_own_time():
    block, t, looks = GappedBlock(GAPPED[..., None]), np.array([0.0, 0, 9]), np.array([1, 4])
    assert block.times(t, looks).tolist() == [[1, 0, 9], [4, 2, 9]]
    own = block.in_own_time(t, looks)
    assert (own.t.tolist(), own.looks.tolist()) == ([0, 0, 9], [[1, 0, 0], [4, 2, 0]])
    assert own.block.rows[:4, :2, 0].T.tolist() == [[1, 2, 4, 8], [5, 3, 3, 3]]
    assert not own.block.moves(slice(2, len(own.block)))[:, 1:].any()


def test_gaps_add_nothing_to_the_sums_or_the_extremes():
    block, looks = GappedBlock(GAPPED[..., None]), np.array([4])
    reference = block.reference(np.array([3.0, 0, 0]), np.full((3, 1), 2.0))
    assert reference.ravel().tolist() == [2, 5, 0]
    assert np.reshape(block.moments(reference, looks), (2, 3)).tolist() == [[7, -2, 0], [41, 4, 0]]
    extremes = block.running_extremes(np.array(2.0), np.array(4.0), looks)
    assert np.reshape(extremes, (2, 3)).tolist() == [[1, 2, 2], [8, 5, 4]]


@pytest.mark.parametrize("lead", [None, 0, 17])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_long_block_shares_sums_that_pass_over_the_gaps(lead, order, offset):
    rng = np.random.default_rng(0)
    rows = np.array(offset + rng.random((5000, 4)), order=order)
    rows[rng.random(rows.shape) < [0, 0.3, 0.999, 1]] = np.nan
    block, reference, looks = with_any_gaps(rows, lead), np.full(4, offset - 1), np.array([5000])
    assert block.is_long
    assert_array_equal(block.count, np.isfinite(rows).sum(axis=0))
    wanted = [[np.nansum((rows - reference) ** power, axis=0)] for power in (1, 2)]
    assert_allclose(block.moments(reference, looks), wanted, rtol=1e-11)
    assert_allclose(block.total(np.zeros(4), reference, looks), wanted[0], rtol=1e-11)
    if lead is not None:
        assert_array_equal(block.step_counts[0], np.isfinite(rows[lead:][:STEP]).sum(axis=0))


def test_the_origin_is_each_columns_first_value():
    rows = np.array([[1, np.nan, np.nan, np.nan], [2, np.nan, 7, np.nan], [3, 5, 8, np.nan]])
    assert GappedBlock(rows).origin.tolist() == [1, 5, 7, 0]


def test_rows_that_have_no_gap_make_a_plain_block():
    assert [with_any_gaps(x).gaps for x in (GAPPED[:, :1], GAPPED)] == [False, True]
