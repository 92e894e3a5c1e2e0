import numpy as np
import pytest
from scipy.special import erf

from css.paper import CubicInfluence, LogInfluence
from css.verify import assert_agrees
from css.verify.formulas import robust as f
from tests.paper import robust_reference as reference

each_influence = pytest.mark.parametrize("cls", [CubicInfluence, LogInfluence])


@each_influence
def test_values_and_constants(cls):
    formula, cap = reference.FORMULAS[cls]
    sizes = np.array([1e-9, 0.3, 0.999, 1.001, 1.41, 1.42, 7, 1e300])
    assert_agrees(cls(), formula, {f.x: [*sizes, 0, *-sizes]})
    assert cls().cap == pytest.approx(float(cap), rel=1e-15)
    price = f.LEMMA_5_TOLL.subs({f.epsilon: 1, f.C: cap})
    assert cls().swing == pytest.approx(float(price), rel=1e-15)
    assert repr(cls()) == f"{cls.__name__}()"


@each_influence
@pytest.mark.parametrize("s", [1e-7, 0.03, 0.17, 0.6, 1.0, 1.01, 4.0, 1e3, 1e6])
def test_smoothing_matches_quadrature(cls, s):
    means = [0.2 * s, -0.7, 1.3, 1.4 + 3 * s, -1.4 - 6 * s, 1.4 + 12 * s]
    expected = [float(reference.by_quadrature(cls, m, s)) for m in means]
    np.testing.assert_allclose(cls().smoothed(means, s), expected, rtol=1e-13, atol=1e-15)
    slope = float(reference.slope_by_quadrature(cls, s))
    assert cls().smoothed_slope(s) == pytest.approx(slope, rel=1e-13, abs=0)


@pytest.mark.parametrize(("m", "s"), [(0.4, 0.8), (-2.0, 5.0), (3e5, 1e6)])
def test_the_closed_form_is_the_integral(m, s):
    expected = reference.by_quadrature(CubicInfluence, m, s)
    assert abs(reference.smoothed(CubicInfluence, m, s) - expected) < 1e-18


@each_influence
@pytest.mark.parametrize("s", [1e12, 1e100, 1e300])
def test_a_huge_row_counts_by_its_sign_alone(cls, s):
    phi, ratios = cls(), np.array([-30, -1, 0, 0.01, 2.5])
    expected = phi.cap * erf(ratios / np.sqrt(2))
    np.testing.assert_allclose(phi.smoothed(ratios * s, s), expected, rtol=1e-13)
    assert s * phi.smoothed_slope(s) == pytest.approx(phi.cap * np.sqrt(2 / np.pi), rel=1e-13)


@each_influence
@pytest.mark.parametrize("s", [0.0, 1e-300])
def test_no_smoothing_gives_the_function_back(cls, s):
    phi, means = cls(), np.array([-1e300, -1.2, 0, 1e-200, 0.5, 1, np.sqrt(2), 3, 1e300])
    np.testing.assert_allclose(phi.smoothed(means, s), phi(means), rtol=1e-14)
    assert phi.smoothed_slope(s) == pytest.approx(1, rel=1e-14)


@each_influence
def test_arguments_broadcast_and_are_checked(cls):
    phi, means, deviations = cls(), np.array([[0.1], [-2.0]]), np.array([0.5, 1.0, 9.0])
    one_by_one = [[phi.smoothed(m, s) for s in deviations] for m in means[:, 0]]
    np.testing.assert_allclose(phi.smoothed(means, deviations), one_by_one, rtol=1e-14)
    for bad in (-0.1, np.nan):
        with pytest.raises(ValueError, match="deviation must be at least 0"):
            phi.smoothed(0.0, [1.0, bad])
