"""Limits and integrals."""

import pytest
import sympy as sp
from sympy import exp, log, oo, sqrt

from css.verify import CheckFailed, Claim

x, c = sp.symbols("x c", real=True)
a, b, n = sp.symbols("a b n", positive=True)


@pytest.mark.parametrize(
    ("expr", "to", "value"),
    [
        ((-log(1 - x) - x) / x**2, (x, 0), sp.S.Half),
        (n * (-log(1 - a / sqrt(n)) - a / sqrt(n)), (n, oo), a**2 / 2),
        ((a * n + c) / (b * n + 1), (n, oo), a / b),
        (sqrt(n) * sqrt(a / n + b / n**2), (n, oo), sqrt(a)),
        (log(a * n + b) / log(n), (n, oo), 1),
        ((1 + c / n) ** n, (n, oo), exp(c)),
        (n**3 * exp(-a * n), (n, oo), 0),
        (n**-a, (n, oo), 0),
        (c - a * log(n), (n, oo), -oo),
        (n * exp(n**2) * sp.erfc(n), (n, oo), 1 / sqrt(sp.pi)),
        ((sp.sin(x) - x) / x**3, (x, 0), -sp.Rational(1, 6)),
        (sp.harmonic(n, 2), (n, oo), sp.pi**2 / 6),
        (sp.sin(n) / n, (n, oo), 0),
        (sp.besseli(1, x) / x, (x, 0), sp.S.Half),
    ],
)
def test_true_limits(expr, to, value):
    claim = Claim("c")
    claim.limit("s", expr, to, value, wrong=7)
    assert claim.verdicts["s"].verdict == "proved"


@pytest.mark.parametrize(
    ("expr", "to", "value"),
    [
        (((a - 77) * n + 1) / ((a - 77) * n + 2), (n, oo), 1),  # 1/2 at a = 77
        (exp(-(c**2) * n), (n, oo), 0),  # 1 at c = 0
        (c**2 * n, (n, oo), oo),
        (n * exp(-a * log(n)), (n, oo), 0),
        (sp.sin(n), (n, oo), 0),
        (a * sp.sin(n), (n, oo), 0),
        (sp.Abs(x) / x, (x, 0), -1),
        # Sympy gives each of these values.
        (sp.besseli(n + 1, n) / sp.besseli(n, n), (n, oo), 1),
        (sqrt(n) * exp(-n) * sp.besseli(1, n), (n, oo), sqrt(sp.pi / 2)),
        (sp.besseli(n, sqrt(n)), (n, oo), oo),
        (n**2 / log(sp.erfc(n)), (n, oo), 0),
        (sp.erfc(n) / (sp.erf(n) - 1), (n, oo), 0),
        (sp.Piecewise((1, x > x**2), (0, True)), (x, 0), 0),
        # These are undefined near the limit, at least for one value of c.
        (sqrt(-x), (x, 0), 0),
        (x / sp.sin(1 / x), (x, 0), 0),
        ((c * n + c) / (c * n + 2 * c), (n, oo), 1),
        (c * x, (x, 1 / c), 1),
        (x**2, (x, sp.I), -1),
        (1 / n, (n, oo), sp.Rational(1, 10**40)),
    ],
)
def test_false_limits(expr, to, value):
    with pytest.raises(CheckFailed):
        Claim("c").limit("s", expr, to, value, wrong=7)


def test_a_limit_respects_its_side_and_its_symbol():
    Claim("c").limit("s", sp.Abs(x) / x, (x, 0), -1, side="-", wrong=1)
    with pytest.raises(ValueError, match="declared nonnegative"):
        Claim("c").limit("s", sp.Abs(a) / a, (a, 0), 1, side="-", wrong=-1)


@pytest.mark.parametrize(
    ("integrand", "limits", "value"),
    [
        (exp(-a * x**2), (x, -oo, oo), sqrt(sp.pi / a)),
        (x * exp(-a * x), (x, 0, oo), a**-2),
        (log(x), (x, 0, 1), -1),
        (x**a, (x, 0, b), b ** (a + 1) / (a + 1)),
    ],
)
def test_true_integrals(integrand, limits, value):
    claim = Claim("c")
    claim.integral("s", integrand, limits, value, wrong=2 * value)
    assert "antiderivative" in claim.verdicts["s"].method


@pytest.mark.parametrize(
    ("integrand", "limits", "value", "antiderivative"),
    [
        (1 / x**2, (x, -1, 1), -2, -1 / x),
        (x, (x, -oo, oo), 0, None),
        (x, (x, 0, 1), 1, x**2),
        (sp.S.Zero, (x, -1, 1), 2, sp.Abs(x) / x),
        (exp(c * x), (x, 0, 1), (exp(c) - 1) / c, None),  # undefined at c = 0
    ],
)
def test_false_integrals(integrand, limits, value, antiderivative):
    with pytest.raises(CheckFailed):
        Claim("c").integral("s", integrand, limits, value, antiderivative=antiderivative, wrong=9)


def test_a_parameters_sign_does_not_cancel_a_pole():
    with pytest.raises(CheckFailed, match="defined"):
        Claim("c").limit("s", sp.Abs(c) / c + 1 / n, (n, oo), 1, {c: "[0, 1]"}, wrong=7)
    with pytest.raises(CheckFailed, match="defined"):
        Claim("c").integral("s", sp.Abs(c) / c, (x, 0, 1), 1, {c: "[0, 1]"}, wrong=7)


def test_the_variable_must_be_free_to_reach_its_ends():
    k = sp.Symbol("k", integer=True)
    with pytest.raises(ValueError, match="only to infinity"):
        Claim("c").limit("s", sp.sin(sp.pi * k) / k, (k, 0), 0, wrong=7)
    with pytest.raises(ValueError, match="must not use a"):
        Claim("c").integral("s", 1, (a, 0, a), a, wrong=7)


@pytest.mark.parametrize(("expr", "value"), [(1 / n, 0), (n, oo)])
def test_a_true_wrong_value_is_an_error(expr, value):
    with pytest.raises(CheckFailed, match="wrong variant"):
        Claim("c").limit("s", expr, (n, oo), value, wrong=value)
