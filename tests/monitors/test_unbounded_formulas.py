"""Holds the bounds for rows with no range to formulas that start from the rows."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import logsumexp

import css
from css.assumptions import Assumptions
from css.bounds import asymptotic
from css.bounds.heavy_tailed import HeavyTailedBound
from css.bounds.two_moments import Sample, TwoMoments
from css.numerics.states import at_look


@pytest.mark.parametrize("dim", [1, 3])
@pytest.mark.parametrize("t", [60, 5000])
def test_the_asymptotic_radius(t, dim, monkeypatch):
    monkeypatch.setattr(asymptotic, "_NEWTON_STEPS", 20)
    rows = np.random.default_rng(0).poisson([0.3, 2, 9][:dim], (t, dim)) - 1.0
    variances = np.linalg.eigvalsh(np.atleast_2d(np.cov(rows.T, ddof=0)))
    shares, weights = variances / variances.max(), 1 / (np.arange(14) + 6)

    def excess(radius):
        terms = []
        for prior_rows in 1000 * 4.0 ** np.arange(14):
            precisions = prior_rows * (4 - 3 * shares)
            least = (t * radius) ** 2 / (2 * variances.max() * (t * shares + precisions).max())
            terms.append(least - np.log(1 + t * shares / precisions).sum() / 2)
        return logsumexp(terms, b=0.05 * weights / weights.sum())

    changes = np.count_nonzero(np.diff(rows, axis=0), axis=0)
    unseen = np.linalg.norm(np.ptp(rows, axis=0) * (1 + 1500 / changes))
    allowance = 2 / 3 * math.log(20) * unseen / t
    expected = (allowance + math.hypot(brentq(excess, 0, 100), allowance)) * (1 + 1e-5)
    monitor = css.Asymptotic().update(rows[:25]).update(rows[25:])
    assert monitor.sphere().radius == pytest.approx(expected)
    on_the_surface = rows.mean(axis=0) + expected * np.eye(dim)[0]
    assert monitor.p_value(on_the_surface) == pytest.approx(0.05, rel=1e-3)


@pytest.mark.parametrize("huge", [-1e200, 1e200])
def test_asymptotic_refuses_a_huge_row_of_either_sign_and_loses_nothing(huge):
    monitor = css.Asymptotic().update(np.random.default_rng(0).normal(size=(50, 2)))
    before = monitor.sphere().radius
    with pytest.raises(ValueError, match="too large for its square"):
        monitor.update(np.array([[1.0, 2.0], [3.0, huge]]))
    assert (monitor.t, monitor.sphere().radius) == (50, before)


@pytest.mark.parametrize(("top", "spectral_share"), [(1.0, 0.0), (0.15, 0.9)])
@pytest.mark.parametrize("t", [300.0, 1e5])
def test_the_two_moment_wealth_and_radius(t, top, spectral_share):
    dim, trace, largest = 10, 0.8 * t, 0.7 * top * t
    bets, priors = 1.5 ** -np.arange(36), 4.0 ** -np.arange(24) / top
    tail, prior_weights = 1 / (1 + (np.arange(2, 39) / 11) ** 4), (np.arange(24) + 6.0) ** -2
    weights = np.append(
        (1 - spectral_share) * (tail[:-1] - tail[1:]),
        spectral_share * prior_weights / prior_weights.sum(),
    )

    def log_wealth(error):
        shift = t * error**2
        traces = np.logaddexp(bets * t * error, -bets * t * error) - math.log(2)
        traces -= bets**2 * (trace + shift) / 6 + t * np.log1p(bets**2 / 3)
        along, in_all = (largest + shift + 2 * top * t) / 3, (trace + shift + 2 * t) / 3
        spectral = (t * error) ** 2 / (2 * (along + 1 / priors))
        spectral -= dim / 2 * np.log1p(priors * in_all / dim)
        return logsumexp(np.append(traces, spectral), b=weights * (1 - 1e-4))

    mixture, sample = TwoMoments(dim, top), Sample(*np.array([[t], [trace], [largest]]))
    radius = mixture.radius(sample, math.log(20))
    assert mixture.log_wealth(sample, radius[None]) == pytest.approx(log_wealth(radius))
    # The library solves with tangents, which leave a little over.
    assert math.log(20) <= log_wealth(radius) < math.log(20) + 0.1


def heavy_state(bound, batches):
    state = bound.start(1)
    for rows in batches:
        state = at_look(bound.advance(state, np.reshape(rows, (-1, 1)), np.array([len(rows)])), 0)
    return state


def test_the_scatter_is_exact_where_floats_cannot_hold_the_average():
    values = 2.0**52 + np.random.default_rng(0).integers(4, size=60)
    state = heavy_state(HeavyTailedBound(Assumptions(total_variance=4), 0.05), np.split(values, 20))
    exact = [Fraction(x) for x in values]
    assert state.scatter == pytest.approx([sum((x - sum(exact) / 60) ** 2 for x in exact)])


def test_the_alarms_are_never_told_that_a_move_is_shorter_than_it_is(monkeypatch):
    bound, told = HeavyTailedBound(Assumptions(total_variance=4), 0.05), []
    watch = bound.alarms.watch
    monkeypatch.setattr(bound.alarms, "watch", lambda *x: told.append(x[-1]) or watch(*x))
    heavy_state(bound, [[-1.0, 1.0], [-1.0, 1.0], [0.0]])
    assert np.all(np.array(told) >= [2, 2, 1])


@pytest.mark.parametrize("t", [2, 3, 4, 6, 10, 30])
@pytest.mark.parametrize("level", [2.0, 3.0, 12.0])
def test_the_radius_is_finite_only_if_every_farther_mean_is_excluded(t, level):
    mixture, sample = TwoMoments(1), Sample(*np.array([[t], [0.5 * t], [0.5 * t]]))
    radius = float(mixture.radius(sample, level))
    errors = np.geomspace(min(radius, 1e3) * (1 + 1e-9), 1e12, 3000)[:, None]
    least = mixture.log_wealth(sample, errors).min()
    assert least >= level or radius == np.inf
    assert radius < np.inf or t < 30


def test_the_cut_pays_for_a_far_mean_by_markovs_inequality():
    """Here the cut has won more than the bets that reach so far, and less than the best could."""
    sample, error = Sample(*np.array([[12.0], [6.0], [6.0]])), 3e5
    wealth = TwoMoments(1).log_wealth(sample, np.array([error]))
    assert wealth == pytest.approx(math.log(error**2 * 1e-4 / 13), rel=1e-12)


@pytest.mark.parametrize(("trace", "doubt"), [(90, 0), (500, 0.8), (40_100, 40)])
def test_rows_that_vary_more_than_was_stated_leave_a_doubt(trace, doubt):
    assert Sample(*np.array([[100.0], [trace], [trace]])).doubt == pytest.approx([doubt])


def test_the_trace_is_exact_where_floats_cannot_hold_the_average():
    rows = 2.0**52 + np.random.default_rng(0).integers(4, size=(60, 2))
    monitor = css.HeavyTailed(8)
    for batch in np.split(rows, 20):
        monitor.update(batch)
    assert monitor.state.scatter == pytest.approx([60 * (rows - 2.0**52).var(axis=0).sum()])
