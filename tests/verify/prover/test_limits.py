"""Expansions, and the limits that they give."""

import pytest
import sympy as sp
from sympy import Rational, besseli, erf, erfc, exp, log, oo, pi, sqrt

from css.verify import Undecided
from css.verify.prover import calculus
from css.verify.prover.domain import Box
from css.verify.prover.engine import Prover
from css.verify.prover.scales import ONE, H, Scale
from css.verify.prover.series import Arithmetic, Series
from css.verify.prover.signs import PLUS

x, c = sp.symbols("x c", real=True)
a = sp.Symbol("a", positive=True)
ZERO = log(6) - log(2) - log(3)


def limit(expr, point, side="+", domain=None):
    return calculus.limit(expr, x, point, side, domain)


def sign(constant):
    return Prover().sign(constant, Box())


@pytest.mark.parametrize(
    "f",
    [
        *(exp(2 * x), log(2 + x), (4 + x) ** Rational(-3, 2), (2 - x) ** 5, 1 / (x - 2) ** 2),
        *(sp.sinh(x), sp.cosh(x), sp.tanh(x), sp.sin(x), sp.cos(1 + x), erf(x), erfc(x)),
        *(besseli(0, x), besseli(2, x)),
    ],
    ids=str,
)
def test_taylor_coefficients(f):
    for k in (0, 1, 2, 4, 7):
        *known, last = (f.diff(x, j).subs(x, 0) / sp.factorial(j) for j in range(k + 1))
        assert limit((f - sum(b * x**j for j, b in enumerate(known))) / x**k, 0) == last


@pytest.mark.parametrize(
    ("expr", "point", "value"),
    [
        (x * exp(x**2) * erfc(x), oo, 1 / sqrt(pi)),
        (x**2 * (sqrt(pi) * x * exp(x**2) * erfc(x) - 1), oo, -Rational(1, 2)),
        (x**4 * (sqrt(pi) * x * exp(x**2) * erfc(x) - 1) + x**2 / 2, oo, Rational(3, 4)),
        (x * exp(x**2) * (erf(x) + 1), -oo, -1 / sqrt(pi)),
        (erfc(x), -oo, 2),
        (sp.tanh(x), -oo, -1),
        (sp.cos(x) / log(x), oo, 0),
        (sqrt(x) * (sp.harmonic(x, 2) - pi**2 / 6), oo, 0),
        (sp.harmonic(x, Rational(3, 2)), oo, sp.zeta(Rational(3, 2))),
        (besseli(-Rational(1, 2), x) * sqrt(x), 0, sqrt(2 / pi)),
        ((besseli(1, x) - besseli(1, 1)) / (x - 1), 1, (besseli(0, 1) + besseli(2, 1)) / 2),
        (sp.gamma(x) + sp.factorial(x), 3, 8),
        (sp.Max(x, x**2, 0) / x, 0, 1),
        (sp.Min(x, 2 * x, 1) / x, 0, 1),
        (sp.Max(3 * x, 2 * x + x**2) / x, 0, 3),
        (sp.Max(2 * x, 3 * x + x**2) / x, 0, 3),
        (sp.Min(3 * x, 2 * x + x**2) / x, 0, 2),
        (sp.Max(x * (1 + x), x + x**2) / x, 0, 1),
        (sp.Abs(x * (1 + x) - x - x**2), 0, 0),
        (sp.Abs(x), -oo, oo),
        (x**x, 0, 1),
        (log(log(x)) / log(x), oo, 0),
        (log(x) / log(log(x)), oo, oo),
        (exp(log(x) + 1 / x) - x, oo, 1),
        (exp(log(log(x)) + 1 / x) - log(x), oo, 0),
        (exp(2 * log(log(x)) + 1 / x) / log(x) ** 2, oo, 1),
        (exp(x + 1 / x) / exp(x), oo, 1),
        (exp(sqrt(log(x))) / x, oo, 0),
        (exp(sqrt(log(x))) / log(x) ** 9, oo, oo),
        (exp(exp(x) - x**9), oo, oo),
        (log(exp(x) + x) - x, oo, 0),
        (1 + x**-a + 1 / x, oo, 1),
        (x**ZERO + ZERO * x, oo, 1),
        (1 / (ZERO * x + 1), oo, 1),
        (c**2 / x, oo, 0),
        (-(x**2) + c * x, oo, -oo),
        ((sp.cosh(c) ** 2 - sp.sinh(c) ** 2 - 1) * x, oo, 0),
        ((exp(a) - 1 - a) * x, oo, oo),
        ((exp(a) - 1 - a - a**2 / 2) * x, oo, oo),
    ],
    ids=str,
)
def test_limits(expr, point, value):
    assert sp.expand(limit(expr, point)) == sp.expand(value)


