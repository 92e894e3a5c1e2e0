"""A long batch takes shortcuts that a short one does not, and must end in the same place."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import css
from css.data import frames
from css.numerics.states import arrays

LENGTH = 21_000
#: Each monitor, for rows between `low` and `low + side`.
KINDS = {
    "box": lambda low, side: css.Bounded(low, low + side),
    "ball": lambda low, side: css.Bounded(norm=2 * np.max(abs(low) + side)),
    "sigma": lambda low, side: css.SubGaussian(np.max(side) / 2),
    "variance": lambda low, side: css.HeavyTailed(np.max(side) ** 2 / 5),
    "contaminated": lambda low, side: css.HeavyTailed(np.max(side) ** 2 / 5, contamination=0.01),
    "asymptotic": lambda low, side: css.Asymptotic(),
    "ranges": lambda low, side: css.PerColumn(low, low + side),
    "sigmas": lambda low, side: css.PerColumn(sigma=side / 2),
    "variances": lambda low, side: css.PerColumn(variance=side**2 / 10),
}
pytestmark = pytest.mark.filterwarnings("error")
every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def uniform(dim):
    return np.random.default_rng(0).random((LENGTH, dim))


def at_once(monitor, rows):
    """The first few rows put the long batch out of step with the alarm."""
    return monitor.update(rows[:37]).update(rows[37:])


def piecemeal(monitor, rows):
    for some in np.array_split(rows, 9):
        monitor.update(some)
    return monitor


@every_kind
@pytest.mark.parametrize(("dim", "offset"), [(1, 0), (1, 1e4), (2, -0.3), (2, 1e4)])
def test_the_region_and_the_alarms_sums_are_those_of_short_batches(kind, dim, offset):
    side = np.array([30.0, 0.02])[:dim]
    rows = (uniform(dim) + offset) * side
    long, short = (feed(kind(offset * side, side), rows) for feed in (at_once, piecemeal))
    assert long.sphere().radius == pytest.approx(short.sphere().radius, rel=1e-8)
    assert_allclose(long.sphere().center, short.sphere().center, rtol=1e-11)
    for found, wanted in zip(*(arrays(x.watch.groups or ()) for x in (long, short)), strict=True):
        assert_allclose(found, wanted, rtol=1e-7, atol=1e-7)
    assert_array_equal(rows, (uniform(dim) + offset) * side)


def test_a_long_batch_is_clipped_for_the_alarm_as_short_ones_are():
    rows = np.random.default_rng(0).lognormal(sigma=2, size=(LENGTH, 1))
    long, short = (feed(css.Asymptotic(), rows).watch.groups for feed in (at_once, piecemeal))
    assert (rows > long.origin + long.reach).any()
    assert_allclose(long.marks, short.marks)


def shifted(rows):
    rows[15_000:] *= 0.7


def spread_out(rows):
    rows[15_000:] = 0.5 + 30 * (rows[15_000:] - 0.5)


def spiked(rows):
    rows[15_001] = 1e12


def coded(rows):
    rows[9000:19_000:101] = -9999


@pytest.mark.parametrize("dim", [1, 2])
@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        *((name, shifted) for name in ("box", "variance", "asymptotic", "ranges", "variances")),
        *(
            (name, x)
            for name in ("sigma", "variance", "sigmas", "variances")
            for x in (spread_out, spiked, coded)
        ),
        ("contaminated", spread_out),
    ],
)
def test_alarms_ring_at_the_same_rows(name, spoil, dim):
    spoil(rows := uniform(dim))
    long, short = (feed(KINDS[name](0.0, 1.0), rows) for feed in (at_once, piecemeal))
    assert long.alarms
    assert long.alarms == short.alarms


@every_kind
@pytest.mark.parametrize("row", [0, 20, 10_000, LENGTH - 1])
@pytest.mark.parametrize(("bad", "named"), [(np.nan, "NaN"), (-np.inf, "-inf")])
def test_a_bad_value_anywhere_is_named_and_nothing_is_used(kind, row, bad, named):
    monitor, rows = kind(0.0, 1.0).update(uniform(1)[:5]), uniform(1)
    rows[row] = bad
    with pytest.raises(ValueError, match=f"row {row}, column 0 is {named}, not a finite"):
        monitor.update(rows)
    assert monitor.t == 5


@pytest.mark.parametrize("kind", [css.Bounded, css.PerColumn])
@pytest.mark.parametrize("bad", [-0.01, 1.01])
def test_each_column_of_a_long_batch_is_held_to_its_own_range(kind, bad):
    rows = uniform(2)
    rows[-1, 1] = bad
    with pytest.raises(ValueError, match=f"row {LENGTH - 1}, column 1 is {bad}, outside"):
        kind([-5, 0], [5, 1]).update(rows)


@pytest.mark.parametrize("scale", [1e-140, 1e140])
def test_columns_in_extreme_units_get_the_same_intervals(scale):
    plain = css.PerColumn(0, 1).update(uniform(2)).intervals()
    scaled = css.PerColumn(0, [1, scale]).update(uniform(2) * [1, scale]).intervals()
    assert_allclose(scaled.high - scaled.low, (plain.high - plain.low) * [1, scale], rtol=1e-9)


@pytest.mark.parametrize(
    "held",
    [
        np.asfortranarray,
        lambda x: x[::-1].copy()[::-1],
        lambda x: np.repeat(x, 2, axis=1)[:, ::2],
        lambda x: x.astype(">f8"),
    ],
)
@pytest.mark.parametrize("name", ["variance", "variances"])
def test_the_order_in_memory_does_not_matter(name, held):
    rows = uniform(40)[:1000]
    found, wanted = (KINDS[name](0.0, 5.0).update(x).sphere() for x in (held(rows), rows))
    assert_allclose([*found.center, found.radius], [*wanted.center, wanted.radius], rtol=1e-12)


@every_kind
@pytest.mark.parametrize("length", [1, LENGTH])
def test_a_monitor_keeps_no_view_of_the_rows(kind, length):
    rows = uniform(1)[:length] + 50
    monitor = kind(50.0, 1.0).update(rows)
    kept = arrays((monitor.state, monitor.watch.groups or ()))
    assert not any(np.shares_memory(rows, x) for x in kept)


@pytest.mark.parametrize(
    ("kind", "settings"), [(css.Bounded, (0, 1)), (css.PerColumn, (0, 1)), (css.Asymptotic, ())]
)
def test_no_shortcut_passes_over_a_subclass(kind, settings):
    class Halved(kind):
        def advance(self, state, rows, looks):
            assert len(rows) <= self.block_rows(1)
            return super().advance(state, rows / 2, looks)

        def check_rows(self, rows, first, layout):
            if (rows == 1).any():
                raise ValueError("no ones")

    monitor = Halved(*settings).update(rows := np.random.default_rng(0).random((300_000, 1)))
    assert monitor.sphere().center == pytest.approx(rows.mean() / 2)
    with pytest.raises(ValueError, match="no ones"):
        monitor.update([[1.0]])


def test_a_wide_path_holds_only_a_few_looks_at_a_time(peak_memory):
    rows = np.random.default_rng(0).random((400, 300))
    assert peak_memory(lambda: css.PerColumn(0, 1, population=1000).path(rows)) < 64e6


def apart(rows):
    return pd.DataFrame(dict(enumerate(rows.T.copy())), copy=False)


@pytest.mark.parametrize("kind", [bool, "u1", "i8", "f4", "Float64"])
def test_a_large_frame_of_columns_apart_is_matched_by_name_and_checked(kind, monkeypatch):
    monkeypatch.setattr(frames, "_LARGEST_CHUNK", 10_000)
    rows = np.column_stack([uniform(1) > 0.3, uniform(2)])
    frame = apart(rows).astype({0: kind}).rename(columns=str)
    monitor = css.PerColumn(0, 1).update(frame[:9]).update(frame[9:][["2", "0", "1"]])
    assert_allclose(monitor.intervals().low, css.PerColumn(0, 1).update(rows).intervals().low)
    frame.loc[20_000, "1"] = np.nan
    with pytest.raises(ValueError, match="row 20000, column '1' is NaN"):
        monitor.update(frame)


@pytest.mark.parametrize("hold", [pd.DataFrame, apart, lambda x: pd.DataFrame(x).astype("Float64")])
def test_a_frame_of_several_chunks_gives_what_its_array_gives(hold, monkeypatch):
    monkeypatch.setattr(frames, "_LARGEST_CHUNK", 500_000)
    rows = np.random.default_rng(0).random((30_001, 40))
    found, wanted = (css.PerColumn(variance=0.1).update(x) for x in (hold(rows), rows))
    assert found.t == len(rows)
    assert_allclose(found.intervals().low, wanted.intervals().low, rtol=1e-12)
    assert_allclose(found.watch.groups.marks, wanted.watch.groups.marks, atol=1e-9)


@pytest.mark.parametrize("name", ["variance", "variances"])
@pytest.mark.parametrize(("dim", "cut"), [(1, 0), (1, 37), (1, 38), (3, 37)])
def test_no_far_pair_of_heavy_tailed_rows_is_passed_over(name, dim, cut):
    rows = np.random.default_rng(0).standard_t(2.2, (60_001, dim)) / 20
    monitor = KINDS[name](0.0, 1e-3).update(rows[:cut] / 1000).update(rows[cut:] / 1000)
    squares = np.square(rows[1::2] - rows[:-1:2])
    squares = squares / 0.1 if name == "variances" else squares.sum(axis=1, keepdims=True) / 0.2
    won = squares / (2 * np.arange(51, 51 + len(squares)))[:, None]
    assert (won[15_000:] > 0.005).any()
    assert_allclose(monitor.state.far_evidence, np.log1p(won * (won > 0.005)).sum(axis=0))


@pytest.mark.parametrize("name", ["box", "variance"])
def test_the_alarm_for_the_mean_names_the_row_by_which_it_rang(name):
    shifted(rows := uniform(1))
    (alarm,) = KINDS[name](0.0, 1.0).update(rows).alarms
    assert KINDS[name](0.0, 1.0).update(rows[: alarm.t]).alarms == (alarm,)
    assert not KINDS[name](0.0, 1.0).update(rows[: alarm.t - 1]).alarms


def test_the_alarm_judges_its_blocks_before_they_fill_the_memory(peak_memory):
    rows = np.broadcast_to(np.random.default_rng(0).random((60_000, 1), "f4"), (60_000, 400))
    assert peak_memory(lambda: css.PerColumn(0, 1).update(rows)) < 15e6
