import mpmath as mp
import numpy as np
import pytest

from css.paper import CubicInfluence, FixedTime, LogInfluence, RobustCatoni
from css.verify.formulas import robust as f
from tests.paper import robust_reference as reference
from tests.paper.bernstein_reference import DIGITS, compiled, sequential

BOUND = compiled(f.THEOREM_8, f.S, f.Lambda, f.t, f.d, f.w, f.epsilon, f.C, f.L)
ALLOWANCE = compiled(f.ALLOWANCE, f.E, f.F, f.d, f.Lambda)
WEIGHT = compiled(f.THEOREM_8_WEIGHT, f.N, f.d, f.w, f.epsilon, f.C, f.L)


def dirty_rows(n, d, outlier):
    rows = 0.5 + np.random.default_rng(d).standard_t(3, (n, d))
    rows[2::7] *= outlier
    rows[4] = 0
    return rows


def settings(sequence, d):
    given = sequence.assumptions
    cap = compiled(reference.FORMULAS[type(sequence.influence)][1])()
    w = mp.mpf(given.moment) ** (2 / mp.mpf(given.p))
    return mp.mpf(d), w, mp.mpf(given.contamination), cap, -mp.log(sequence.alpha)


@mp.workdps(DIGITS)
def expected_sphere(sequence, rows, weight):
    """The centre, the theorem's bound and the allowance, from the chapter's displays."""
    cls, (t, d) = type(sequence.influence), rows.shape
    weights = [weight(i, *settings(sequence, d)) for i in range(1, t + 1)]
    linear, gap, matrix = np.zeros(d, object), 0, np.zeros((d, d), object)
    for lam, row in zip(weights, np.vectorize(mp.mpf)(rows), strict=True):
        if length := mp.norm(list(row)):
            scaled_norm, unit = lam * length, row / length
            chord = reference.smoothed(cls, scaled_norm, scaled_norm / mp.root(d, 4))
            tangent = scaled_norm * reference.smoothed_slope(cls, scaled_norm / mp.root(d, 4))
            linear, gap = linear + unit * (tangent + chord) / 2, gap + (tangent - chord) / 2
            matrix = matrix + np.outer(unit * (tangent - chord) / 2, unit)
    total, frobenius = sum(weights), mp.sqrt((matrix**2).sum())
    allowance = ALLOWANCE(gap, frobenius, mp.mpf(d), total) if d <= 32 else gap / total
    bound = BOUND(sum(lam**2 for lam in weights), total, t, *settings(sequence, d))
    return (linear / total).astype(float), float(bound), float(allowance)


def assert_matches(sequence, rows, weight):
    center, bound, allowance = expected_sphere(sequence, rows, weight)
    sphere = sequence.update(rows).sphere()
    np.testing.assert_allclose(sphere.center, center, rtol=1e-12, atol=1e-14)
    assert sequence.theorem_bound() == pytest.approx(bound, rel=1e-12, abs=0)
    assert sphere.radius == pytest.approx(bound + allowance, rel=1e-12, abs=0)
    assert allowance > 1e-4 * bound


@pytest.mark.parametrize(
    ("d", "moment", "p", "contamination", "alpha", "outlier"),
    [
        (1, 3.0, 2, 0.0, 0.05, 1),
        (2, 7.0, 2, 0.1, 0.05, 1e6),
        (5, 900.0, 3, 0.02, 0.9, 1e300),
        (32, 100.0, 2, 0.3, 1e-6, 30),
        (33, 100.0, 2.5, 0.05, 0.2, 1e12),
    ],
)
def test_default_weights(d, moment, p, contamination, alpha, outlier):
    sequence = RobustCatoni(moment, p=p, contamination=contamination, alpha=alpha)
    rows = dirty_rows(10, d, outlier)
    assert_matches(sequence, rows, lambda t, *rest: WEIGHT(sequential(t), *rest))


def test_fixed_time_weights_and_the_logarithmic_influence():
    sequence = RobustCatoni(
        4.0, contamination=0.05, influence=LogInfluence(), lambdas=FixedTime(300)
    )
    assert_matches(sequence, dirty_rows(6, 3, 1e6), lambda t, *rest: WEIGHT(300, *rest))


