"""The sign sets that each rule gives, and what the engine makes of them."""

import pytest
import sympy as sp
from sympy import Abs, Max, Min, Rational, exp, log, sqrt

from css.verify import Undecided
from css.verify.prover import engine, rules, signs
from css.verify.prover.domain import NONNEGATIVE, POSITIVE, Box, parse_box
from css.verify.prover.engine import Prover
from css.verify.prover.signs import ANY, MINUS, NOT_MINUS, NOT_PLUS, NOT_ZERO, PLUS, ZERO

x, y = sp.symbols("x y", real=True)
LINE = "(-oo, oo)"


def box(span, expr=x):
    return parse_box({x: span}, [expr])


@pytest.fixture(autouse=True)
def _unscreened(monkeypatch):
    monkeypatch.setattr(engine, "changes_sign", lambda expr, box: False)


def test_sign_arithmetic():
    assert ({1}, {0}, {-1}) == (PLUS, ZERO, MINUS)
    assert signs.multiply(MINUS, NOT_PLUS) == NOT_MINUS
    assert signs.add([NOT_MINUS, PLUS]) == PLUS
    assert signs.add([NOT_PLUS, ZERO]) == NOT_PLUS
    assert signs.add([PLUS, MINUS]) == ANY


@pytest.mark.parametrize(
    ("rule", "expr", "span", "found"),
    [
        (rules.root_count, x**2 - 2, "[0, 1]", MINUS),
        (rules.root_count, x**2 - 1, "[-1, 1)", NOT_PLUS),
        (rules.root_count, (x - 1) * (x - 2), "(1, 2)", MINUS),
        (rules.root_count, (x - 4) * (x - 5), "(4, 5)", MINUS),
        (rules.root_count, x - 1, "(1, oo)", PLUS),
        (rules.root_count, x - 1, "(-oo, 1]", NOT_PLUS),
        (rules.root_count, x**2 + x + 1, LINE, PLUS),
        (rules.root_count, x**2 - 2, "[0, 2]", ANY),
        (rules.discriminant, x**2 + 2 * x + 1, LINE, NOT_MINUS),
        (rules.discriminant, -2 * x**2 + 7 * x - 7, LINE, MINUS),
        (rules.discriminant, 2 * x**2 + 7 * x + 6, LINE, ANY),
        (rules.logarithms, 2 * exp(x) - 3, "(log(3/2), 1)", PLUS),
        (rules.logarithms, 3 - 2 * exp(x), "(0, log(3/2)]", NOT_MINUS),
        (rules.logarithms, 2 * exp(x) - 3, "(0, 1)", ANY),
        (rules.isolate, 2 * sqrt(x) - 3, "(9/4, 3)", PLUS),
        (rules.isolate, 2 * sqrt(x) - 3, "[1, 9/4]", NOT_PLUS),
        (rules.isolate, 2 * sqrt(x) - 3, "(2, 3)", ANY),
        (rules.isolate, x ** Rational(3, 2) - 8, "(4, 5)", PLUS),
        (rules.isolate, x ** Rational(3, 2) - 8, "(3, 4)", MINUS),
        (rules.isolate, x ** Rational(5, 2) - 32, "(4, 5)", PLUS),
        (rules.isolate, x ** Rational(5, 2) - 32, "(3, 4)", MINUS),
        (rules.isolate, 3 - 2 * Abs(x), "(-3/2, 3/2)", PLUS),
        (rules.branches, Max(x, -x) - 1, "(1, 2)", PLUS),
        (rules.branches, 1 - Min(x, -x + 4), "(1, 2)", MINUS),
        (rules.branches, Min(x, -x) + 1, "(1, 2)", MINUS),
        (rules.branches, Max(x, y) - Max(x, 2 * y), "(1, 2)", NOT_PLUS),
        (rules.halves, Abs(x) - x, "(-1, 2)", NOT_MINUS),
        (rules.halves, Abs(x) + x - 4, "(-3, 2)", MINUS),
        (rules.halves, Abs(x) - x - 2, "[-1, 2)", NOT_PLUS),
        (rules.coefficients, 2 - x, "[1, 2]", NOT_MINUS),
        (rules.coefficients, x - 1, "(1, 2]", PLUS),
        (rules.coefficients, x - 3, "(-oo, 3)", MINUS),
        (rules.coefficients, x * log(x) - log(x), "(0, 1)", PLUS),
        (rules.coefficients, x * exp(x) - 2 * exp(x), "[2, oo)", NOT_MINUS),
        (rules.coefficients, 1 / (x - 2) + 1, "(1, 2)", MINUS),
    ],
)
def test_each_rule(rule, expr, span, found):
    assert ANY.intersection(*rule(expr, box(span, expr), Prover().sign)) == found


def test_a_closed_range_is_covered_by_a_half_line_and_its_far_end():
    (values, face), far = rules.orthants(box("[2, 5]"))
    ((s, span),) = face
    assert (values, span) == ({x: (2 + 5 * s) / (1 + s)}, NONNEGATIVE)
    assert far == ({x: 5}, Box())
    ((values, ((s, span),)),) = rules.orthants(box("(-oo, 5)"))
    assert (values, span) == ({x: 5 - s}, POSITIVE)


