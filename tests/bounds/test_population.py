"""`population=`: the average of a finite set that is read in random order."""

import itertools
from functools import partial

import numpy as np
import pytest

import css
from css import coverage
from css.bounds.random_order import checkpoints
from css.coverage import streams
from css.numerics.states import arrays, at_look

SIZE = 400
MONITORS = {
    "one column": (1, lambda **x: css.Bounded(-1, 2, **x)),
    "box": (3, lambda **x: css.Bounded(-1, 2, **x)),
    "rescaled": (3, lambda **x: css.Bounded(-1, [2, 5, 90], rescale=True, **x)),
    "ball": (2, lambda **x: css.Bounded(norm=2, **x)),
    "wide": (1030, lambda **x: css.Bounded(0, 1, **x)),
    "by column": (3, lambda **x: css.PerColumn(-1, [2, 5, 90], **x)),
}


@pytest.fixture(params=MONITORS)
def case(request):
    dim, make = MONITORS[request.param]
    return make(population=SIZE), np.random.default_rng(0).beta(2, 3, (SIZE, dim))


def accuracy_set(seed=None):
    rows = (np.arange(2000) >= 320)[:, None] * 1.0
    return rows if seed is None else np.random.default_rng(seed).permutation(rows)


def test_the_region_closes_on_the_average(case):
    monitor, rows = case
    truth, radii = rows.mean(axis=0), []
    for t in (1, 40, 200, 390, 399, SIZE):
        region = monitor.update(rows[monitor.t : t]).current()
        assert truth in region
        assert truth in monitor.intervals()
        assert region.center == pytest.approx(rows[:t].mean(axis=0))
        assert monitor.p_value(truth) > 0.05
        radii.append(region.half_width)
    assert radii == sorted(radii, reverse=True)
    assert 0 < radii[-1] < 1e-10
    assert monitor.p_value(truth + 1e-6) < 1e-250


def test_batches_and_paths_give_the_same_region(case):
    monitor, rows = case
    times = [1, 2, 9, 10, 11, 170, 396]
    path = monitor.path(rows, times)
    radii = [monitor.update(rows[monitor.t : t]).sphere().radius for t in times]
    assert radii == pytest.approx(path.radii, rel=1e-9)


def test_replications_and_looks_agree_with_single_paths():
    monitor = css.Bounded(0, 1, population=300)
    rows = np.random.default_rng(1).random((250, 4, 2))
    rows[:, 1] = np.sort(rows[:, 1], axis=0) > 0.5
    begun = at_look(monitor.advance(monitor.start(2), rows[:30], np.array([30])), 0)
    together = at_look(monitor.advance(begun, rows[30:], np.array([3, 20, 220])), -1)
    assert monitor.contradicted(together).tolist() == [False, True, False, False]
    for j in range(4):
        alone = at_look(monitor.advance(monitor.start(2), rows[:, j], np.array([250])), 0)
        for many, one in zip(arrays(together), arrays(alone), strict=True):
            assert many[min(j, len(many) - 1)] == pytest.approx(one)


def test_more_rows_than_the_set_has_are_refused_and_nothing_is_lost(case):
    monitor, rows = case
    before = monitor.update(rows[:395]).sphere().radius
    with pytest.raises(ValueError, match="at least 401, but population=400"):
        monitor.update(rows[:6])
    assert (monitor.t, monitor.sphere().radius) == (395, before)
    with pytest.raises(ValueError, match="population=400"):
        monitor.path(np.vstack([rows, rows[:1]]))


def test_saving_continues_the_same_stream(case, tmp_path):
    monitor, rows = case
    css.save(monitor.update(rows[:150]), tmp_path / "set.css")
    loaded = css.load(tmp_path / "set.css")
    assert loaded.guarantee == monitor.guarantee
    assert "a set of 400 rows in random order" in loaded.guarantee
    radii = [x.update(rows[150:350]).sphere().radius for x in (monitor, loaded)]
    assert radii[0] == radii[1]


@pytest.mark.parametrize("name", ["one column", "box", "rescaled", "ball", "wide"])
@pytest.mark.parametrize("t", [3, 200, 398])
def test_the_p_value_rejects_whatever_an_interval_excludes(name, t):
    dim, make = MONITORS[name]
    rng = np.random.default_rng(2)
    rows = rng.beta(2, 3, (t, dim))
    monitor, center = make(population=SIZE).update(rows), rows.mean(axis=0)
    for u in (np.eye(dim)[-1], -rng.random(dim)):
        for end in monitor.interval(u):
            assert monitor.p_value(center + u * (end - u @ center) / (u @ u) * 1.0001) <= 0.05
    low, high = monitor.intervals()[dim - 1]
    assert (low, high) == pytest.approx(monitor.interval(np.eye(dim)[-1]))


