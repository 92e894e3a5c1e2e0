import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import css

KINDS = {
    "bounded": (css.Bounded, {"lower": 0, "upper": [1, 50]}),
    "rescaled": (css.Bounded, {"lower": 0, "upper": [1, 50], "rescale": True}),
    "sub-Gaussian": (css.SubGaussian, {"proxy": [[1, 5], [5, 900]]}),
    "heavy-tailed": (css.HeavyTailed, {"total_variance": 300}),
    "per column": (css.PerColumn, {"lower": 0, "upper": [1, 50]}),
    "per column, heavy": (css.PerColumn, {"variance": [1, 300]}),
}
every_kind = pytest.mark.parametrize(("kind", "settings"), KINDS.values(), ids=KINDS)


def experiment(n=1500):
    rng = np.random.default_rng(0)
    treated = rng.random(n) < 0.2
    treated[:3] = False
    return rng.random((n, 2)) * np.where(treated[:, None], [1, 50], [0.5, 50]), treated


@every_kind
def test_each_arm_has_half_the_level_and_the_radii_add(kind, settings):
    rows, treated = experiment()
    arms = css.TwoArms(kind, alpha=0.1, **settings).update(rows, treated)
    a, b = (kind(alpha=0.05, **settings).update(rows[side]) for side in (~treated, treated))
    np.testing.assert_allclose(arms.sphere().center, b.sphere().center - a.sphere().center)
    assert arms.sphere().radius == pytest.approx(a.sphere().radius + b.sphere().radius)
    assert arms.ellipsoid().radius == pytest.approx(a.ellipsoid().radius + b.ellipsoid().radius)
    (a_low, a_high), (b_low, b_high) = a.interval([3, -1]), b.interval([3, -1])
    assert arms.interval([3, -1]) == pytest.approx((b_low - a_high, b_high - a_low))
    assert arms.counts == {"control": a.t, "treatment": b.t}
    assert arms.distance() == arms.sphere().distance(0)
    assert "1 − 0.1," in repr(arms)
    assert "constant conditional mean" in repr(arms)


@every_kind
def test_the_path_is_what_updates_give(kind, settings):
    (rows, treated), times = experiment(), [1, 3, 40, 41, 42, 1500]
    arms = css.TwoArms(kind, **settings)
    path = arms.path(rows, treated, times)
    batches = zip(np.split(rows, times[:-1]), np.split(treated, times[:-1]), strict=True)
    for look, (batch, chosen) in enumerate(batches):
        arms = pickle.loads(
            pickle.dumps(arms.update(control=batch[~chosen], treatment=batch[chosen]))
        )
        np.testing.assert_allclose(path.centers[look], arms.sphere().center, atol=1e-9)
        if kind is css.PerColumn:
            np.testing.assert_allclose(path.low[look], arms.intervals().low)
            np.testing.assert_allclose(path.high[look], arms.intervals().high)
        else:
            assert path.radii[look] == pytest.approx(arms.sphere().radius)
            assert path.contains(0)[look] == (0 in arms.ellipsoid())
    np.testing.assert_array_equal(arms.path(rows, treated, times).radii, path.radii)


def test_rescaling_finds_an_effect_in_the_small_column():
    rows, treated = experiment(5000)
    plain, rescaled = (
        css.TwoArms(css.Bounded, **KINDS[name][1]).update(rows, treated)
        for name in ("bounded", "rescaled")
    )
    assert 0 in plain.ellipsoid()
    assert 0 not in rescaled.ellipsoid()
    assert [0.25, 0] in rescaled.ellipsoid()


@every_kind
def test_an_empty_arm_excludes_no_possible_difference(kind, settings):
    rows, _ = experiment()
    arms = css.TwoArms(kind, **settings)
    assert 0 in arms.sphere()
    arms.update(rows, False)
    for treatment_mean in ([0, 0], [1, 50]):
        difference = treatment_mean - rows.mean(axis=0)
        assert difference in arms.sphere()
        assert arms.path(rows, False).contains(difference).all()
        low, high = arms.interval([1, 1])
        assert low <= difference.sum() <= high
    assert not arms.reached(10)
    assert len(arms.path(rows[:0], [])) == 0


