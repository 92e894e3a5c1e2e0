import pickle

import mpmath as mp
import numpy as np
import pytest

from css.coverage import simulate, streams
from css.monitors.sequence import ConfidenceSequence
from css.numerics.states import at_look
from css.paper import FixedTime, LogInfluence, WangRamdas
from css.paper.wang_ramdas import History, _last_true
from css.verify.formulas import robust as f
from tests.paper.bernstein_reference import DIGITS, compiled, sequential
from tests.paper.robust_reference import PHI

TERM = compiled(f.WANG_RAMDAS_TERM, f.lam, f.sigma, f.epsilon)
LEVEL = compiled(f.WANG_RAMDAS_LEVEL, f.L)
WEIGHT = compiled(f.WANG_RAMDAS_WEIGHT, f.N, f.sigma, f.epsilon, f.L)


def dirty_rows(n, mean=0.0, sigma=1.0, outlier=1e6, seed=0):
    rows = mean + sigma * np.random.default_rng(seed).standard_t(4, (n, 1))
    rows[3::25] = outlier
    return rows


@mp.workdps(DIGITS)
def signed_ratio(sequence, rows, weight, m):
    """Equation 25's sum at m over its threshold."""
    sigma, epsilon = mp.sqrt(sequence.variance), mp.mpf(sequence.contamination)
    level = -mp.log(sequence.alpha)
    weights = [weight(t, sigma, epsilon, level) for t in range(1, len(rows) + 1)]
    terms = [lam * (mp.mpf(x) - m) for lam, x in zip(weights, rows[:, 0], strict=True)]
    threshold = LEVEL(level) + sum(TERM(lam, sigma, epsilon) for lam in weights)
    return float(sum(map(PHI[LogInfluence], terms)) / threshold)


@pytest.mark.parametrize(
    ("lambdas", "weight"),
    [
        (None, lambda t, *rest: WEIGHT(sequential(t), *rest)),
        (FixedTime(500), lambda t, *rest: WEIGHT(500, *rest)),
        (lambda t: 2 / t, lambda t, *rest: mp.mpf(2) / t),
    ],
    ids=["default", "fixed-time", "given"],
)
@pytest.mark.parametrize(
    ("mean", "variance", "contamination", "alpha", "outlier"),
    [(0, 1, 0.04, 0.05, 1e6), (-30, 9, 0.0, 0.9, -30), (2, 0.04, 0.01, 1e-4, -1.7e308)],
)
def test_the_ends_and_the_ratio_are_equation_25(
    lambdas, weight, mean, variance, contamination, alpha, outlier
):
    rows = dirty_rows(80, mean, variance**0.5, outlier)
    sequence = WangRamdas(variance, contamination=contamination, alpha=alpha, lambdas=lambdas)
    low, high = sequence.update(rows).interval(1)
    assert signed_ratio(sequence, rows, weight, low) == pytest.approx(1, rel=1e-12)
    assert signed_ratio(sequence, rows, weight, high) == pytest.approx(-1, rel=1e-12)
    state = at_look(sequence.advance(sequence.start(1), rows, np.array([80])), 0)
    expected = -signed_ratio(sequence, rows, weight, mean + 5)
    assert sequence.error_ratio(state, np.array([mean + 5.0])) == pytest.approx(expected, rel=1e-12)


def test_the_set_is_the_whole_line_until_the_sum_can_pass_the_threshold():
    # log 40 + t·log(1 + 1/8 + 0.15) < t·log 2 from t = 9.
    path = WangRamdas(1.0, contamination=0.1, lambdas=0.5).path(np.ones((9, 1)), [1, 8, 9])
    np.testing.assert_array_equal(np.isinf(path.radii), [True, True, False])
    np.testing.assert_allclose(path.centers[:, 0], [0, 0, 1], rtol=1e-14)


def test_the_interval_is_rounded_outwards_at_any_scale():
    sequence = WangRamdas(1.0, contamination=0.0, lambdas=0.5)
    sphere = sequence.path(np.full((50, 1), 1e300), [50])[0]
    assert sphere.center[0] == pytest.approx(1e300, rel=1e-15)
    assert 0 < sphere.radius < 1e285
    for sign in (1, -1):
        lopsided = sequence.path(sign * np.tile([[-5.0], [1e300]], (25, 1)), [50])[0]
        assert lopsided.interval(sign)[0] < -5
        assert lopsided.interval(sign)[1] >= 1e300


