"""A false fact would blame a sound method, or excuse a wrong one. So each is held to the rows."""

import dataclasses

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

from css import Assumptions, paper
from css.coverage import streams
from css.coverage.cases import CASES

DATA = np.array([[3.0, 0.1, -1], [1, 0.1, 5], [2, 0.1, 0], [0, 0.1, 0]])
LIGHT = [
    streams.TwoPoint(3, 0.2, norm=2),
    streams.TwoPoint(2),
    streams.RareEvent(2, 0.05, norm=3),
    streams.UniformSphere(3, norm=2),
    streams.UniformSphere(33),
    streams.Bernoulli(3, 0.1),
    streams.Beta(2, 2, 2, lower=-1, upper=3),
    streams.Beta(2, 1, 3),
    streams.Resampled(DATA),
    streams.Gaussian(3, 2.0),
    streams.Gaussian(2, [1, 0.2], mean=[1, -1]),
    streams.Gaussian(covariance=[[2, 1], [1, 1]]),
    streams.RankOne(4, 2.0),
    streams.Exponential(2, 2.0),
    streams.Poisson(2, 0.5),
    streams.Student(3, 30, sigma=2),
    streams.Pareto(2, 30, sigma=2, mean=1),
    streams.Steered(1),
    streams.Steered(3, 0.3, across=0.6, norm=2),
    streams.Steered(2, 0.5, across=0.9),
]


def rows_of(stream, n=20, paths=1000, blocks=3):
    source = stream.blocks(np.random.default_rng(1), n, paths)
    return np.concatenate([next(source)[0] for _ in range(blocks)])


def mean_and_margin(values):
    """Return the mean over all rows, and five standard errors with room for rounding."""
    flat = values.reshape(-1, *values.shape[2:])
    return flat.mean(axis=0), 5 * flat.std(axis=0) / len(flat) ** 0.5 + 1e-9


def assert_mean(values, expected):
    mean, margin = mean_and_margin(values)
    assert np.all(np.abs(mean - expected) <= margin)


def assert_mean_at_most(values, bound):
    mean, margin = mean_and_margin(values)
    assert np.all(mean - margin <= bound)


@pytest.mark.parametrize("stream", LIGHT, ids=repr)
def test_facts_hold_of_the_rows(stream):
    rows = rows_of(stream)
    errors, lengths = rows - stream.mean, np.linalg.norm(rows, axis=-1)
    assert_mean(errors, 0)
    assert lengths.max() <= stream.norm + 1e-9
    assert np.linalg.norm(errors, axis=-1).max() <= stream.deviation + 1e-9
    assert np.all((stream.lower - 1e-9 <= rows) & (rows <= stream.upper + 1e-9))
    assert_mean((errors**2).sum(axis=-1), stream.total_variance)
    assert_mean(lengths**2, stream.moment(2))
    assert_mean_at_most(errors**2, stream.column_variance)
    for p in (1, 3, 4):
        assert_mean_at_most(lengths**p, stream.moment(p))
    lam = np.array([0.1, 0.4]) / stream.top_variance**0.5
    for u in (np.eye(stream.dim)[0], *np.outer([1, -1], np.full(stream.dim, stream.dim**-0.5))):
        along = errors @ u
        assert_mean_at_most(along**2, u @ stream.covariance @ u)
        assert_mean_at_most((rows @ u) ** 2, u @ stream.moment_matrix @ u)
        assert_mean_at_most(np.exp(along[..., None] * lam), np.exp(stream.log_mgf(lam)))
        if stream.proxy is not None:
            bound = np.exp(lam**2 * (u @ stream.proxy @ u) / 2)
            assert_mean_at_most(np.exp(along[..., None] * lam), bound)
        if stream.symmetric:
            assert_mean(along**3, 0)


@pytest.mark.parametrize("chance", [0.01, 0.3, 0.5, 0.9])
def test_two_point_constants_are_the_least_that_hold(chance):
    lam = np.linspace(-25, 25, 20_000)
    for stream in streams.TwoPoint(1, chance), streams.RareEvent(1, chance):
        exact = np.log(np.exp(np.outer(lam, stream.points - stream.mean)) @ stream.chances)
        assert (2 * exact / lam**2).max() == pytest.approx(stream.sigma**2, rel=1e-4)
        assert np.all(exact <= stream.log_mgf(np.abs(lam)) + 1e-12)
    assert streams.Bernoulli(5, chance).sigma == pytest.approx(stream.sigma)


def test_higher_moments_are_exact_where_they_say_so():
    assert streams.Gaussian(3, 2.0).moment(4) == pytest.approx(16 * 15)
    assert streams.RankOne(5, 2.0).moment(4) == pytest.approx(16 * 3)
    assert streams.Student(1, 7).moment(4) == pytest.approx(3 + stats.t(7).stats("k"))
    assert streams.Student(2).moment(2.2) == streams.Pareto(2).moment(2.2) == np.inf