def test_columns_are_matched_by_name_across_arms():
    rows, treated = experiment()
    a, b = rows[~treated], rows[treated]
    plain = css.TwoArms(css.PerColumn, lower=0, upper=50).update(rows, treated).intervals()
    arms = css.TwoArms(css.PerColumn, lower=0, upper=50)
    arms.update(treatment=pl.DataFrame({"x": b[:, 0], "y": b[:, 1]}))
    arms.update(control=pd.DataFrame({"y": a[:, 1], "x": a[:, 0]}))
    assert arms.columns == ("x", "y")
    assert arms.intervals()["y"] == pytest.approx(plain[1])
    with pytest.raises(ValueError, match=r"in the treatment arm, .*missing \['y'\]"):
        css.TwoArms(css.Bounded, norm=9).update(control={"x": 1, "y": 2}, treatment={"x": 1})


@pytest.mark.parametrize("hold", [list, pd.Series, pl.Series, lambda x: x.astype(float)])
def test_the_indicator_may_be_held_in_any_container(hold):
    rows, treated = experiment(100)
    arms = css.TwoArms(css.Bounded, lower=0, upper=50).update(rows, hold(treated))
    assert arms.counts["treatment"] == treated.sum()


@pytest.mark.parametrize("method", ["update", "path"])
@pytest.mark.parametrize(
    "hold", [lambda x: x, lambda x: x.to_dict("series"), lambda x: x.apply(np.array, axis=1)]
)
def test_an_indicator_with_another_index_is_refused(method, hold):
    rows, treated = experiment(100)
    frame, treated = pd.DataFrame(rows).sample(frac=1, random_state=0), pd.Series(treated)

    def center(rows, treated):
        found = getattr(css.TwoArms(css.Bounded, lower=0, upper=50), method)(rows, treated)
        return found.sphere().center if method == "update" else found.centers[-1]

    with pytest.raises(ValueError, match=r"treated has a different index.*\.loc.*to_numpy"):
        center(hold(frame), treated)
    aligned = treated.loc[frame.index]
    for indicator in (aligned, aligned.to_numpy()):
        np.testing.assert_allclose(center(hold(frame), indicator), center(rows, treated))


def test_an_arm_with_numbered_columns_is_matched_with_an_unnamed_one():
    rows, _ = experiment()
    arms = css.TwoArms(css.PerColumn, lower=0, upper=50)
    arms.update(control=rows, treatment=pd.DataFrame(rows)[[1, 0]])
    np.testing.assert_allclose(arms.intervals().center, 0, atol=1e-12)


@pytest.mark.parametrize("share", [0.5, 1e-5])
def test_the_path_of_a_memory_map_is_right_in_bounded_memory(tmp_path, peak_memory, share):
    rng, paths = np.random.default_rng(0), []
    rows = np.lib.format.open_memmap(tmp_path / "rows.npy", "w+", float, (1_000_000, 10))
    rng.random(out=rows)
    treated, times = rng.random(len(rows)) < share, [2**18, 2**18 + 1, 700_000, len(rows)]
    arms = css.TwoArms(css.Bounded, lower=0, upper=1)
    assert peak_memory(lambda: paths.append(arms.path(rows, treated, times))) < rows.nbytes / 2
    for found, start in zip(paths[0], [0, *times[:-1]], strict=True):
        wanted = arms.update(rows[start : found.t], treated[start : found.t]).sphere()
        np.testing.assert_allclose(found.center, wanted.center, atol=1e-12)
        assert found.radius == pytest.approx(wanted.radius)


def test_a_bad_row_of_a_path_is_given_its_place_among_all_rows():
    with pytest.raises(ValueError, match="^row 40000, column 1"):
        css.TwoArms(css.Bounded, lower=0, upper=1).path(LONG, np.arange(len(LONG)) % 2)


