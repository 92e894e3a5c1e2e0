"""With missing="skip", each column is the monitor of the values that it has."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import css
from css.numerics.states import arrays

KINDS = {
    "range": {"lower": 0, "upper": 1},
    "drifting": {"lower": 0, "upper": 1, "drifting": True},
    "sigma": {"sigma": 0.5},
    "variance": {"variance": 0.1},
    "contaminated": {"variance": 0.1, "contamination": 0.02},
}
every_kind = pytest.mark.parametrize("settings", KINDS.values(), ids=KINDS)
RNG = np.random.default_rng(0)
ROWS = np.where(RNG.random((600, 5)) < [0, 0.3, 0.9, 0, 1], np.nan, RNG.random((600, 5)))
FRAME = pd.DataFrame(ROWS, columns=[*"abcde"])


def alone(settings, values):
    monitor = css.PerColumn(**settings, alpha=0.01, dim=1)
    return monitor.update(values[~np.isnan(values), None]).intervals()[0]


@every_kind
@pytest.mark.filterwarnings("error")
def test_batches_paths_and_files_give_each_column_its_own_sequence(settings, tmp_path):
    times, monitor = [1, 2, 40, 41, 300, 600], css.PerColumn(**settings, missing="skip")
    path = monitor.path(ROWS, times)
    for look, batch in enumerate(np.split(ROWS, times[:-1])):
        css.save(monitor.update(batch), tmp_path / "m.css")
        monitor = css.load(tmp_path / "m.css")
        expected = np.transpose([alone(settings, values) for values in ROWS[: monitor.t].T])
        for found in (monitor.intervals(), path[look]):
            assert_allclose([found.low, found.high], expected, rtol=1e-9)
    assert monitor.counts == dict(enumerate(FRAME.count()))
    assert "values present" in monitor.guarantee


@every_kind
@pytest.mark.parametrize("dim", [1, 2])
@pytest.mark.filterwarnings("error")
def test_batches_may_be_complete_gapped_or_empty_in_any_order(settings, dim):
    rows = np.random.default_rng(4).random((700, dim))
    rows[:100, 0] = rows[300:400:3, 0] = rows[500:600] = np.nan
    monitor = css.PerColumn(**settings, missing="skip", alpha=0.01 * dim)
    for batch in np.split(rows, 7):
        found = monitor.update(batch).intervals()
        expected = np.transpose([alone(settings, values) for values in rows[: monitor.t].T])
        assert_allclose([found.low, found.high], expected, rtol=1e-9)


@every_kind
def test_complete_rows_give_what_they_give_without_skipping(settings):
    rows = ROWS[:, [0, 3]]
    found = css.PerColumn(**settings, missing="skip").update(rows[:99]).update(rows[99:])
    assert_allclose(found.intervals().low, css.PerColumn(**settings).update(rows).intervals().low)


@pytest.mark.parametrize(
    "make",
    [
        lambda: FRAME.astype("Float64"),
        lambda: FRAME.astype("Float64").astype(object),
        lambda: FRAME.astype(object).where(FRAME.notna(), None).to_dict("records"),
        lambda: FRAME.astype(object).where(FRAME.notna(), None).to_dict("list"),
        lambda: pl.DataFrame(FRAME.to_dict("list")).fill_nan(None),
        lambda: pl.DataFrame(FRAME.to_dict("list") | {"e": [None] * 600}),
    ],
    ids=["NA", "objects", "records", "lists", "nulls", "a column of nulls"],
)
def test_every_spelling_of_a_missing_value_is_skipped(make):
    found, expected = (css.PerColumn(0, 1, missing="skip").update(x) for x in (make(), FRAME))
    assert found.counts == expected.counts
    assert_allclose(found.intervals().high, expected.intervals().high)


@pytest.mark.parametrize(("value", "problem"), [(2, "outside"), (np.inf, "finite"), ("x", "not a")])
def test_a_bad_value_beside_a_missing_one_is_still_refused(value, problem):
    with pytest.raises(ValueError, match=f"row 1, column 'a' is .*{problem}"):
        css.PerColumn(0, 1, missing="skip").update({"a": [np.nan, value], "b": [0, 1]})


def test_the_default_refuses_and_names_the_option():
    with pytest.raises(ValueError, match='missing="skip"'):
        css.PerColumn(0, 1).update(FRAME)
    with pytest.raises(ValueError, match="missing must be"):
        css.PerColumn(0, 1, missing="drop")


def test_p_values_two_arms_and_the_alarm_pass_over_the_gaps():
    assert css.PerColumn(0, 1, missing="skip").update(FRAME).p_value(0.5) > 0.05
    assert css.PerColumn(0, 1, missing="skip").update(FRAME).p_value(0.7) < 1e-6
    arms = css.TwoArms(css.PerColumn, lower=0, upper=1, missing="skip")
    treated = np.arange(600) % 2
    assert arms.update(FRAME, treated).intervals()["e"] == (-1, 1)
    assert_allclose(arms.path(FRAME, treated).low[-1], arms.intervals().low)
    rows = np.where(RNG.random((9000, 2)) < np.linspace(0, 0.9, 9000)[:, None], np.nan, 0.8)
    rows[4000:, 1] /= 2
    assert [x.column for x in css.PerColumn(0, 1, missing="skip").update(rows).alarms] == [1]


@pytest.mark.parametrize("settings", [KINDS["sigma"], KINDS["variance"]])
@pytest.mark.parametrize("cuts", [[], [1, 2, 700, 701, 2500]])
@pytest.mark.filterwarnings("error")
def test_each_column_has_the_spread_alarms_that_it_would_have_alone(settings, cuts):
    rng = np.random.default_rng(1)
    rows = rng.random((4000, 6))
    rows[2000:, 1] *= 30
    rows[2500:2600, 2] = 1e9
    rows[1000::25, 3] = -9999
    rows[rng.random(rows.shape) < [0.1, 0.3, 0.5, 0.2, 0.97, 0]] = np.nan
    rows[:900, 0] = np.nan
    monitor = css.PerColumn(**settings, missing="skip")
    for batch in np.split(rows, cuts):
        monitor.update(batch)
    rang = {x.column: x.t for x in monitor.alarms if x.cause == "bound"}
    assert rang.keys() == {1, 2, 3}
    for column, values in enumerate(rows.T):
        (places,) = np.nonzero(~np.isnan(values))
        single = css.PerColumn(**settings, alpha=0.05 / 6).update(values[places, None])
        times = [places[x.t - 1] + 1 for x in single.alarms if x.cause == "bound"]
        assert times == ([rang[column]] if column in rang else [])
        if not times:
            states = monitor.state.sums, single.state
            kept = [arrays((x.alarm, getattr(x, "far_evidence", ()))) for x in states]
            for together, own in zip(*kept, strict=True):
                assert_allclose(together[column % len(together)], own[0], rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("clipping", [{"contamination": 0.02}, {"clipped": True}])
@pytest.mark.parametrize("cuts", [[], [1, 2, 60, 700, 701, 2500]])
@pytest.mark.filterwarnings("error")
def test_clipped_columns_in_different_epochs_each_keep_their_own(clipping, cuts):
    rng = np.random.default_rng(2)
    rows = 7 + rng.standard_t(4, (4000, 6)) / 2
    rows[2000:, 1] *= 30
    rows[rng.random(rows.shape) < [0.1, 0.3, 0.32, 0.8, 0.995, 0]] = np.nan
    rows[:900, 0] = np.nan
    monitor = css.PerColumn(variance=1, **clipping, missing="skip")
    for batch in np.split(rows, cuts):
        monitor.update(batch)
    rang = {x.column: x.t for x in monitor.alarms if x.cause == "bound"}
    assert rang.keys() == {1}
    for column, values in enumerate(rows.T):
        (places,) = np.nonzero(~np.isnan(values))
        single = css.PerColumn(variance=1, **clipping, alpha=0.05 / 6).update(values[places, None])
        if column in rang:
            assert rang[column] in [places[x.t - 1] + 1 for x in single.alarms]
            continue
        assert_allclose(monitor.intervals()[column], single.intervals()[0], rtol=1e-10)
        for name in ("spread_evidence", "outlier_evidence", "witness"):
            together, own = getattr(monitor.state.sums, name), getattr(single.state, name)
            assert_allclose(together[column], own[0], rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("cuts", [[], [150, 700, 1100]])
def test_a_clipped_column_that_slowly_breaks_its_variance_rings_at_its_own_row(cuts):
    """The evidence creeps up, so the row shows where each column's boundary lies."""
    rng = np.random.default_rng(5)
    rows = rng.choice([-1.0, 1.0], (3000, 4)) * np.linspace(0.5, 2.5, 3000)[:, None]
    rows[rng.random(rows.shape) < [0.05, 0.2, 0.4, 0.6]] = np.nan
    monitor = css.PerColumn(variance=1, clipped=True, missing="skip")
    for batch in np.split(rows, cuts):
        monitor.update(batch)
    expected = {}
    for column, values in enumerate(rows.T):
        (places,) = np.nonzero(~np.isnan(values))
        single = css.PerColumn(variance=1, clipped=True, alpha=0.05 / 4)
        (alarm,) = single.update(values[places, None]).alarms
        expected[column] = places[alarm.t - 1] + 1
    assert {x.column: x.t for x in monitor.alarms} == expected


