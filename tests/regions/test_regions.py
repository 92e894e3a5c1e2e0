import dataclasses
import pickle
from copy import copy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import css
from css.metrics import MatrixMetric, ScaledMetric

SPHERE = css.Sphere(np.array([3.0, 4.0]), 2.0, 10, ("a", "b"))
SHAPE = np.array([[4.0, 1.0], [1.0, 1.0]])


def test_a_sphere_holds_its_boundary_and_nothing_beyond():
    assert [3, 6] in SPHERE
    assert [3, 6.001] not in SPHERE
    assert [1e300, 0] not in SPHERE


def test_intervals_and_distances():
    assert SPHERE.interval([3, -4]) == (-17, 3)
    assert SPHERE.interval({"b": 2}) == (4, 12)
    assert SPHERE.distance(0) == (3, 7)
    assert SPHERE.distance([3, 5]) == (0, 3)


@pytest.mark.parametrize(
    "point",
    [[[2, 5]], {"b": 5, "a": 2}, pd.Series({"b": 5, "a": 2}), pd.DataFrame({"b": [5], "a": [2]})],
)
def test_points_are_matched_by_name(point):
    assert SPHERE.distance(point) == SPHERE.distance([2, 5])


@pytest.mark.parametrize(
    "point", [[1], [1, 2, 3], [[1, 2], [3, 4]], [np.nan, 0], ["1", "2"], {"a": 1}, None]
)
def test_a_malformed_point_is_refused(point):
    with pytest.raises(ValueError, match="point|missing"):
        _ = point in SPHERE


def test_a_direction_with_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match=r"unexpected \['c'\]"):
        SPHERE.interval({"c": 1})


ROWS = np.random.default_rng(0).random((2000, 3)) < [0.1, 0.5, 0.9]
MONITORS = [css.Bounded(0, 1), css.Bounded(0, [1, 2, 3], rescale=True), css.PerColumn(0, 1)]


@pytest.mark.parametrize("hold", [dict, pd.Series])
def test_integer_keys_are_the_places_of_unnamed_columns(hold):
    monitor, columns = css.Bounded(0, 1).update(ROWS), css.PerColumn(0, 1).update(ROWS)
    point = hold({2: 0.9, 1: 0.5, 0: 0.13})
    assert monitor.p_value(point) == monitor.p_value([0.13, 0.5, 0.9])
    assert columns.intervals().excluding(hold({2: 0.9, 1: 0.5, 0: 0.9})) == [0]
    for asked in (monitor, monitor.sphere(), columns):
        assert asked.interval(hold({2: 1})) == asked.interval([0, 0, 1])
        assert asked.interval(hold({2: 1, 0: -1})) == asked.interval([-1, 0, 1])


@pytest.mark.parametrize("hold", [dict, pd.Series, lambda x: pd.DataFrame([x])])
def test_names_are_refused_where_there_are_none_to_match(hold):
    monitor, named = css.Bounded(0, 1).update(ROWS), hold({"c": 0.9, "b": 0.5, "a": 0.1})
    for ask in (monitor.p_value, monitor.interval, monitor.path(ROWS).first_exclusion):
        with pytest.raises(ValueError, match="have no names"):
            ask(named)
    assert css.Bounded(0, 1).p_value(named) == 1
    assert hold({"a": 0.1}) in css.Bounded(0, 1).update(ROWS[:, :1]).sphere()


@pytest.mark.parametrize("hold", [dict, pd.Series])
def test_a_direction_may_leave_out_columns(hold):
    assert SPHERE.interval(hold({"b": 2})) == (4, 12)
    with pytest.raises(ValueError, match="have no names"):
        css.Bounded(0, 1).update(ROWS).interval(hold({"b": 2}))


@pytest.mark.parametrize("monitor", [css.Bounded(0, 1), css.SubGaussian(1), css.PerColumn(0, 1)])
def test_a_bare_number_is_a_direction_for_one_column_only(monitor):
    several, one = copy(monitor).update(ROWS), copy(monitor).update(ROWS[:, :1])
    with pytest.raises(ValueError, match=r"\{2: 1\} for that one column, or np.ones\(3\)"):
        several.interval(2)
    with pytest.raises(ValueError, match=r"\{'b': 1\}"):
        SPHERE.interval("b")
    assert one.interval(2) == one.interval([2])


@pytest.mark.parametrize("monitor", MONITORS)
def test_a_point_is_in_a_path_if_every_region_holds_it(monitor):
    path = monitor.path(ROWS)
    assert np.array([0.1, 0.5, 0.9]) in path
    assert 0.5 in path[:3]
    assert 0.5 not in path


@pytest.mark.parametrize("monitor", MONITORS)
def test_a_slice_of_a_path_is_the_path_of_those_looks(monitor):
    path = monitor.path(pd.DataFrame(ROWS, columns=list("abc")))
    part, wanted = path[10::7], monitor.path(ROWS, path.t[10::7])
    assert (type(part), part.columns, part.guarantee) == (type(path), path.columns, path.guarantee)
    assert_array_equal(part.t, wanted.t)
    assert_allclose(part.bands(), wanted.bands(), atol=1e-12)
    assert not part.radii.flags.writeable
    for looks in (slice(None, None, -1), "a"):
        with pytest.raises(ValueError, match=r"path\[10:\]"):
            path[looks]


def test_results_are_frozen():
    monitor = css.Bounded(0, 1).update([[0.5, 0.5]])
    with pytest.raises(dataclasses.FrozenInstanceError):
        monitor.sphere().radius = 0
    for array in (monitor.sphere().center, monitor.path([[0, 1]]).radii):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    assert pickle.loads(pickle.dumps(SPHERE)).interval({"a": 1}) == (1, 5)