@pytest.mark.parametrize(
    ("stream", "law"), [(streams.Student(2), stats.t(2.2)), (streams.Pareto(2), stats.pareto(2.2))]
)
def test_heavy_tails_follow_their_standardised_law(stream, law):
    column = stream.sample(20_000, seed=1)[:, 1]
    assert stats.kstest(column * law.std() + law.mean(), law.cdf).pvalue > 1e-6


def test_steered_rows_are_fair_steps_along_the_error():
    rows = rows_of(streams.Steered(3, 0.8, across=0.6))
    errors = np.cumsum(rows, axis=0)[:-1]
    along = np.vecdot(rows[1:], errors) / np.linalg.norm(errors, axis=-1)
    assert set(along.round(9).ravel()) == {0.2, -0.8}
    assert_mean(along, 0)


def test_a_drifting_target_is_the_average_of_the_means_across_blocks():
    stream = streams.Drifting(streams.Gaussian(2, 0.0, mean=[1, 2]), amplitude=3, period=7)
    source = stream.blocks(np.random.default_rng(1), 4, 1)
    rows, targets = map(np.concatenate, zip(*[next(source) for _ in range(3)], strict=True))
    np.testing.assert_allclose(targets, rows.cumsum(axis=0) / np.arange(1, 13)[:, None, None])
    np.testing.assert_allclose(stream.targets(12), targets[:, 0])
    assert np.linalg.norm(rows - [1, 2], axis=-1).max() == pytest.approx(3, rel=0.05)


def test_huber_replaces_its_share_of_rows():
    rows = rows_of(streams.Huber(streams.TwoPoint(2), 0.1, [7, 8]))
    assert_mean((rows == [7, 8]).all(axis=-1), 0.1)


def test_adaptive_outliers_point_along_the_error():
    errors = rows_of(streams.AdaptiveContamination(streams.Gaussian(2, mean=5), 0.1, 50)) - 5
    bad = np.linalg.norm(errors[1:], axis=-1) > 49
    before = np.cumsum(errors, axis=0)[:-1][bad]
    assert_mean(bad, 0.1)
    np.testing.assert_allclose(
        errors[1:][bad], 50 * before / np.linalg.norm(before, axis=1)[:, None]
    )


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_give_the_rows_of_the_array(frame):
    data = frame(dict(zip("abc", DATA.T, strict=True)))
    for named, plain in (
        (streams.Resampled(data), streams.Resampled(DATA)),
        (streams.Sorted(data, "c"), streams.Sorted(DATA, 2)),
    ):
        np.testing.assert_array_equal(named.sample(30, seed=1), plain.sample(30, seed=1))
        np.testing.assert_allclose(named.mean, DATA.mean(axis=0))


def test_sorted_rows_rise_until_they_start_again():
    rows = rows_of(streams.Sorted(DATA, length=30))
    assert np.all(np.diff(rows[..., 0].reshape(2, 30, -1), axis=1) >= 0)
    assert_mean(rows, DATA.mean(axis=0))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_sample_is_one_plain_seeded_array(case):
    stream = case.make(case.dim)
    rows = stream.sample(300, seed=1)
    assert (rows.shape, rows.dtype, rows.flags.c_contiguous) == ((300, case.dim), float, True)
    np.testing.assert_array_equal(rows, stream.sample(300, seed=1))
    assert not np.array_equal(rows, stream.sample(300, seed=2))


COIN = streams.TwoPoint(4)