@every_kind
@pytest.mark.parametrize("dim", [1, 3])
@pytest.mark.filterwarnings("error")
def test_a_long_batch_with_gaps_ends_where_short_ones_do(settings, dim):
    rng = np.random.default_rng(3)
    rows = np.where(rng.random((21_000, dim)) < 0.2, np.nan, rng.random((21_000, dim)))
    long, short = (css.PerColumn(**settings, missing="skip") for _ in range(2))
    long.update(rows[:37]).update(rows[37:])
    for batch in np.array_split(rows, 9):
        short.update(batch)
    assert list(long.counts.values()) == np.isfinite(rows).sum(axis=0).tolist()
    assert_allclose(long.intervals().low, short.intervals().low, rtol=1e-10)
    for found, wanted in zip(*(arrays(x.watch.groups or ()) for x in (long, short)), strict=True):
        assert_allclose(found, wanted, rtol=1e-7, atol=1e-7)


@pytest.mark.filterwarnings("error")
def test_a_monitor_without_any_value_can_be_weakened():
    monitor = css.PerColumn(sigma=1, missing="skip").update(np.full((2, 2), np.nan))
    wanted = css.PerColumn(sigma=2).update(ROWS[:, [0, 3]]).intervals()
    assert_allclose(monitor.weakened(sigma=2).update(ROWS[:, [0, 3]]).intervals().low, wanted.low)