@pytest.mark.parametrize("size", [1, 2, 5])
@pytest.mark.parametrize("dim", [1, 2])
def test_a_tiny_set_is_covered_in_every_order(size, dim):
    rows = np.array([[0, 1], [1, 1], [1, 0], [0.3, 0], [1, 0.9]])[:size, :dim]
    for order in itertools.permutations(rows):
        path = css.Bounded(0, 1, population=size).path(np.array(order))
        assert (np.linalg.norm(path.centers - rows.mean(axis=0), axis=1) <= path.radii).all()


@pytest.mark.parametrize("dim", [1, 2])
def test_with_every_bet_dropped_the_support_still_bounds_the_rest(dim):
    rows = np.random.default_rng(3).random((500_000, dim))
    monitor = css.Bounded(0, 1, population=len(rows)).update(rows[:-1])
    assert rows.mean(axis=0) in monitor.sphere()
    assert monitor.sphere().radius < 1 / len(rows)
    assert monitor.p_value(rows.mean(axis=0)) > 0.05


@pytest.mark.parametrize(("shift", "scale"), [(1e12, 1), (0, 1e-140), (0, 1e140)])
def test_units_do_not_matter(shift, scale):
    rows = accuracy_set(0)
    plain = css.Bounded(0, 1, population=2000).update(rows[:1500]).sphere().radius
    moved = css.Bounded(shift, shift + scale, population=2000).update(shift + scale * rows[:1500])
    assert moved.sphere().radius / scale == pytest.approx(plain, rel=0.02 if shift else 1e-9)
    assert shift + scale * 0.84 in moved.update(shift + scale * rows[1500:]).sphere()


@pytest.mark.parametrize("kind", [css.Bounded, css.PerColumn])
@pytest.mark.parametrize("lower", [0, 273.15, 1e6, 1e9])
def test_the_whole_set_does_not_reject_its_own_average(kind, lower):
    for rows in lower + np.random.default_rng(5).random((10, 20, 2)):
        monitor = kind(lower, lower + 1, population=20).update(rows)
        average = lower + (rows - lower).mean(axis=0)  # NumPy's own sum would lose digits
        assert monitor.p_value(average) > 0.05
        assert monitor.p_value(average + 1e-4) < 1e-250


def test_a_set_too_large_to_count_in_floats_gives_the_limiting_region():
    rows = accuracy_set(0)
    vast, large = (css.Bounded(0, 1, population=n).update(rows) for n in (10**30, 10**12))
    assert vast.interval([1]) == pytest.approx(large.interval([1]))


@pytest.mark.parametrize("kind", [css.Bounded, css.PerColumn])
def test_an_accuracy_is_known_to_three_points_by_1150_items(kind):
    assert kind(0, 1, population=2000).update(accuracy_set(0)[:1150]).reached(0.03)


@pytest.mark.parametrize("kind", [css.Bounded, css.PerColumn])
@pytest.mark.parametrize("step", [1, -1])
def test_a_sorted_set_is_refused_until_all_of_it_is_in(kind, step, tmp_path):
    rows = accuracy_set()[::step]
    monitor = kind(0, 1, population=2000).update(rows[:1800])
    css.save(monitor, tmp_path / "sorted.css")
    for asked in (monitor, css.load(tmp_path / "sorted.css")):
        questions = partial(asked.p_value, 0.5), partial(asked.interval, [1])
        for question in (asked.sphere, asked.intervals, *questions):
            with pytest.raises(css.AssumptionError, match="Shuffle"):
                question()
    with pytest.raises(css.AssumptionError, match="Shuffle"):
        monitor.path(rows)
    assert monitor.alarms[0].t in checkpoints(2000)
    monitor.update(rows[1800:])
    assert monitor.interval([1]) == pytest.approx((0.84, 0.84), abs=1e-11)
    assert (monitor.alarms, monitor.p_value(0.84)) == ((), 1)
    assert kind(0, 1, population=2000).update(rows).reached(1e-11)


