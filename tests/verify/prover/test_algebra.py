"""Rewrites keep values, and bring like terms together."""

import pytest
import sympy as sp
from sympy import Rational, besseli, cos, exp, gamma, log, sin, sqrt

from css.verify import Undecided
from css.verify.prover.algebra import cancels, elementary, factor, merge_powers, reduce_sines
from css.verify.prover.domain import parse_box
from css.verify.prover.engine import Prover
from css.verify.prover.rewriting import defined, separate, substitute, vanishes

x, y, i, j = sp.symbols("x y i j", real=True)
n = sp.Symbol("n", integer=True, positive=True)
HALF = sp.S.Half


def box(**ranges):
    return parse_box({sp.Symbol(name, real=True): span for name, span in ranges.items()}, [x, y])


def same_value(first, second, point):
    return abs((first.evalf(30, subs=point) - second.evalf(30, subs=point)).evalf()) < 1e-20


@pytest.mark.parametrize(
    ("rewrite", "expr", "gone"),
    [
        *((elementary, f(x), f) for f in (sp.factorial, sp.erfc, sp.sinh, sp.cosh, sp.tanh)),
        (elementary, gamma(x + 3) + gamma(x) + gamma(x + HALF), gamma(x + 3)),
        (elementary, besseli(y + 3, x) + besseli(y, x), besseli(y + 3, x)),
        *((elementary, besseli(k * HALF, x), besseli) for k in (-1, 1, 5)),
        (merge_powers, 3 * exp(x / (x + y)) * exp(y / (x + y)), exp),
        (merge_powers, 3 * x ** (x / (x + y)) * x ** (y / (x + y)), y),
        (reduce_sines, sin(x) ** 5 + sin(x + y), sin(x) ** 5),
        (reduce_sines, sin(x) ** 2, sin),
        (reduce_sines, sin(2 * x), sin(2 * x)),
    ],
)
def test_rewrites(rewrite, expr, gone):
    assert not rewrite(expr).has(gone)
    assert same_value(rewrite(expr), expr, {x: Rational(7, 5), y: Rational(2, 7)})


def test_a_recurrence_does_not_step_onto_a_pole():
    assert elementary(gamma(x + 1)) == gamma(x + 1)
    zero = sp.Abs(x) - x
    assert not vanishes(gamma(zero + 1) * (sp.Abs(x) + x), box(), Prover())


def test_cancels():
    assert cancels(sp.S.Zero)
    assert cancels(1 / x - 1 / (x + 1) - 1 / (x**2 + x))
    assert not cancels(sp.S.One)
    assert vanishes(cos(2 * x) - 1 + 2 * sin(x) ** 2, box(), Prover())


def test_factoring_stops_at_sizes_that_would_not_end():
    assert factor(x**2 - 10**40) == (x - 10**20) * (x + 10**20)
    assert factor(x**2 - 4 * 10**40) == x**2 - 4 * 10**40
    assert factor((x**2 - 1) * exp(y / 1000)).has(x - 1)
    assert not factor((x**2 - 1) * exp(y / 1001)).has(x - 1)


@pytest.mark.parametrize(
    ("expr", "span", "result"),
    [
        (log(x**2 - 1), "(1, oo)", log(x - 1) + log(x + 1)),
        (log(x**2 - 1), "(-oo, -1)", log(1 - x) + log(-x - 1)),
        (log(12 * x**3), "(0, 1)", 2 * log(2) + log(3) + 3 * log(x)),
        (log(x**2), "(-1, 0)", 2 * log(-x)),
        (log(x**2), "[0, 1)", log(x**2)),
        (log(x), "(-1, 0)", log(x)),
        ((x**2 + x) ** (y**2 + 1), "[0, 1]", x ** (y**2 + 1) * (x + 1) ** (y**2 + 1)),
        (log(exp(y) * (x + 1)), "[0, 1]", y + log(x + 1)),
        (sqrt(x**2 + x), "[0, 1]", sqrt(x) * sqrt(x + 1)),
        (1 / sqrt(x**2 + x), "[0, 1]", 1 / sqrt(x**2 + x)),
        (sqrt(x**2 + 2 * x + 1), "[-3, 3]", sp.Abs(x + 1)),
        (sqrt(x**4 + 4 * x**3 + 6 * x**2 + 4 * x + 1), "[-3, 3]", (x + 1) ** 2),
        (sqrt(x**3 * (x + 1)), "[-3, 3]", sqrt(x**3 * (x + 1))),
        (sqrt(x**2 + x**2 * y**2), "[-3, 3]", sp.Abs(x) * sqrt(1 + y**2)),
    ],
)
def test_separate(expr, span, result):
    assert separate(expr, box(x=span), Prover()) == result


@pytest.mark.parametrize(
    ("expr", "result"),
    [
        (sp.Abs(x - 3) + 2 * sp.Abs(x), 3 + x),
        (sp.Abs(y) + sp.Abs(2 * x - 3), sp.Abs(y) + sp.Abs(2 * x - 3)),
        (sp.Max(x, 1) + 3 * sp.Min(x, 2), 4 * x),
        (sp.Sum(i * x, (i, 2, 2)), 2 * x),
        (sp.Sum(n, (n, 1, 3)), 6),
        (sp.Sum(i**2, (i, y, y + 1)), y**2 + (y + 1) ** 2),
        (sp.Sum(i * j, (i, 1, j), (j, 2, 3)), 24),
        (sp.Derivative(x**3, x, 2), 6 * x),
        (sp.Piecewise((1, (x < 1) | (x > 2)), (2, (x >= 1) & (x < 3)), (3, True)), 2),
    ],
)
def test_resolving_on_a_box(expr, result):
    assert defined(expr, box(x="[1, 2]"), Prover()) == result


@pytest.mark.parametrize(
    ("expr", "meanings"),
    [
        (sp.Sum(i, (i, 2, 1)), {}),
        (sp.Sum(i, (i, 1, x)), {}),
        (sp.Sum(sp.Abs(n), (n, 0, 1)), {}),
        (sp.Sum(cos(2 * sp.pi * n), (n, HALF, HALF)), {}),
        (sp.Sum(sp.Sum(i, (y, 0, 1)), (i, y, y + 1)), {}),  # the inner index would capture y
        (sp.Sum(j, (y, 0, 1)), {j: y}),
        (sp.floor(j), {j: sp.pi}),
        (sp.Derivative(sp.besseli(x, 1), x), {}),
        (sp.Piecewise((1, x < 1)), {}),
    ],
)
def test_what_cannot_be_resolved(expr, meanings):
    with pytest.raises(Undecided):
        defined(expr, box(x="[1, 2]"), Prover(), meanings)


def test_substitution_marks_what_is_undefined():
    for expr in (1 / (1 + 1 / x), sqrt(x - 1) ** 3, sp.floor(x), (x - 8) ** Rational(1, 3)):
        assert substitute(expr, {x: sp.S.Zero}) is sp.nan
    assert substitute(x + y, {x: -sp.oo}) is sp.nan
    assert substitute(log(x + y) - x, {x: y, y: x}) == log(x + y) - y
