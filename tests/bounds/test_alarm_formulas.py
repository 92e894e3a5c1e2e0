"""Holds the alarms' thresholds to the inequalities that they come from."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar

from css.bounds import first_rows, two_groups
from css.bounds.variance_alarms import VarianceAlarms
from css.numerics.blocks import Block, OwnTime

ALPHA = 0.05
# A thousandth of α, half of it for the spread, among six alarms.
RARE = ALPHA / 1000 / 2 / 6
BETS = 0.7 / 2.0 ** np.arange(16)


@pytest.mark.parametrize("t", [1, 2, 1000])
def test_the_chances_of_a_jump_telescope_to_one_share(t):
    limit = VarianceAlarms(ALPHA, None, False).jump_limit(3, t)
    assert 2 / limit**2 == pytest.approx(RARE / (t * (t + 1)), rel=1e-9, abs=0)


@pytest.mark.parametrize("cut", [1, 40, 41, 250])
@pytest.mark.parametrize("wild", [10, 60, 200])
def test_the_bet_on_far_pairs(wild, cut):
    rows, sigma = np.random.default_rng(0).normal(size=(400, 2)), 1.5
    rows[::23] += wild
    won, charged, expected = 0.0, 0.0, [0.0]
    for number, gap in enumerate(rows[1::2] - rows[::2], 1):
        stake = 1 / (number + 50)
        gain = stake * (gap @ gap) / (2 * sigma**2)
        won += math.log1p(gain) if gain > 0.005 else 0
        charged += math.log1p(stake)
        won = math.inf if won - charged >= -math.log(RARE) else won
        expected.append(won)
    assert math.isinf(won) == (wild > 10)
    alarms, found = VarianceAlarms(ALPHA, None, False), [0.0]
    longest = np.linalg.norm(np.diff(rows, axis=0), axis=1).max()
    for t, part in ((0, rows[:cut]), (cut, rows[cut:])):
        own = OwnTime(Block(part), t, np.arange(1, len(part) + 1))
        found.extend(alarms.far_evidence(found[-1], rows[t - 1], own, sigma, longest))
    assert found == pytest.approx(np.repeat(expected, 2)[:-1])


@pytest.mark.parametrize("share", [1 - 1e-6, 1 + 1e-6])
def test_a_far_pair_rings_when_it_outweighs_the_charges_for_all_pairs(share):
    stakes = 1 / (np.arange(1, 31) + 50)
    gain = np.prod(1 + stakes) / RARE - 1
    rows = np.zeros((60, 1))
    rows[-1] = share * math.sqrt(2 * gain / stakes[-1])
    alarms = VarianceAlarms(ALPHA, None, False)
    found = alarms.far_evidence(
        0.0, rows[0], OwnTime(Block(rows), 0, np.array([60])), 1.0, rows.max()
    )
    assert np.isinf(found.item()) == (share > 1)


@pytest.mark.parametrize("second_moment", [False, True])
@pytest.mark.parametrize(("t", "farthest"), [(60, 3.0), (1000, 4.0), (10**6, 30.0)])
def test_a_summary_is_refuted_when_one_of_forty_stakes_wins(t, farthest, second_moment):
    length, stakes = 0.5, 0.5 ** np.arange(1, 41)

    def excess(scatter):
        # By concavity the least wealth is that of a few rows at the reach, and the rest at 0.
        reach = min(farthest, math.sqrt(scatter)) + length * second_moment
        count = (scatter + t * length**2) / reach**2
        if not second_moment:
            count = t * scatter / (t * reach**2 + scatter)
        gains = count * np.log1p(stakes * reach**2) - t * np.log1p(stakes)
        return gains.max() - math.log(40 / RARE)

    least, alarms = brentq(excess, 1, 1e3 * t), VarianceAlarms(ALPHA, None, second_moment)
    reaches = farthest * np.array([0.6, 0.8])
    assert alarms.refute_summary(t, least * (1 + 1e-6), reaches, length)
    assert not alarms.refute_summary(t, least * (1 - 1e-6), reaches, length)


def sums(values):
    return np.array([[len(values)], [values.sum()], [values @ values]])


def log_wealths(name, values, mean):
    gaps = values - mean
    if name == "FAN":
        level = np.maximum(BETS, 1e-3)
        return BETS * gaps.sum() - (-np.log1p(-level) - level) * (BETS / level) ** 2 * (gaps @ gaps)
    return BETS * gaps.sum() - BETS**2 * (gaps @ gaps + 2 * len(gaps)) / 6


def test_two_groups_share_their_chance_among_three_tests_of_each_bet():
    assert 3 * 16 * math.exp(-two_groups.log_boundary(math.log(100))) == pytest.approx(0.01)


@pytest.mark.parametrize("name", ["FAN", "DELYON"])
def test_a_groups_floor_is_where_its_best_bet_reaches_the_boundary(name):
    values, charges = np.random.default_rng(0).random(2000), getattr(two_groups, name)
    found = two_groups.exponent(sums(values), np.array(0.3), charges)
    assert found[:, 0] == pytest.approx(log_wealths(name, values, 0.3))
    floor = brentq(lambda mean: log_wealths(name, values, mean).max() - 12, 0, 0.5)
    assert two_groups.floor_of(sums(values), np.array(0.0), charges, 12) == pytest.approx([floor])


@pytest.mark.parametrize("name", ["FAN", "DELYON"])
def test_groups_are_apart_only_once_every_mean_is_refuted(name):
    rng, charges = np.random.default_rng(0), getattr(two_groups, name)
    high, low, means = rng.random(1500) / 2, rng.random(900) / 2, np.linspace(0, 1, 401)

    def apart(shift):
        return two_groups.are_apart(sums(high + shift), sums(low), means[[0, -1]], charges, 12)[0]

    def least_evidence(shift):
        pairs = [(log_wealths(name, high + shift, m), log_wealths(name, -low, -m)) for m in means]
        return min(np.max([a, b, a + b]) for a, b in pairs)

    first = brentq(lambda shift: apart(shift) - 0.5, 0, 0.5, xtol=1e-6)
    assert 12 - 1e-2 <= least_evidence(first) < 1.25 * 12


def test_groups_are_worth_testing_from_a_number_of_standard_errors():
    rng = np.random.default_rng(0)
    low, high = rng.normal(size=30), 2 * rng.normal(size=50)
    gap = math.sqrt(2 / 3 * 12 * (low.var() / 30 + high.var() / 50))
    for share in (-2, 1 - 1e-6, 1 + 1e-6):
        moved = high - high.mean() + low.mean() + share * gap
        pairs = np.stack([sums(low), sums(moved)], axis=1)
        assert two_groups.worth_testing(pairs, 12).item() == (share > 1)


@pytest.mark.parametrize("bad", [1e-6, 0.002, 0.02, 0.2])
def test_the_window_loses_the_least_to_clipping_and_bad_rows(bad):
    best = minimize_scalar(lambda half: 1 / (4 * half) + 2 * half * bad, bounds=(2, 16)).x
    assert two_groups.half_window(bad) == pytest.approx(best, rel=1e-4)


@pytest.mark.parametrize("mean", [-3.0, 0.0, 1.5])
def test_the_least_mean_inverts_scarfs_bound(mean):
    half, bad = 4.0, 0.01
    # Of variance 1, E(X + half)₊ is at most this. A bad row adds at most the window's width.
    height = (mean + half + math.hypot(mean + half, 1)) / 2
    clipped = np.array(height - half + 2 * half * bad)
    assert two_groups.least_mean(clipped, half, bad) == pytest.approx(mean)


def test_each_column_has_the_lower_median_of_its_own_values():
    rows = np.array([[4, 9, np.nan], [1, np.nan, np.nan], [3, 7, np.nan], [2, 8, np.nan]])
    assert np.array(first_rows.medians(rows)).tolist() == [[2, 8, 0], [4, 3, 0]]


def test_a_median_strays_with_its_share_of_the_chance_at_each_count():
    counts = np.array([1, 5, 32])
    reach = first_rows.median_reach(counts, 32, math.log(100))
    assert 32 * (2 / reach) ** counts == pytest.approx([0.01] * 3)


def test_the_clipped_mean_leaves_its_share_of_the_window_with_the_stated_chance():
    deviations = np.array([[1.0, -5.0], [-3.0, 2.0], [0.0, 1.0]])
    assert first_rows.window(deviations) / 2 == pytest.approx([3, 5])
    # At worst a share q of the law lies at half of the window, and the rest at its end.
    share = first_rows.window_share(32, math.log(100))
    q = brentq(lambda q: q / 2 + (1 - q) - share, 0, 1)
    assert 2 * q**32 == pytest.approx(0.01)
