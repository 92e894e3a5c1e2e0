"""The protocol, through a bound so plain that every answer is known."""

from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import css
from css.data.table import cached_rows
from css.metrics import ScaledMetric
from css.monitors.sequence import ConfidenceSequence
from css.numerics.arrays import look_times, sums_at
from css.numerics.states import look_schedule, pieces


class Total(NamedTuple):
    t: np.ndarray
    total: np.ndarray


class Average(ConfidenceSequence):
    """The ball of radius 8/t about the average. It notes how much it is handed at a time."""

    def __init__(self):
        super().__init__()
        self.advanced, self.solved = [], []

    def start(self, dim):
        return Total(np.zeros(()), np.zeros(dim))

    def advance(self, state, rows, looks):
        self.advanced.append(len(looks))
        return Total(look_times(state.t, rows, looks), sums_at(state.total, rows, looks))

    def region(self, state):
        self.solved.append(state.t.size)
        return state.total / state.t[..., None], 8 / state.t


def test_a_new_monitor_promises_95_percent_and_excludes_nothing():
    monitor = Average()
    assert (monitor.alpha, monitor.t, monitor.sphere().radius) == (0.05, 0, np.inf)
    assert monitor.sphere().t == 0


def test_the_error_ratio_is_the_distance_in_radii():
    state = Total(np.array(4.0), np.array([4.0, 8.0]))
    assert Average().error_ratio(state, np.array([4.0, 6.0])) == 2.5


def test_spheres_enclose_the_ellipsoids():
    monitor, rows = Average(), np.ones((4, 2))
    monitor.metric = ScaledMetric(np.array([3.0, 1.0]))
    assert monitor.update(rows).ellipsoid().radius == 2
    assert monitor.sphere().radius == 6
    assert monitor.path(rows, [2, 4]).radii.tolist() == [12, 6]


def test_an_argument_for_each_row_stays_with_its_row_across_blocks():
    rng, length = np.random.default_rng(0), 3 * cached_rows(1000)
    rows, sigma = rng.normal(size=(length, 1000)), rng.uniform(1, 2, length)
    piecemeal = css.SubGaussian(2.0)
    for some, theirs in zip(np.array_split(rows, 9), np.array_split(sigma, 9), strict=True):
        piecemeal.update(some, sigma=theirs)
    whole = css.SubGaussian(2.0).update(rows, sigma=sigma)
    assert whole.sphere().radius == pytest.approx(piecemeal.sphere().radius, rel=1e-12)
    assert_allclose(whole.sphere().center, piecemeal.sphere().center, atol=1e-12)


@pytest.mark.parametrize(
    ("dim", "rows"), [(1, 196608), (33, 5952), (100, 2048), (1024, 256), (10**4, 26), (10**6, 1)]
)
def test_a_block_holds_two_megabytes_at_most_in_whole_steps_of_the_alarm(dim, rows):
    assert cached_rows(dim) == rows


def test_sparse_looks_are_gathered_until_their_states_fill_half_a_megabyte():
    dim, times = 2**14 - 1, np.arange(16, 161, 16)  # one look in each block
    monitor = Average()
    path = monitor.path(np.broadcast_to(np.arange(160.0)[:, None], (160, dim)), times)
    assert monitor.solved == [4, 4, 2]
    assert_array_equal(path.centers[:, 0], (times - 1) / 2)
    assert_array_equal(path.radii, 8 / times)


@pytest.mark.parametrize(
    ("numbers", "looks"), [(2**16, [16, 4]), (2**17, [8, 8, 4]), (2**20 + 1, [1] * 20)]
)
def test_large_states_are_advanced_eight_megabytes_or_one_look_at_a_time(numbers, looks):
    class Large(Average):
        def start(self, dim):
            return Total(np.zeros(()), np.zeros(numbers - 1))

        def advance(self, state, rows, looks):
            return super().advance(state, np.repeat(rows, numbers - 1, axis=1), looks)

        def region(self, state):
            return super().region(Total(state.t, state.total[..., :1]))

    monitor = Large()
    path = monitor.path(np.ones((20, 1)), np.arange(1, 21))
    assert monitor.advanced == looks
    assert_array_equal(path.centers, np.ones((20, 1)))


def test_default_looks_are_three_hundred_in_geometric_steps():
    t = look_schedule(None, 10**15)
    assert t[-1] == 10**15
    assert t[-1] / t[-2] == pytest.approx(10 ** (15 / 299))


def test_looks_must_increase_all_the_way():
    with pytest.raises(ValueError, match="increasing"):
        look_schedule([1, 5, 3], 10)


def test_rows_are_cut_at_the_looks_and_every_run_ends_with_one():
    runs = pieces(np.array([10, 11, 13, 14, 17, 19, 25]), first=10, length=10, most=2)
    assert [(span.start, span.stop, looks.tolist(), wanted) for span, looks, wanted in runs] == [
        (0, 3, [1, 3], 2),
        (3, 7, [1, 4], 2),
        (7, 10, [2, 3], 1),
    ]