@pytest.mark.parametrize(
    ("stream", "name", "met", "unmet"),
    [
        (COIN, "norm", 1, 0.999),
        (COIN, "lower", np.array(-0.5), np.array([-0.5, -0.5, -0.5, -0.499])),
        (COIN, "upper", np.full(4, 0.5), np.ones(3)),
        (streams.RareEvent(2), "deviation", 0.99, 0.989),
        (COIN, "sigma", 1, 0.999),
        (COIN, "proxy", np.full((4, 4), 0.25), 0.999 * np.eye(4)),
        (streams.Gaussian(2, [1e4, 1e-4]), "proxy", np.diag([1e8, 1e-8]), np.diag([1e8, 9e-9])),
        (streams.Gaussian(2, mean=1), "moment", 4, 3.99),
        (streams.Gaussian(2, mean=1), "moment_matrix", np.eye(2) + 1, 2 * np.eye(2)),
        (streams.Pareto(3, mean=9), "total_variance", 3, 2.99),
        (COIN, "column_sigma", np.array(0.5), np.array([0.5, 0.5, 0.5, 0.499])),
        (streams.Gaussian(2, [1, 3]), "column_variance", np.array([1, 9]), np.array(8.99)),
        (streams.Student(2), "column_sigma", None, np.array(1e9)),
        (streams.Exponential(2), "psi", paper.GammaPsi(1), paper.GammaPsi(0.99)),
        (streams.Poisson(2), "psi", paper.PoissonPsi(1), paper.GaussianPsi(10)),
        (streams.Student(2), "psi", None, paper.GammaPsi(100, 100)),
        (streams.Steered(2), "iid", False, True),
        (streams.Pareto(2), "symmetric", False, True),
        (streams.Drifting(COIN), "constant_mean", False, True),
        (streams.Huber(COIN, 0.1), "contamination", 0.1, 0.099),
        (streams.Huber(streams.Huber(COIN, 0.1), 0.1), "contamination", 0.19, 0.189),
        (COIN, "row_sigmas", None, lambda t: 1 / t),
    ],
)
def test_each_assumption_is_met_up_to_its_edge(stream, name, met, unmet):
    assert stream.meets(Assumptions(**{name: met}))
    assert stream.unmet(Assumptions(**{name: unmet})) == [name]


def test_an_assumption_that_streams_know_nothing_of_is_not_met():
    @dataclasses.dataclass(frozen=True, kw_only=True)
    class More(Assumptions):
        log_concave: bool = True

    assert COIN.unmet(More()) == ["log_concave"]


def test_sorted_rows_meet_nothing_however_they_are_wrapped():
    stream, weakest = streams.Sorted(DATA), Assumptions(constant_mean=False, contamination=0.5)
    for wrapped in stream, streams.Huber(stream, 0.1), streams.Drifting(stream):
        assert not wrapped.meets(weakest)


def test_a_drifting_mean_takes_the_support_with_it():
    stream = streams.Drifting(streams.TwoPoint(1), amplitude=2, period=20)
    rows = rows_of(stream)
    assert (stream.norm, stream.deviation, stream.sigma) == pytest.approx((3, 1, 1))
    assert stream.lower - 1e-9 <= rows.min() < rows.max() <= stream.upper + 1e-9
    assert (stream.moment(2), stream.moment_matrix) == (9, None)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: streams.Gaussian(), "dim must be"),
        (lambda: streams.Gaussian(2, [1, -1]), "sigma must be"),
        (lambda: streams.Gaussian(2, 1.0, covariance=np.eye(2)), "not both"),
        (lambda: streams.Gaussian(3, covariance=np.eye(2)), "3 × 3"),
        (lambda: streams.Gaussian(covariance=[[1, 2], [2, 1]]), "positive semidefinite"),
        (lambda: streams.Student(2, 2), r"df must be a number in \(2"),
        (lambda: streams.TwoPoint(2, 1), "chance must be"),
        (lambda: streams.Beta(2, lower=1, upper=1), "upper must be"),
        (lambda: streams.Steered(1, across=0.5), "dim must be"),
        (lambda: streams.Discrete(DATA, [0.5, 0.5]), "4 positive numbers"),
        (lambda: streams.Resampled([[1, np.nan]]), "row 0, column 1 is NaN"),
        (lambda: streams.Resampled(np.empty((0, 2))), "at least one row"),
        (lambda: streams.Sorted(DATA, "a"), "column must be one of"),
        (lambda: streams.Huber(COIN, 0.1, [1, 2]), "outlier must be"),
        (lambda: streams.Drifting(COIN, np.sin).sample(5, 1), r"shape \(5, 4\)"),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(
    "facts",
    [{"sigma": -1}, {"norm": np.nan}, {"total_variance": -1}, {"contamination": 2}, {"lower": 1}],
)
def test_an_impossible_fact_is_refused(facts):
    with pytest.raises(ValueError, match=next(iter(facts))):
        streams.Stream(np.zeros(2), **facts)


def test_named_parameters_are_matched_and_name_the_stream():
    mean, covariance = {"b": 2, "a": 1}, pd.DataFrame({"a": [0, 1], "b": [9, 0]}, index=["b", "a"])
    for stream in (
        streams.Gaussian(2, {"a": 1, "b": 3}, mean=mean),
        streams.Gaussian(covariance=covariance, mean=mean),
    ):
        assert (stream.columns, stream.mean.tolist()) == (("a", "b"), [1, 2])
        assert stream.covariance.tolist() == [[1, 0], [0, 9]]
    for kind in (streams.Student, streams.Pareto):
        assert kind(2, mean=mean).columns == ("b", "a")


def test_chances_with_another_index_are_refused():
    with pytest.raises(ValueError, match="chances has a different index"):
        streams.Discrete(pd.DataFrame({"a": [0, 1]})[::-1], pd.Series([0.9, 0.1]))
