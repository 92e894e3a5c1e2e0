"""A region gives its own difference, width and outline."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import css
from css.metrics import ScaledMetric

METRIC = ScaledMetric(np.array([3.0, 1.0]))


def test_the_difference_of_ellipsoids_adds_their_radii():
    first = css.Ellipsoid([5.0, 1.0], 2.0, 10, metric=METRIC)
    found = first.minus(css.Ellipsoid([1.0, 3.0], 0.5, 7, metric=METRIC), "Both.")
    assert (*found.center, found.radius, found.t, found.guarantee) == (4, -2, 2.5, 17, "Both.")
    assert found.half_width == found.sphere().radius == 7.5


def test_the_difference_of_intervals_pairs_opposite_ends():
    first = css.Intervals([5.0, 0.0], [4.0, -3.0], [7.0, 1.0], 10)
    found = first.minus(css.Intervals([2.0, 1.0], [1.0, 0.0], [3.0, 2.0], 7), "Both.")
    assert (found[0], found[1], found.t, *found.center) == ((1, 6), (-5, 1), 17, 3, -1)
    assert (found.half_width, found.ellipsoid().radius) == (4, 5)


def test_the_difference_of_paths_is_taken_look_by_look():
    t, centers = np.array([2, 5]), np.array([[4.0, 1.0], [3.0, 2.0]])
    first = css.Path(t, centers, np.array([6.0, 3.0]), metric=METRIC)
    found = first.minus(css.Path(t - 1, centers / 4, np.ones(2), metric=METRIC), "Both.")
    assert (found.t.tolist(), found.radii.tolist()) == ([3, 9], [7, 4])
    assert found.centers.tolist() == [[3, 0.75], [2.25, 1.5]]
    assert found.error_ratios(np.array([3.0, 1.5])) == pytest.approx([2.25 / 7, 0.75 / 4])


def test_a_column_path_holds_each_error_to_the_room_on_its_side():
    centers = np.array([[[1.0, 10.0], [1.0, 10.0], [1.0, 10.0]]])  # one look at three replications
    path = css.ColumnPath.of(np.array([4]), (centers, centers - 2, centers + 4), None, "")
    means = np.array([[0.0, 11.0], [2.0, 18.0], [1.0, 7.0]])
    assert path.error_ratios(means).tolist() == [[0.5, 2, 1.5]]
    assert path.minus(path, "").t.tolist() == [8]


def test_an_outline_goes_once_round_the_ellipse():
    path = css.Path(np.array([1, 2]), np.ones((2, 2)), np.array([np.inf, 6.0]), metric=METRIC)
    outline = path.outline(1, [0, 1])
    assert_allclose(METRIC.norm(outline - 1), 2)
    assert_allclose([outline.min(axis=0), outline.max(axis=0)], [[-5, -1], [7, 3]])
    assert_allclose(outline[0], outline[-1])
    assert path.outline(0, [0, 1]).tolist() == [[np.inf, np.inf]]


def test_a_path_cannot_be_sliced_backwards_but_can_with_a_step():
    path = css.Path(np.arange(1, 5), np.ones((4, 1)), np.ones(4))
    assert path[::2].t.tolist() == [1, 3]
    with pytest.raises(ValueError, match="keeps the times increasing"):
        path[::-1]