def test_given_weights():
    weights = [3.0, 0.01, 1e-9, 0.2, 1.0, 0.5]
    sequence = RobustCatoni(0.5, contamination=0.01, lambdas=weights)
    assert_matches(sequence, dirty_rows(6, 4, 100), lambda t, *rest: mp.mpf(weights[t - 1]))


@pytest.mark.parametrize("cls", [CubicInfluence, LogInfluence])
def test_xi_is_equation_17(cls):
    rows, weights = dirty_rows(5, 3, 1e6), [0.1, 0.5, 0.2, 1.5, 0.3]
    sequence = RobustCatoni(1.0, contamination=0.1, influence=cls(), lambdas=weights)
    terms = [
        reference.smoothed(cls, lam * row @ [0.6, 0, -0.8], lam * np.linalg.norm(row) / 3**0.25)
        for lam, row in zip(weights[:4], rows[:4], strict=True)
    ]
    expected = np.array([1, -1]) * float(sum(terms))
    np.testing.assert_allclose(sequence.xi(rows, [[3, 0, -4], [-6, 0, 8]]), expected, rtol=1e-12)


def test_xi_numbers_its_rows_across_blocks():
    rows, weights = np.full((70_000, 1), 1e-12), np.arange(1.0, 70_001)
    sequence = RobustCatoni(1.0, contamination=0, lambdas=weights)
    expected = np.array([1, -1, 1]) * 1e-12 * weights.sum()
    np.testing.assert_allclose(sequence.xi(rows, [[1], [-1], [2]]), expected, rtol=1e-12)


@pytest.mark.parametrize("d", [1, 2, 6, 40])
@pytest.mark.parametrize("outlier", [1, 1e6, 1e300])
def test_the_allowance_holds_in_every_direction_tried(d, outlier):
    rng, rows = np.random.default_rng(0), dirty_rows(40, d, 1)
    rows[::5] = outlier * np.ones(d)
    directions = rng.standard_normal((200, d)) + rng.standard_normal((200, 1))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    sequence = RobustCatoni(3.0 * d, contamination=0.2, lambdas=0.05).update(rows)
    sphere = sequence.sphere()
    gaps = sequence.xi(rows, directions) / (40 * 0.05) - directions @ sphere.center
    allowance = sphere.radius - sequence.theorem_bound()
    assert 0.1 * allowance < np.abs(gaps).max() <= allowance * (1 + 1e-9)


@pytest.mark.parametrize("d", [3, 33])
def test_looks_batches_and_replications_agree(d):
    rows = np.stack([dirty_rows(12, d, 1e6), dirty_rows(12, d, 3)[::-1]], axis=1)
    sequence = RobustCatoni(5.0, contamination=0.1)
    for looks in (np.arange(1, 13), np.array([1, 5, 12]), np.array([12])):
        centers, radii = sequence.region(sequence.advance(sequence.start(d), rows, looks))
        for k, t in enumerate(looks):
            monitor = RobustCatoni(5.0, contamination=0.1)
            sphere = monitor.update(rows[:1, 1]).update(rows[1:t, 1]).sphere()
            np.testing.assert_allclose(centers[k, 1], sphere.center, rtol=1e-12, atol=1e-14)
            assert radii[k, 1] == pytest.approx(sphere.radius, rel=1e-12)


def test_rows_whose_norm_overflows_count_like_any_outlier():
    rows = np.array([[1.0, 1.0, -1.0], [0.0, 0.0, 0.0]])
    sequence = RobustCatoni(1e-6, contamination=0.1)
    huge, large = sequence.path(rows * 1.7e308), sequence.path(rows * 1e20)
    np.testing.assert_allclose(huge.centers, large.centers, rtol=1e-13)
    np.testing.assert_allclose(huge.radii, large.radii, rtol=1e-13)


def test_assumptions_and_the_empty_monitor():
    sequence = RobustCatoni(2.0, contamination=0.1)
    given = sequence.assumptions
    assert (given.moment, given.p, given.contamination, sequence.alpha) == (2.0, 2.0, 0.1, 0.05)
    assert sequence.theorem_bound() == np.inf
    assert sequence.start(1000).gap_matrix.size == 0


@pytest.mark.parametrize(
    "bad",
    [{"contamination": 1}, {"contamination": -1e-9}, {"p": 1.9}, {"influence": "cubic"}],
    ids=str,
)
def test_bad_arguments(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        RobustCatoni(1.0, **{"contamination": 0.1, **bad})