def test_a_sorted_column_of_calm_values_rings_alone():
    rows = np.random.default_rng(4).normal(50, 0.01, (1000, 2))
    rows[:, 1].sort()
    monitor = css.PerColumn(0, 100, population=1000).update(rows[:400])
    assert [alarm.column for alarm in monitor.alarms] == [1]


@pytest.mark.parametrize("ones", [1, 10, 150])
def test_shuffled_sets_do_not_ring(ones):
    stream = streams.Shuffled(np.arange(300)[:, None] < ones)
    monitor = css.Bounded(0, 1, population=300, alpha=0.5)
    report = coverage.simulate(monitor, stream, horizon=300, paths=500, seed=0, times=[299, 300])
    assert report.alarms == 0
    assert report.final_ratios.max() <= 1


def test_a_shuffled_stream_meets_only_its_own_population():
    stream = streams.Shuffled(accuracy_set())
    assert stream.meets(css.Bounded(0, 1, population=2000).assumptions)
    for settings in ({}, {"population": 2001}, {"drifting": True}):
        assert stream.unmet(css.Bounded(0, 1, **settings).assumptions) == ["population"]
    assert not streams.Bernoulli(1).meets(css.Bounded(0, 1, population=2000).assumptions)


@pytest.mark.parametrize("kind", [css.Bounded, css.PerColumn])
@pytest.mark.parametrize("size", [0, -3, 2.5, True, "9", np.inf])
def test_the_size_is_a_whole_number(kind, size):
    with pytest.raises(ValueError, match="population must be a whole number"):
        kind(0, 1, population=size)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda **x: css.Bounded(0, 1, drifting=True, **x), "does not drift"),
        (lambda **x: css.PerColumn(0, 1, drifting=True, **x), "does not drift"),
        (lambda **x: css.Bounded(0, 1, **x).weakened(drifting=True), "does not drift"),
        (lambda **x: css.Bounded(0, 1, plan=css.Plan(5, [[0], [1]]), **x), "leave out plan"),
        (lambda **x: css.PerColumn(0, 1, missing="skip", **x), "how many values"),
        (lambda **x: css.TwoArms(css.Bounded, lower=0, upper=1, **x), "not an effect"),
        (lambda **x: css.TwoArms(css.PerColumn, lower=0, upper=1, **x), "not an effect"),
        (
            lambda **x: css.PerColumn.from_summary(css.Summary.of([[1]]), lower=0, upper=1, **x),
            "order of the rows",
        ),
        (lambda **x: css.PerColumn(sigma=1, **x), "got sigma, population"),
        (
            lambda **x: css.Bounded.from_summary(css.Summary.of([[1]]), lower=0, upper=1, **x),
            "order of the rows",
        ),
    ],
)
def test_what_cannot_go_with_a_population_is_refused_with_a_reason(make, reason):
    with pytest.raises(ValueError, match=reason):
        make(population=9)


def test_one_rescaled_column_has_its_interval_in_its_own_units():
    rows = np.random.default_rng(0).random((300, 1))
    unit = css.Bounded(0, 1, population=500).update(rows).intervals()[0]
    found = css.Bounded(0, 50, rescale=True, population=500).update(50 * rows).intervals()[0]
    assert found == pytest.approx(50 * np.array(unit))


@pytest.mark.parametrize("dim", [5, 40])
def test_half_of_a_set_of_vectors_says_more_than_as_many_independent_rows(dim):
    rows = np.random.default_rng(0).random((5000, dim))
    finite, endless = (css.Bounded(0, 1, population=n).update(rows) for n in (10_000, None))
    assert 0.5**0.5 < finite.sphere().radius / endless.sphere().radius < 1


@pytest.mark.parametrize("seen", [1, 400, 999, 1000])
@pytest.mark.parametrize("shift", [0.0, 0.02, 0.3])
def test_the_p_value_of_many_columns_is_bonferronis_of_their_own(seen, shift):
    rows = np.random.default_rng(0).beta([2, 5, 1], 3, (1000, 3))
    mean = rows.mean(axis=0) + [0, shift, -shift / 2]
    own = [
        css.Bounded(0, 1, population=1000).update(rows[:seen, [at]]).p_value(mean[at])
        for at in range(3)
    ]
    found = css.PerColumn(0, 1, population=1000).update(rows[:seen]).p_value(mean)
    assert found == pytest.approx(min(1, 3 * min(own)), rel=1e-6, abs=1e-300)