@pytest.mark.parametrize(
    ("expr", "point"),
    [
        (sp.cos(x), oo),
        (x * sp.sin(x), oo),
        (x * (sp.harmonic(x, 2) - pi**2 / 6), oo),
        (sp.harmonic(x, 1 + c**2), oo),
        (sp.harmonic(x, Rational(1, 2)) / x, oo),
        ((exp(x) - sum(x**k / sp.factorial(k) for k in range(8))) / x**8, 0),  # past eight terms
        (sp.harmonic(x, 2), -oo),
        (sp.harmonic(x, 2), 1),
        (sp.harmonic(x), oo),
        ((sp.gamma(x) - 1) / (x - 1), 1),  # minus Euler's constant, which has no enclosure
        (sp.gamma(x), 0),
        (sp.gamma(x), oo),
        (besseli(-Rational(3, 2), x), 0),
        (besseli(x, 1), 1),
        (sp.atan(x), 0),
        (log(x, 2, evaluate=False), 4),
        (log(x - 1), 0),
        (1 / (x * (1 + x) - x - x**2), 0),
        (x / (1 + sqrt(2) - sqrt(3 + 2 * sqrt(2) - x)), 0),
        (sp.Abs(c + x), 0),
        (x ** (c**2), 0),
        (x**a - x, oo),
        (sqrt(c**2 + x), 0),
    ],
    ids=str,
)
def test_undecided_limits(expr, point):
    with pytest.raises(Undecided):
        limit(expr, point)


def test_the_side_decides_a_pole():
    assert (limit(1 / (x - 2), 2), limit(1 / (x - 2), 2, "-")) == (oo, -oo)
    assert limit((x - 2) / sp.sin(x - 2) + (x - 2) * sp.Abs(1 / (x - 2)), 2, "-") == 0


def test_a_declared_sign_allows_only_limits_from_inside():
    m = sp.Symbol("m", negative=True)
    for symbol, point, side in ((a, 0, "+"), (a, 1, "-"), (m, 0, "-"), (m, -1, "+"), (m, -oo, "+")):
        assert calculus.limit(2 * symbol, symbol, point, side, None) == 2 * point
    for symbol, point, side in (
        (a, -1, "+"),
        (a, -oo, "+"),
        (m, 0, "+"),
        (m, 1, "-"),
        (m, oo, "-"),
    ):
        with pytest.raises(ValueError, match="declared"):
            calculus.limit(symbol, symbol, point, side, None)


def test_an_integral_may_diverge_at_either_end():
    def value(integrand, low, high):
        return calculus.integral(integrand, (x, low, high), None, None)[0]

    assert (value(1 / x, 0, a), value(-1 / x, a, oo), value(1 / x, 0, oo)) == (oo, -oo, oo)
    assert value(x, 1, 3) == 4
    with pytest.raises(Undecided, match="both ends"):
        value(x, -oo, oo)


def test_remainders_absorb_smaller_terms_and_multiply_through():
    arithmetic = Arithmetic(sign, 3)
    one = sp.S.One
    u = Series({ONE: 2 * one, H: one}, frozenset({H**2}))
    assert arithmetic.add(u, Series({H**2: one, H**3: one}, frozenset({H**4}))) == u
    assert arithmetic.multiply(u, Series({H: one})) == Series({H: 2, H**2: 1}, frozenset({H**3}))
    assert u.bound() == Series({}, frozenset({ONE, H, H**2}))
    assert arithmetic.leading(u.times(3, H), PLUS) == (
        6,
        H,
        Series({H: one / 2}, frozenset({H**2})),
    )
    assert arithmetic.exp(Series({H: one})) == Series(
        {ONE: 1, H: 1, H**2: one / 2}, frozenset({H**3})
    )
    assert arithmetic.power(u.bound(), one) == Series({}, frozenset({ONE}))
    assert arithmetic.split(Series({H**-1: ZERO, ONE: ZERO, H: ZERO})) == ({}, 0, Series({H: ZERO}))
    assert [arithmetic.side(Series.constant(k)) for k in (-2, ZERO, 2)] == [-1, 0, 1]


def test_an_expansion_has_a_bounded_length():
    def total(count):
        return Arithmetic(sign, 1).add(*(Series({H**k: sp.S.One}) for k in range(count)))

    assert len(total(60).terms) == 60
    with pytest.raises(Undecided, match="too many"):
        total(61)


def test_scales_are_ordered_by_growth():
    ((logarithm, power),) = H.log().items()
    assert (power, H.exponent) == (-1, {(1, -1)})
    assert Scale.exp({logarithm: sp.S.One}) == H**-1
    assert Scale.exp(logarithm.log()) == logarithm
    rising = [H, logarithm**-1, ONE, logarithm, H**-1, Scale.exp({H**-1: sp.S.One})]
    for i, first in enumerate(rising):
        assert [(first / other).growth(sign) for other in rising] == [
            sp.sign(i - j) for j in range(len(rising))
        ]