@pytest.mark.parametrize("sign", [1, -1])
def test_a_rounded_midpoint_does_not_cut_off_either_end(sign):
    sequence = WangRamdas(1.0, contamination=0.0, lambdas=0.5)
    # Floats are 1/8 apart here, so about half of the midpoints are rounded.
    rows = sign * 1e15 + np.random.default_rng(0).normal(size=(40, 20, 1))
    state = at_look(sequence.advance(sequence.start(1), rows, np.array([40])), 0)
    center, radius = sequence.region(state)
    for side in (1, -1):
        assert (sequence.error_ratio(state, center + side * radius[:, None]) > 1).all()


def test_the_bisection_ends_on_the_last_float():
    ends = np.random.default_rng(0).normal(size=200) * np.geomspace(1e-320, 1e307, 200)
    np.testing.assert_array_equal(_last_true(lambda m: m <= ends, ends.shape), ends)


def test_looks_batches_and_replications_agree():
    rows = np.stack([dirty_rows(30, seed=seed) for seed in range(3)], axis=1)
    sequence, mean = WangRamdas(2.0, contamination=0.04), np.array([1.9])
    first = sequence.advance(sequence.start(1), rows[:20], np.array([10, 20]))
    states = sequence.advance(at_look(first, 0), rows[10:], np.array([2, 10, 20]))
    centers, radii = sequence.region(states)
    path = sequence.path(rows[:, 2], [12, 20, 30])
    np.testing.assert_allclose(centers[:, 2], path.centers, rtol=1e-12)
    np.testing.assert_allclose(radii[:, 2], path.radii, rtol=1e-12)
    missed = np.abs(centers[..., 0] - mean) > radii
    np.testing.assert_array_equal(sequence.error_ratio(states, mean) > 1, missed)
    assert 0 < missed.sum() < missed.size


def test_a_simulation_misses_exactly_where_the_intervals_do():
    class ByRadius(WangRamdas):
        error_ratio = ConfidenceSequence.error_ratio

    steady = streams.Gaussian(1)
    understated = {"variance": 0.01, "contamination": 0, "lambdas": 0.7}
    for stream in (steady, streams.Drifting(steady, amplitude=3, period=40)):
        fast, slow = (
            simulate(cls(**understated), stream, horizon=30, paths=30, seed=0, radii=False)
            for cls in (WangRamdas, ByRadius)
        )
        np.testing.assert_array_equal(fast.first_miss, slow.first_miss)
        assert 0 < fast.misses < fast.paths


def test_the_monitor_keeps_its_own_copy_and_pickles():
    rows, sequence = dirty_rows(40), WangRamdas(2.0, contamination=0.04, dim=1)
    buffer = np.empty((1, 1))
    for row in rows:
        buffer[0] = row
        sequence.update(buffer)
    radius = pickle.loads(pickle.dumps(sequence)).sphere().radius
    assert radius == pytest.approx(sequence.path(rows).radii[-1], rel=1e-12)


def test_a_history_stays_in_a_few_chunks():
    history = History()
    for value in range(1000):
        history = history.extended(np.array([value]))
    assert [len(chunk) for chunk in history.chunks] == [512, 256, 128, 64, 32, 8]
    np.testing.assert_array_equal(np.concatenate(history.chunks), np.arange(1000))


def test_assumptions():
    sequence = WangRamdas(2.0, contamination=0.1)
    given = sequence.assumptions
    assert (given.total_variance, given.contamination, sequence.alpha) == (2.0, 0.1, 0.05)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"variance": 0}, "variance must be"),
        ({"contamination": 1}, "contamination must be"),
        ({"contamination": -0.1}, "contamination must be"),
        ({"dim": 2}, "at most 1"),
    ],
)
def test_bad_arguments(bad, message):
    with pytest.raises(ValueError, match=message):
        WangRamdas(**{"variance": 1.0, "contamination": 0.1, **bad})