def test_an_infinite_sphere_gives_no_nan():
    sphere = css.SubGaussian(1.0).sphere()
    assert [1, 2, 3] in sphere
    assert sphere.interval([1, 0]) == (-np.inf, np.inf)
    assert sphere.interval([0, 0]) == (0, 0)
    assert sphere.distance([3, 4]) == (0, np.inf)


@pytest.mark.parametrize(
    ("metric", "shape"),
    [
        (MatrixMetric("proxy", SHAPE), SHAPE),
        (ScaledMetric(np.array([3.0, 0.5])), np.diag([9, 0.25])),
    ],
)
def test_an_ellipsoid_follows_its_shape_matrix(metric, shape):
    ellipsoid = css.Ellipsoid(np.ones(2), 2.0, 1, metric=metric)
    u = np.array([1.0, -3.0])
    half = 2 * np.sqrt(u @ shape @ u)
    assert_allclose(ellipsoid.shape, shape)
    assert_allclose(ellipsoid.interval(u), [-2 - half, -2 + half])
    assert metric.stretch**2 == pytest.approx(np.linalg.eigvalsh(shape)[-1])
    edge = 4 * shape @ u / half
    assert 1 + 0.999 * edge in ellipsoid
    assert 1 + 1.001 * edge not in ellipsoid


def test_a_path_finds_its_first_exclusion_and_precision():
    path = css.Path(np.array([5, 50, 500]), np.ones((3, 1)), np.array([np.inf, 1.0, 0.5]))
    assert (path.first_exclusion(0), path.first_exclusion(-1), path.first_exclusion(1)) == (
        500,
        50,
        None,
    )
    assert (path.first_within(1), path.first_within(0.4)) == (50, None)
    assert [sphere.t for sphere in path] == [5, 50, 500]


def test_a_path_of_ellipsoids_excludes_by_the_ellipsoid():
    rows = np.random.default_rng(0).random((2000, 2)) * [1000, 1]
    path = css.Bounded(0, [1000, 1], rescale=True).path(rows)
    assert [500, 0.7] in path[-1]
    assert path.first_exclusion([500, 0.7]) < 2000
    assert path.first_exclusion([500, 0.5]) is None


def test_default_looks_are_a_few_hundred_and_end_at_the_last_row():
    monitor = css.SubGaussian(1.0)
    t = monitor.path(np.zeros((100_003, 1))).t
    assert 200 <= len(t) <= 300
    assert (t[0], t[-1]) == (1, 100_003)
    assert_array_equal(monitor.path(np.zeros((3, 1))).t, [1, 2, 3])
    assert len(monitor.path(np.zeros((0, 1)))) == 0


@pytest.mark.parametrize(
    "times", [[0], [11], [2, 2], [3, 1], [1.5], [[1]], ["1"], [np.nan], [True]]
)
def test_impossible_looks_are_refused(times):
    with pytest.raises(ValueError, match="increasing whole numbers from 1 to 10"):
        css.SubGaussian(1.0).path(np.zeros((10, 1)), times)


@pytest.mark.parametrize("make", [lambda: css.Bounded(0, 1), lambda: css.HeavyTailed(4.0)])
@pytest.mark.parametrize("step", [1, 7, 2999])
def test_a_path_across_blocks_and_groups_matches_updates(make, step):
    rows = np.random.default_rng(1).random((6000, 30))
    path = make().path(rows, np.arange(step, 6001, step))
    for sphere in (path[len(path) // 3], path[len(path) // 2], path[-1]):
        wanted = make().update(rows[: sphere.t]).sphere()
        assert_allclose(sphere.center, wanted.center, rtol=1e-10)
        assert sphere.radius == pytest.approx(wanted.radius, rel=1e-10)


@pytest.mark.parametrize("rescale", [False, True])
def test_a_shape_matrix_that_cannot_fit_is_refused(rescale):
    ellipsoid = css.Bounded(0, 1, rescale=rescale).update(np.zeros((1, 10**6))).ellipsoid()
    with pytest.raises(ValueError, match="1,000,000 columns.*diagonal"):
        _ = ellipsoid.shape
    assert 0 in ellipsoid


def test_a_contrast_far_from_the_origin_survives_the_rounding_of_its_sum():
    """The exact sum ends in 0.375, where floats are 1/2 apart."""
    low, high = css.Sphere(np.full(3, 1e15 + 0.125), 0.01, t=1).interval([1, 1, 1])
    assert low - 3e15 < 0.375 < high - 3e15


def test_bands_are_the_shadows_of_the_regions_on_each_column():
    metric = ScaledMetric(np.array([4.0, 1.0]))
    path = css.Path(np.array([5]), np.array([[10.0, 20.0]]), np.array([2.0]), metric=metric)
    assert_allclose(path.bands(), [[[8, 19.5]], [[12, 20.5]]])


def test_a_path_prints_its_last_look_and_can_be_sliced_forwards():
    path = css.Path(np.array([5, 50, 500]), np.ones((3, 1)), np.array([3.0, 1.0, 0.5]))
    assert repr(path) == "Path(3 looks to t=500, last radius 0.5)"
    assert repr(path[:0]) == "Path(0 looks)"


def test_a_sphere_prints_up_to_eight_columns_in_full_on_one_line():
    def printed(dim):
        return repr(css.Sphere(np.full(dim, 1000 / 3), 2.0, 7, tuple(range(dim))))

    eight, three = " ".join(["333.3333"] * 8), " ".join(["333.3333"] * 3)
    assert printed(8) == f"Sphere(center=[{eight}], radius=2, t=7, columns={tuple(range(8))})"
    assert printed(9) == f"Sphere(center=[{three} ... {three}], radius=2, t=7)"
