"""Certificates in interval arithmetic."""

import pytest
import sympy as sp
from sympy import Rational, exp, log

from css.verify import CheckFailed, Undecided
from css.verify.prover import bisection
from css.verify.prover.intervals import NoEnclosure, enclose, iv
from css.verify.prover.statement import Statement

x, y = sp.symbols("x y", real=True)
TINY = Rational(1, 10**20)


@pytest.mark.parametrize(
    ("lhs", "rhs", "domain"),
    [
        (log(2), Rational("0.6932"), None),
        (x * exp(-x), Rational("0.37"), {x: "[0, 10]"}),
        (exp(-(x**2)) + sp.tanh(x), Rational("1.9"), None),
        (x * y, Rational("0.3"), {x: "[0, 1]", y: "[0, 1 - x]"}),
    ],
)
def test_true_statements_are_certified(lhs, rhs, domain):
    assert "interval" in bisection.certify(Statement(lhs, "<", rhs, domain))


@pytest.mark.parametrize(
    ("lhs", "relation", "rhs", "domain"),
    [
        (TINY, "<=", (x - Rational(1234, 9871)) ** 2, {x: "[0, 1]"}),
        (TINY * log(x), "<=", 1, {x: "[1, oo)"}),
        (TINY * x**2, "<=", 1, {x: "(-oo, 0]"}),
        (0, "<=", 1 / (x - sp.pi) ** 2, {x: "[3, 4]"}),
        (log(x), "<=", log(x) + 1, {x: "[-1, 1]"}),
        (0, "<", x, {x: "[0, 1]"}),
        (y, "<=", 2, {x: "[0, 1]", y: "[x, oo)"}),
        (sp.pi + TINY**4, "<=", 4 * sp.atan(1), None),
    ],
)
def test_false_statements_are_never_certified(lhs, relation, rhs, domain, monkeypatch):
    monkeypatch.setattr(Statement, "require_no_counterexample", lambda self: None)
    with pytest.raises(Undecided):
        bisection.certify(Statement(lhs, relation, rhs, domain))


@pytest.mark.parametrize(
    "expr",
    [
        *(f(x) for f in (sp.erf, sp.erfc, sp.sinh, sp.cosh, sp.tanh, sp.sin, sp.cos, exp)),
        sp.Max(x, 1 - x) * sp.Min(x, x**3),
        sp.Abs(x) ** Rational(2, 3),
        sp.gamma(1 + x**2),
        sp.besseli(Rational(-1, 3), 1 + x**2),
    ],
)
def test_enclosures_hold_the_value_and_are_tight_at_a_point(expr):
    for point in map(Rational, ("-12", "-0.7", "0.1", "3", "11")):
        value = iv.mpf(str(expr.subs(x, point).evalf(80)))
        tight = enclose(expr, {x: enclose(point)})
        assert tight.a <= value.b
        assert value.a <= tight.b
        assert tight.delta < 1e-40 * (1 + abs(value).b)
        assert value in enclose(expr, {x: enclose(point) + iv.mpf([-0.25, 0.5])})


@pytest.mark.parametrize("expr", [log(x), 1 / x, sp.sqrt(x - 1), sp.gamma(x), sp.floor(x)])
def test_no_enclosure_outside_a_functions_domain(expr):
    with pytest.raises(NoEnclosure):
        enclose(expr, {x: iv.mpf([0, 1])})


@pytest.mark.parametrize("bits", [60, 79, 100, 150])
def test_rounding_is_outward_where_the_value_is_nearly_a_float(bits):
    t = Rational(1, 2**bits)
    for lhs, rhs in [(exp(t), 1 + t), (log(1 + t), t - t**2 / 2), (exp(-t), 1 - t)]:
        with pytest.raises(CheckFailed):
            bisection.certify(Statement(lhs, "<=", rhs))
    assert bisection.certify(Statement(1, "<=", exp(x), {x: "[0, 1]"}))


def test_substitution_does_not_cancel_an_undefined_part():
    for statement in (
        Statement(x / y, "<=", 2, {y: "[0, 1]", x: "[0, y]"}),
        Statement(exp(y), "<=", 0, {x: "[-2, -1]"}, where={y: log(x)}),
    ):
        with pytest.raises(Undecided, match="defined"):
            bisection.certify(statement)
