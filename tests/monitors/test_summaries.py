import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import css
from css import PerColumn, Summary, TwoArms

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {"a": RNG.random(3000) < 0.3, "b": RNG.uniform(-4, 6, 3000), "c": RNG.integers(1, 6, 3000)}
).astype(float)
BOX = {"lower": {"c": 1, "a": 0, "b": -5}, "upper": {"c": 5, "a": 1, "b": 10}}
SETTINGS = [
    BOX,
    BOX | {"drifting": True},
    BOX | {"plan": css.Plan(5000, FRAME[::7])},
    BOX | {"missing": "skip", "alpha": 0.01},
    {"variance": {"b": 10, "a": 0.25, "c": 3}},
    {"variance": 10, "missing": "skip"},
]


def totals(frame):
    extremes = {"minimum": frame.min(), "maximum": frame.max()}
    return Summary.from_sums(len(frame), frame.sum(), (frame**2).sum(), **extremes)


def assert_same(got, wanted):
    assert (got.t, got.columns) == (wanted.t, wanted.columns)
    assert_allclose([got.low, got.high], [wanted.low, wanted.high], rtol=1e-8)


@pytest.mark.parametrize("summarise", [Summary.of, totals])
@pytest.mark.parametrize("settings", SETTINGS)
def test_columns_from_a_summary_go_on_as_from_the_rows(settings, summarise, tmp_path):
    got = PerColumn.from_summary(summarise(FRAME[:2001]), **settings)
    wanted = PerColumn(**settings).update(FRAME[:2001])
    assert_same(got.intervals(), wanted.intervals())
    css.save(got, tmp_path / "columns.css")
    later = FRAME[2001:].copy()
    if "missing" in settings:
        later.loc[::3, "b"] = np.nan
    wanted.update(later)
    for monitor in (got, css.load(tmp_path / "columns.css")):
        assert_same(monitor.update(later).intervals(), wanted.intervals())


def test_unknown_extremes_cost_width_and_never_save_it():
    bare = Summary.from_sums(len(FRAME), FRAME.sum(), (FRAME**2).sum())
    wide, narrow = (PerColumn.from_summary(x, **BOX).intervals() for x in (bare, totals(FRAME)))
    assert (wide.low <= narrow.low).all()
    assert (wide.high >= narrow.high).all()
    assert_allclose(wide.high - wide.low, narrow.high - narrow.low, rtol=0.05)


def test_float_sums_far_from_zero_give_a_wider_interval_and_no_error():
    rows = FRAME[["a"]] + 1e7
    box = {"lower": 1e7, "upper": 1e7 + 1}
    got = PerColumn.from_summary(totals(rows), **box).intervals()
    wanted = PerColumn(**box).update(rows).intervals()
    assert got.low < wanted.low < wanted.high < got.high


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (PerColumn, BOX),
        (PerColumn, {"variance": 10}),
        (css.Bounded, BOX),
        (css.Bounded, {"norm": 9}),
        (css.HeavyTailed, {"total_variance": 12}),
    ],
)
def test_arms_from_summaries_go_on_as_from_the_rows(kind, settings, tmp_path):
    control, treatment = FRAME[:1000], FRAME[1000:2500][["b", "c", "a"]]
    summaries = {"control": Summary.of(control), "treatment": Summary.of(treatment)}
    got = TwoArms.from_summaries(kind, **summaries, alpha=0.1, **settings)
    css.save(got, tmp_path / "arms.css")
    got = css.load(tmp_path / "arms.css").update(control=FRAME[2500:])
    wanted = TwoArms(kind, alpha=0.1, **settings).update(control=control, treatment=treatment)
    wanted.update(control=FRAME[2500:])
    assert got.counts == {"control": 1500, "treatment": 1500}
    for name in FRAME:
        assert_allclose(got.interval({name: 1}), wanted.interval({name: 1}), rtol=1e-8)


def test_an_arm_may_have_no_rows_yet():
    summaries = {"control": Summary.of(FRAME[:0]), "treatment": Summary.of(FRAME)}
    arms = TwoArms.from_summaries(PerColumn, **summaries, **BOX)
    assert arms.counts == {"control": 0, "treatment": 3000}
    assert arms.intervals().excluding(0) == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sigma": 5}, "needs the rows in their order"),
        ({"variance": 10, "contamination": 0.01}, "already averaged in"),
        ({"variance": {"a": 1, "b": 1, "c": 3}}, "stated bound in column 'b'"),
        ({"lower": -5, "upper": 5.5}, "column 'b'.*outside"),
        ({"lower": {"a": 0, "b": 0}, "upper": 9}, r"unexpected \['c'\]"),
    ],
)
def test_columns_refuse_what_a_summary_cannot_serve(settings, message):
    with pytest.raises(ValueError, match=message):
        PerColumn.from_summary(Summary.of(FRAME), **settings)


@pytest.mark.parametrize("summarise", [Summary.of, totals])
def test_each_column_of_a_summary_is_refused_where_it_would_be_alone(summarise):
    def is_refused(start, rows, **settings):
        try:
            start(summarise(rows), **settings)
        except css.AssumptionError:
            return True
        return False

    shares = np.geomspace(0.3, 1.2, 40)
    for name, variance in FRAME.var().items():
        start, column = css.HeavyTailed.from_summary, FRAME[[name]]
        alone = [is_refused(start, column, total_variance=variance * x, alpha=0.01) for x in shares]
        loose, start = dict.fromkeys(FRAME, 99), PerColumn.from_summary
        together = [
            is_refused(start, FRAME, variance=loose | {name: variance * x}, alpha=0.03)
            for x in shares
        ]
        assert together == alone
        assert 0 < sum(alone) < len(shares)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("total_variance", "total variance of 5, .* of 1\\."),
        ("second_moment", "moment of 30, .* 1\\."),
    ],
)
def test_a_refused_summary_is_told_what_its_rows_have(setting, message):
    rows = np.tile([[4, 6], [2, 2]], (500, 1))
    with pytest.raises(css.AssumptionError, match=message):
        css.HeavyTailed.from_summary(Summary.of(rows), **{setting: 1})


def test_arms_refuse_what_a_summary_cannot_serve():
    both = dict.fromkeys(["control", "treatment"], Summary.of(FRAME))
    for kind, settings in ((css.SubGaussian, {"sigma": 5}), (css.Asymptotic, {})):
        with pytest.raises(ValueError, match="needs the rows in their order"):
            TwoArms.from_summaries(kind, **both, **settings)
    with pytest.raises(ValueError, match="treatment arm, summary must be a css.Summary"):
        TwoArms.from_summaries(PerColumn, **both | {"treatment": FRAME}, **BOX)


def test_a_finite_population_needs_the_rows():
    with pytest.raises(ValueError, match="order of the rows"):
        PerColumn.from_summary(Summary.of(FRAME), **BOX, population=5000)
