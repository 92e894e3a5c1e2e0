"""The usual ways of breaking "one mean" end in an error, and rows that keep it ring nothing."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest

import css
from benchmarks import alarms
from css.bounds import alarm_looks, constant_mean, first_rows, repeats
from css.coverage import streams
from css.numerics.blocks import Block

MONITORS = {
    "box": lambda: css.Bounded(0, 1),
    "ball": lambda: css.Bounded(norm=3**0.5),
    "variance": lambda: css.HeavyTailed(0.3),
    "moment": lambda: css.HeavyTailed(second_moment=1.1),
    "contaminated": lambda: css.HeavyTailed(0.3, contamination=0.001),
    "Asymptotic": css.Asymptotic,
    "PerColumn": lambda: css.PerColumn(0, 1),
    "PerColumn skipping": lambda: css.PerColumn(0, 1, missing="skip"),
    "PerColumn variance": lambda: css.PerColumn(variance=0.1),
}
every_monitor = pytest.mark.parametrize("make", MONITORS.values(), ids=MONITORS)
UNIFORM = np.random.default_rng(0).random((20_000, 3))
#: Column "b" falls by half after 10,000 rows.
SHIFTED = pd.DataFrame(UNIFORM, columns=[*"abc"]).assign(
    b=lambda x: x.b / (1 + (x.index >= 10_000))
)


@pytest.mark.parametrize(
    "mistake",
    [
        "Two arms, ramp, mean rises by 0.2",
        "The first, with `SubGaussian` arms",
        "Two arms, 50 rows a user",
        "Metropolis, steps of 0.1, until ±0.03",
        "Metropolis, steps of 0.5, until ±0.03",
        "Correlation 0.8, `HeavyTailed`, until ±0.1",
        "Correlation 0.8, `Asymptotic`, until ±0.05",
        "`path` of 1,000 sorted rows",
        "`HeavyTailed`, mean 40 and then 60",
        "The same with contamination 0.001",
        "A growing table",
        "The same, newest first",
    ],
)
def test_a_usual_mistake_ends_in_an_error(mistake):
    assert alarms.outcomes(mistake, runs=10) == {"stopped": 10}


@pytest.mark.parametrize("drift", [0.08, 0.11, 0.14, 0.17, 0.3])
@pytest.mark.parametrize("n", [10_000, 27_000])
def test_a_ramp_rings_before_it_fakes_an_effect(drift, n):
    found = [alarms.two_arms(*alarms.ramp(np.random.default_rng(i), drift, n)) for i in range(20)]
    assert found.count("wrong") <= 1


@every_monitor
def test_a_shift_is_dated_and_placed_whatever_the_batches(make):
    whole = make().update(SHIFTED)
    (first, *_) = whole.alarms
    assert 10_000 < first.t < 20_000
    assert first.column in ("b", None)
    cut = make()
    for begin, end in zip([0, 1, 70, 4097, 10_001], [1, 70, 4097, 10_001, 20_000], strict=True):
        cut = pickle.loads(pickle.dumps(cut.update(SHIFTED[begin:end])))
    assert cut.alarms == whole.alarms
    with pytest.raises(css.AssumptionError, match=f"by row {first.t:,}") as raised:
        whole.sphere()
    assert "Holds the mean" not in repr(whole).split("other columns")[0]
    assert raised.value.alarms[0] == first


@every_monitor
def test_a_sorted_sample_is_told_to_shuffle_or_summarise(make):
    with pytest.raises(css.AssumptionError, match="sorted, shuffle them, or .* css.Summary"):
        make().update(np.sort(UNIFORM, axis=0)).sphere()


@pytest.mark.parametrize("name", ["box", "ball", "moment", "PerColumn", "Asymptotic"])
def test_the_alarm_leaves_a_p_value_to_detect_the_shift(name):
    monitor = MONITORS[name]().update(SHIFTED)
    assert monitor.alarms
    assert monitor.p_value(0.5) < 1e-6


@pytest.mark.parametrize("kind", [css.Bounded, css.PerColumn])
def test_the_alarm_stops_the_p_value_of_two_arms(kind):
    arms = css.TwoArms(kind, lower=0, upper=1).update(control=SHIFTED, treatment=SHIFTED[:5000])
    with pytest.raises(css.AssumptionError, match="of the control arm .* css.Experiment"):
        arms.p_value(0)
    with pytest.raises(ValueError, match="css.Experiment"):
        css.TwoArms(kind, lower=0, upper=1, drifting=True)


def test_a_small_shift_in_many_columns_rings_through_their_sum():
    rng = np.random.default_rng(0)
    rows = rng.random((4000, 300)) < np.repeat([0.3, 0.35], 2000)[:, None]
    assert [alarm.column for alarm in css.Bounded(0, 1).update(rows).alarms] == [None]


def test_per_column_watches_every_one_of_many_columns():
    rows = np.random.default_rng(0).random((4000, 200))
    rows[2000:, 101] /= 2
    assert [alarm.column for alarm in css.PerColumn(0, 1).update(rows).alarms] == [101]


@every_monitor
def test_rows_that_alternate_pass(make):
    found = make().update(np.tile([[0.2] * 3, [0.8] * 3], (5000, 1))).alarms
    assert "mean" not in [alarm.cause for alarm in found]


def test_a_monitor_that_began_from_a_summary_counts_all_its_rows():
    begun = css.Bounded.from_summary(css.Summary.of(SHIFTED[:5000]), lower=0, upper=1)
    alone = css.Bounded(0, 1).update(SHIFTED[5000:])
    assert begun.update(SHIFTED[5000:]).alarms[0].t == 5000 + alone.alarms[0].t


def rings(channels, rows, log_rare):
    state = constant_mean.no_groups(channels, rows.shape[1])
    state = constant_mean.gathered(channels, state, Block(rows), log_rare)
    return constant_mean.judged(channels, state, log_rare).rang_at < np.inf


@pytest.mark.parametrize(
    ("stream", "settings"),
    [
        (streams.Bernoulli(1, 0.5), {"lower": 0, "upper": 1}),
        (streams.Bernoulli(1, 0.01), {"lower": 0, "upper": 1}),
        (streams.Gaussian(1), {"variance": 1}),
        (streams.Gaussian(1), {"variance": 1, "contamination": 0.01}),
    ],
    ids=str,
)
def test_false_alarms_keep_to_their_level_even_at_one_half(stream, settings):
    """Each column is a run. The level is raised so that each has a half to itself."""
    rows = next(stream.blocks(np.random.default_rng(0), 6000, 33))[0][..., 0]
    channels, level = css.PerColumn(**settings).channels(33), math.log(2 / 33)
    assert rings(channels, rows, level).mean() <= 0.5
    if "contamination" not in settings:  # its slack hides more than noise
        assert rings(channels, rows, level - 7.5).any(), "noise must ring a boundary near 0"


def test_a_variance_that_follows_the_past_rings_nothing():
    rng, rows = np.random.default_rng(0), np.empty((8000, 40))
    last = np.zeros(40)
    for row in rows:  # wild after a high row and calm after a low one, always about 0
        row[:] = last = rng.choice([-1, 1], 40) * np.where(last > 0, 1.0, 0.05)
    assert not css.PerColumn(-1, 1, alpha=0.5).update(rows).alarms
    assert not css.PerColumn(variance=1, alpha=0.5).update(rows).alarms


def test_bad_rows_that_turn_with_time_ring_nothing_within_the_contamination():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(200_000, 1))
    bad = np.flatnonzero(rng.random(len(rows)) < 0.01)
    rows[bad, 0] = np.where(bad < 100_000, -1e300, 1e300)
    assert not css.HeavyTailed(1, contamination=0.01).update(rows).alarms


def test_rows_far_from_the_origin_ring_only_if_they_move():
    rows = 1e15 + (UNIFORM < 0.3)
    assert not css.Bounded(1e15, 1e15 + 1).update(rows).alarms
    assert css.Bounded(1e15, 1e15 + 1).update(np.sort(rows, axis=0)).alarms


def test_a_larger_variance_clears_an_alarm_that_only_the_smaller_one_rang():
    runs = (10 * np.random.default_rng(seed).normal(size=(20_000, 1)) for seed in range(200))
    tight = [css.HeavyTailed(1, alpha=0.5).update(rows) for rows in runs]
    rung = [x for x in tight if any(alarm.cause == "mean" for alarm in x.alarms)]
    assert rung
    assert not any(x.weakened(total_variance=100).alarms for x in rung)


@pytest.mark.parametrize("fault", ["drift", "dependence"])
def test_a_larger_variance_keeps_an_alarm_that_it_rings_too(fault):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(3000, 1))
    rows = (
        np.repeat(noise, 4, axis=0)
        if fault == "dependence"
        else noise + np.arange(3000)[:, None] / 3000
    )
    tight = css.HeavyTailed(1.2).update(rows)
    with pytest.raises(css.AssumptionError, match="do not share one mean") as raised:
        tight.weakened(total_variance=1.5)
    assert raised.value.alarms == tight.alarms


@pytest.mark.parametrize("log_rare", [1, 12, 60, 700])
def test_the_window_of_one_law_keeps_to_every_level(log_rare):
    """The worst law has the rest of its mass beyond the window, where no first row fell."""
    inside = 2 * (1 - first_rows.window_share(64, log_rare))
    assert math.log(2) + 64 * math.log(inside) == pytest.approx(-log_rare)


def test_the_groups_of_a_look_for_drift_are_disjoint_and_past():
    now, first_end, last_start = alarm_looks.DRIFT_PAIRS
    assert ((first_end > 0) & (first_end <= last_start) & (last_start < now)).all()


@pytest.mark.parametrize("level", range(4))
def test_a_block_joins_its_group_by_earlier_rows_alone(level):
    rng, monitor = np.random.default_rng(0), css.PerColumn(-1, 1, missing="skip")
    values = np.where(rng.random(20_480) < 0.2, np.nan, rng.uniform(-1, 1, 20_480))
    for batch in np.split(values[:, None], [1, 700, 5000]):
        monitor.update(batch)
    high, every, last, average = np.zeros(3), np.zeros(3), np.zeros(3), 0.0
    for i, block in enumerate(values.reshape(-1, 8**level)[: alarm_looks.BLOCKS]):
        if i % alarm_looks.blocks_per_look(level) == 0:
            average = every[1] / max(every[0], 1)
        is_high = last[1] > last[0] * average
        last = (block[~np.isnan(block)] ** np.arange(3)[:, None]).sum(axis=1)
        high, every = high + is_high * last, every + last
    found = monitor.watch.groups.levels[level].groups[..., 0]
    np.testing.assert_allclose(found.T, [every, high], atol=1e-9)


def test_the_sum_channel_has_the_range_or_the_variance_that_it_claims():
    box = css.Bounded([0, -5, 100], [1, 5, 300]).channels(3)
    assert box.weights @ [0.5, 5, 100] <= box.scales[-1] < 3.01
    ball = css.Bounded(norm=2).channels(5)
    assert ball.scales[-1] / (2 * np.linalg.norm(ball.weights)) == pytest.approx(1.005, abs=0.005)
    proxy = np.array([[4.0, 1.8], [1.8, 1.0]])
    spread = css.SubGaussian(proxy=proxy).channels(2)
    assert spread.scales**2 == pytest.approx([4, 1, spread.weights @ proxy @ spread.weights])


def test_the_shares_of_all_places_of_a_repeat_sum_to_one():
    places = [(number, first) for number in range(2, 300) for first in range(300)]
    assert 0.99 < sum(math.exp(-repeats.repeat_boundary(0, *place)) for place in places) <= 1


GUARDED = MONITORS | {
    "SubGaussian": lambda: css.SubGaussian(0.5),
    "drifting": lambda: css.Bounded(0, 1, drifting=True),
}


@pytest.mark.parametrize("make", GUARDED.values(), ids=GUARDED)
@pytest.mark.parametrize(
    ("again", "end"),
    [(slice(0, 500), "begins"), (slice(0, 900), "begins"), (np.r_[500:900, 0:500], "ends")],
    ids=["a retry", "a growing table", "newest first"],
)
def test_a_batch_that_holds_the_last_one_is_refused_and_nothing_is_lost(make, again, end):
    monitor = make().update(SHIFTED[:500])
    with pytest.raises(ValueError, match=rf"{end} with the 500 rows .* table\[monitor.t:\]") as no:
        monitor.update(SHIFTED.iloc[again][["c", "b", "a"]])
    assert no.type is ValueError
    assert monitor.update(SHIFTED[monitor.t : 900]).sphere().t == 900


def test_two_arms_refuse_a_growing_table():
    treated = np.random.default_rng(1).random(2000) < 0.3
    arms = css.TwoArms(css.Bounded, lower=0, upper=1).update(UNIFORM[:1000], treated[:1000])
    with pytest.raises(ValueError, match="in the control arm, this batch begins with"):
        arms.update(UNIFORM[:2000], treated)
    assert arms.t == 1000


def test_a_repeat_is_judged_by_the_sigmas_of_its_rows():
    signs = np.random.default_rng(0).choice([-100.0, 100.0], (400, 1))
    monitor = css.SubGaussian(1).update(signs[:16], sigma=100)
    assert monitor.update(signs[:16], sigma=100).t == 32  # once in 65,536 batches, by chance
    with pytest.raises(ValueError, match="begins with the 400 rows"):
        css.SubGaussian(1).update(signs, sigma=100).update(signs, sigma=100)


def test_a_growing_table_of_embeddings_is_refused():
    rows = np.random.default_rng(0).normal(size=(400, 1500))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    with pytest.raises(ValueError, match="begins with the 200 rows"):
        css.Bounded(norm=1).update(rows[:200]).update(rows)


@every_monitor
def test_batches_that_could_be_equal_by_chance_pass(make):
    rare = np.full((200, 3), 0.0)
    rare[17] = 1
    assert make().update(rare).update(rare).update(0 * rare).update(0 * rare).t == 800


@pytest.mark.parametrize("width", [1, 3, 150])
@pytest.mark.parametrize("order", "CF")
def test_rows_summed_where_they_lie_give_the_groups_of_shifted_ones(width, order):
    rows = np.asarray(np.random.default_rng(0).random((5000, width)), order=order)
    rows[2500:] = 0.2 + 0.8 * rows[2500:]
    near, far = css.PerColumn(0, 1).update(rows), css.PerColumn(100, 101).update(rows + 100)
    assert near.alarms == far.alarms != ()
    for ours, theirs in zip(near.watch.groups.levels, far.watch.groups.levels, strict=True):
        np.testing.assert_allclose(ours.groups, theirs.groups, atol=1e-8)
    np.testing.assert_allclose(near.watch.groups.marks, far.watch.groups.marks, atol=1e-8)


@pytest.mark.parametrize("name", ["variance", "contaminated", "Asymptotic", "PerColumn variance"])
def test_moving_every_row_leaves_the_alarm_where_it_was(name):
    near, far = (MONITORS[name]().update(SHIFTED + shift).alarms for shift in (0, 1e4))
    assert near == far != ()