@pytest.mark.parametrize(
    ("expr", "span", "found"),
    [
        *(
            (x**k, "[-2, -1]", found)
            for k, found in ((3, MINUS), (4, PLUS), (-1, MINUS), (-2, PLUS))
        ),
        (x**2, "[-1, 1]", NOT_MINUS),
        (1 / x, "[0, 1]", ANY),
        (sqrt(x), "[0, 1]", NOT_MINUS),
        (x**y, "[0, 1]", ANY),
        (log(x), "[1, 2]", NOT_MINUS),
        (log(x), "(0, 1)", MINUS),
        (sp.erf(x), "(-1, 0]", NOT_PLUS),
        (Max(x, y), "(0, 1)", PLUS),
        (Max(x, y), "(-1, 0)", ANY),
        (Min(x, y), "(-1, 0]", NOT_PLUS),
        (Min(x, y**2), "(0, 1)", NOT_MINUS),
        (sp.gamma(x), "(-1, 0)", ANY),
        (sp.besseli(x, 1), "(-1, 0)", PLUS),
        (sp.sin(1) ** 2 + sp.cos(1) ** 2 - 1, LINE, ZERO),
    ],
)
def test_signs_by_structure(expr, span, found):
    assert Prover().sign(expr, box(span, expr)) == found


@pytest.mark.parametrize(
    ("expr", "span", "depth", "found"),
    [
        (sp.sinh(x) - x, "(0, 1)", 2, PLUS),
        (sp.sinh(x) - x, "[0, 1]", 2, NOT_MINUS),
        (sp.sinh(x) - x, "[-1, 0)", 2, MINUS),
        (sp.sinh(x) - x, "(-1, 1)", 2, ANY),
        (x - 1 - log(x), "(0, oo)", 1, NOT_MINUS),
        (2 * x - 3 - 3 * log(2 * x / 3), "(0, oo)", 1, NOT_MINUS),
        (x * log(x) - x, "(0, 1)", 1, MINUS),
        (x * log(x) - x + Rational(1, 2), "(0, 1)", 1, ANY),
        (log(1 + 1 / x) - 1 / (1 + x), "(0, oo)", 1, PLUS),
        (log(1 + x) - x / 2, "[0, 2]", 1, NOT_MINUS),
    ],
)
def test_signs_by_derivatives(expr, span, depth, found):
    assert Prover().sign(expr, box(span), depth) == found


def test_derivatives_are_used_only_as_far_as_asked():
    gap = sp.sinh(x) - x - x**3 / 6
    assert [Prover().shows(gap, box("(0, 1)"), PLUS, k) for k in range(5)].index(True) == 4
    assert not Prover().shows(x - log(1 + x), box("(0, 1)"), PLUS)
    assert Prover().sign(x - log(1 + x), box("(0, 1)")) == ANY


@pytest.mark.parametrize(
    ("expr", "good", "bad"),
    [
        (1 / x, "(-1, 0)", "(-1, 0]"),
        (sqrt(x), "[0, 1]", "[-1/9, 1]"),
        (1 / sqrt(x), "(0, 1]", "[0, 1]"),
        (sp.gamma(x), "(0, 1)", "[0, 1)"),
        (sp.factorial(x), "(-1, 1)", "[-1, 1)"),
        (sp.besseli(x, 1), "(-1, 1)", "[-1, 1)"),
        (sp.besseli(1, x), "(0, 1)", "[0, 1)"),
        (sp.harmonic(x, 2), "[0, 1)", "(-1/9, 1)"),
        (sp.harmonic(y**2, x), "(1, 2)", "[1, 2)"),
        (log(exp(x) - 1 - x - x**2 / 2), "(0, 1)", "[0, 1)"),
    ],
)
def test_where_each_operation_is_defined(expr, good, bad):
    assert Prover().obstacle(expr, box(good, expr)) is None
    assert "needs" in Prover().obstacle(expr, box(bad, expr))


def test_one_signed():
    assert [Prover().one_signed(e, box("[0, 1]")) for e in (x, -x, 2 * x - 1)] == [1, -1, 0]


def test_the_search_is_bounded(monkeypatch):
    monkeypatch.setattr(engine, "MAX_SUMS", 2)
    prover, half_line = Prover(), box("(0, oo)")
    assert prover.sign(x + 1, half_line) == prover.sign(x + 2, half_line) == PLUS
    with pytest.raises(Undecided, match="ran out of steps"):
        prover.sign(x + 3, half_line)


def test_nesting_is_bounded():
    tower, prover = [x], Prover()
    for _ in range(40):
        tower.append(sp.erf(tower[-1]))
    assert Prover().sign(tower[40], box("(0, oo)")) == ANY
    assert prover.sign(sp.exp(x), box(LINE)) == prover.sign(tower[39], box("(0, oo)")) == PLUS
    assert not Prover().sign(tower[3], box(LINE)) <= NOT_ZERO


def test_side_conditions_take_at_most_two_derivatives():
    assert Prover().obstacle(log(sp.sinh(x) - x), box("(0, 1)")) is None
    assert Prover().obstacle(log(sp.cosh(x) - 1 - x**2 / 2), box("(0, 1)"))


def test_a_first_power_left_unevaluated_is_its_base():
    power = sp.Pow(x, 1, evaluate=False)
    assert Prover().obstacle(power, box("[0, 1]")) is None
    assert Prover().sign(power, box("[0, 1]")) == NOT_MINUS


def test_the_value_at_an_anchor_has_one_derivative_fewer():
    gap, square = sp.erf(x) + y - log(1 + y), parse_box({x: "(0, 1)", y: "(0, 1)"}, [])
    attempts = (Prover()._by_derivative(gap, square, x, depth, True) for depth in (1, 2))
    assert [next(found)[1] for found in attempts] == [ANY, PLUS]


def test_nesting_counts_depth_and_not_questions():
    tower, prover = x, Prover()
    for k in range(40):
        assert prover.sign(exp(k * x), box(LINE)) == PLUS
        tower = sp.erf(tower)
    assert prover.sign(tower, box("(0, oo)")) == ANY