GOOD = np.full((2, 2), 0.5)
LONG = np.concatenate([np.zeros((40_000, 2)), [[0, 2]]])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"control": GOOD, "treatment": GOOD + 1}, "in the treatment arm, row 0, column 0"),
        ({"rows": LONG, "treated": np.arange(len(LONG)) % 2}, "^row 40000, column 1"),
        ({"rows": GOOD, "treated": [0, 2]}, "got 2 in row 1"),
        ({"rows": GOOD, "treated": [np.nan, 1]}, "got nan in row 0"),
        ({"rows": GOOD, "treated": ["a", "b"]}, "got 'a' in row 0"),
        ({"rows": GOOD, "treated": pd.Series([True, None], dtype="boolean")}, "in row 1"),
        ({"rows": GOOD, "treated": np.ma.array([0, 1], mask=[0, 1])}, "got None in row 1"),
        ({"rows": GOOD, "treated": [True]}, r"one value or 2, got shape \(1,\)"),
        ({"rows": GOOD, "treated": GOOD}, r"got shape \(2, 2\)"),
        ({"rows": GOOD}, "call update"),
        ({"rows": GOOD, "treated": True, "control": GOOD}, "call update"),
    ],
)
def test_a_refused_batch_leaves_both_arms_as_they_were(arguments, message):
    arms = css.TwoArms(css.Bounded, lower=0, upper=1).update(GOOD, [0, 1])
    before = pickle.dumps(arms)
    with pytest.raises(ValueError, match=message):
        arms.update(**arguments)
    assert pickle.dumps(arms) == before


def test_misuse_is_explained():
    with pytest.raises(ValueError, match=r"TwoArms\(css.Bounded, lower=0"):
        css.TwoArms(css.Bounded(0, 1))
    with pytest.raises(ValueError, match="got 1.5"):
        css.TwoArms(css.SubGaussian, sigma=1, alpha=1.5)
    with pytest.raises(ValueError, match="needs TwoArms.css.PerColumn"):
        css.TwoArms(css.SubGaussian, sigma=1).intervals()


def test_an_alarm_names_its_arm_and_column():
    calm = np.random.default_rng(0).normal(size=(1000, 2))
    arms = css.TwoArms(css.PerColumn, sigma=1).update(control=calm, treatment=calm * [1, 30])
    with pytest.raises(ValueError, match="of the treatment arm in column 1"):
        arms.intervals()[1]
    with pytest.raises(ValueError, match="of the treatment arm in column 1"):
        arms.path(np.concatenate([calm, calm * [1, 30]]), np.arange(2000) >= 1000)


MEANS = np.array([[0.3, 0.5], [0.4, 0.45]])
ALPHA, PATHS, HORIZON = 0.2, 100, 2100
TIMES = np.unique(np.geomspace(1, HORIZON, 30).astype(int))


def one_in_21(rng, outcomes):
    return rng.random(outcomes.shape[:2]) < 1 / 21


def follow_the_leader(rng, outcomes):
    """Send nine rows in ten to the arm whose first column looks better so far."""
    treated, paths = np.empty(outcomes.shape[:2], dtype=bool), np.arange(PATHS)
    totals, counts = np.full((PATHS, 2), 0.5), np.ones((PATHS, 2))
    for t in range(HORIZON):
        treated[t] = (totals / counts).argmax(axis=1) ^ (rng.random(PATHS) < 0.1)
        arm = treated[t].astype(int)
        totals[paths, arm] += outcomes[t, paths, arm, 0]
        counts[paths, arm] += 1
    return treated


def by_the_rows_own_value(rng, outcomes):
    return rng.random(outcomes.shape[:2]) < np.where(outcomes[:, :, 1, 0], 0.7, 0.3)


def error_ratios(kind, allocate):
    """Return each simulated experiment's largest error, as a share of what its region allows."""
    rng, effect = np.random.default_rng(0), MEANS[1] - MEANS[0]
    outcomes = rng.random((HORIZON, PATHS, 2, 2)) < MEANS
    treated = allocate(rng, outcomes)
    rows = np.where(treated[..., None], outcomes[:, :, 1], outcomes[:, :, 0])
    arms, ratios = css.TwoArms(kind, lower=0, upper=1, alpha=ALPHA), []
    for run in range(PATHS):
        path = arms.path(rows[:, run], treated[:, run], TIMES)
        error = effect - path.centers
        if kind is css.PerColumn:
            ratio = error / (np.where(error > 0, path.high, path.low) - path.centers)
        else:
            ratio = np.linalg.norm(error, axis=1) / path.radii
        assert path.contains(effect).all() == (ratio.max() <= 1)
        ratios.append(ratio.max())
    return np.array(ratios)


def miss_rate(ratios):
    return stats.binomtest(int((ratios > 1).sum()), PATHS).proportion_ci()


@pytest.mark.parametrize("kind", [css.Bounded, css.PerColumn])
@pytest.mark.parametrize("allocate", [one_in_21, follow_the_leader])
def test_the_difference_is_covered_and_a_quarter_of_the_radius_would_not_do(kind, allocate):
    ratios = error_ratios(kind, allocate)
    assert miss_rate(ratios).high < ALPHA < miss_rate(4 * ratios).low


def test_allocation_by_the_rows_own_value_breaks_coverage():
    assert miss_rate(error_ratios(css.PerColumn, by_the_rows_own_value)).low > ALPHA


@pytest.mark.parametrize("kind", [css.SubGaussian, css.PerColumn])
def test_an_alarm_can_be_told_from_a_refused_batch(kind):
    rows = np.random.default_rng(0).normal(scale=50, size=(200, 2))
    arms = css.TwoArms(kind, sigma=1.0).update(control=rows)
    with pytest.raises(css.AssumptionError, match="of the control arm"):
        arms.sphere()
    with pytest.raises(ValueError, match="NaN") as refusal:
        arms.update(treatment=[[np.nan, 0]])
    assert refusal.type is ValueError


@pytest.mark.parametrize("arm", ["control", "treatment"])
@pytest.mark.parametrize("dim", [2, 70])
@pytest.mark.parametrize("question", ["sphere", "ellipsoid", "current", "distance", "p_value"])
def test_no_question_is_answered_once_either_bounded_arm_has_drifted(question, dim, arm):
    rng = np.random.default_rng(0)
    both = {name: rng.random((4000, dim)) / 2 for name in ("control", "treatment")}
    both[arm][2000:] += 0.5
    arms = css.TwoArms(css.Bounded, lower=0, upper=1).update(**both)
    with pytest.raises(css.AssumptionError, match=f"of the {arm} arm"):
        getattr(arms, question)()


def test_each_columns_interval_is_the_difference_of_the_arms_intervals():
    rows, treated = experiment()
    found = css.TwoArms(css.PerColumn, lower=0, upper=50).update(rows, treated).intervals()
    a, b = (  # each has half of the default α
        css.PerColumn(0, 50, alpha=0.025).update(rows[side]).intervals()
        for side in (~treated, treated)
    )
    np.testing.assert_allclose(found.center, b.center - a.center)
    np.testing.assert_allclose(found.low, b.low - a.high)
    np.testing.assert_allclose(found.high, b.high - a.low)


def test_an_indicator_of_python_objects_may_name_either_arm():
    arms = css.TwoArms(css.Bounded, norm=1).update(GOOD, np.array([False, 1], dtype=object))
    assert arms.counts == {"control": 1, "treatment": 1}


@pytest.mark.parametrize("length", [500, 150_000])
@pytest.mark.parametrize("share", [0.001, 0.5])
def test_both_bounded_arms_together_get_what_each_gets_alone(length, share):
    rng = np.random.default_rng(0)
    rows, treated = rng.random((length, 3)), rng.random(length) < share
    treated[-1] = True
    found = css.TwoArms(css.Bounded, lower=0, upper=1).update(rows, treated).sphere()
    control, treatment = (
        css.Bounded(0, 1, alpha=0.025).update(rows[x]).sphere() for x in (~treated, treated)
    )
    assert found.radius == pytest.approx(control.radius + treatment.radius, rel=1e-12)
    assert found.center == pytest.approx(treatment.center - control.center, abs=1e-12)
    assert found.t == length


def test_a_long_path_counts_each_arm_s_rows_exactly():
    """A sub-Gaussian radius depends on the count alone."""
    n = 2**18 + 10
    rows, treated = np.zeros((n, 1)), np.arange(n) > 2**18 - 50
    arms = css.TwoArms(css.SubGaussian, sigma=1)
    assert arms.path(rows, treated, [n]).radii == pytest.approx(
        arms.update(rows, treated).sphere().radius, rel=1e-12
    )


def test_a_region_at_another_level_is_that_of_a_monitor_made_for_it():
    rng = np.random.default_rng(0)
    rows, treated = rng.random((500, 2)), rng.random(500) < 0.5
    usual, strict = (
        css.TwoArms(css.Bounded, lower=0, upper=1, alpha=x).update(rows, treated)
        for x in (0.05, 0.001)
    )
    assert usual.current(0.001).radius == pytest.approx(strict.current().radius, rel=1e-12)
