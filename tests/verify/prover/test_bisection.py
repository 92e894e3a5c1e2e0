"""Certificates in interval arithmetic."""

import contextlib
import math

import pytest
import sympy as sp
from sympy import Rational, exp, log

from css.verify import CheckFailed, Undecided
from css.verify.prover import bisection, intervals
from css.verify.prover.intervals import NoEnclosure, constant_sign, enclose, iv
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


def ends(expr, low, high):
    value = enclose(expr, {x: iv.mpf([low, high])})
    return float(value.a), float(value.b)


@pytest.mark.parametrize(
    ("expr", "low", "high", "expected"),
    [
        (exp(x), "-inf", 0, (0, 1)),
        (exp(x), 0, "inf", (1, math.inf)),
        (exp(x), 2**300, 2**301, (math.inf, math.inf)),
        (exp(x), -(2**301), -(2**300), (0, 0)),
        (sp.sqrt(x), 0, 4, (0, 2)),
        (sp.sqrt(x), 0, 0, (0, 0)),
        (sp.sqrt(x), 1, 4, (1, 2)),
        (x**2, -1, 2, (0, 4)),
        (1 / x, 1, 2, (0.5, 1)),
        (log(x), 0.5, 1, (-math.log(2), 0)),
        (sp.sin(x), 2**300, 2**300, (-1, 1)),
        (sp.factorial(x), 3, 4, (6, 24)),
        (sp.gamma(x), 0.5, 1, (1, math.sqrt(math.pi))),
        (sp.erf(x), -0.5, "inf", (-math.erf(0.5), 1)),
        (sp.besseli(1, x), 0, 0, (0, 0)),
    ],
)
def test_enclosures_of_ranges(expr, low, high, expected):
    assert ends(expr, low, high) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("expr", "low"),
    [
        (x**-sp.S.Half, 0),
        (sp.gamma(x), 2**200),
        (sp.besseli(0, x), 10**4),
        (log(x, 2, evaluate=False), 1),
    ],
)
def test_no_enclosure_at_a_pole_or_beyond_reach(expr, low):
    with pytest.raises(NoEnclosure):
        ends(expr, low, low + 1)


def test_the_tail_of_erf_is_enclosed():
    for point in (Rational(21, 2), sp.S(12)):
        tail = enclose(sp.erfc(point))
        assert tail.a <= iv.mpf(str(sp.erfc(point).evalf(60))).a <= tail.b
        assert tail.b < 1e-47


def test_the_last_eight_bits_of_a_function_are_not_trusted():
    for constant in (exp(sp.S.Half), log(3), sp.gamma(Rational(5, 4))):
        value = enclose(constant)
        assert 2**-151 <= value.delta / value.a < 1.1 * 2**-151


def test_the_signs_of_constants():
    constants = (TINY**9, -(TINY**9), sp.S.Zero, sp.pi - 3, 3 - sp.pi, sp.zeta(3))
    assert list(map(constant_sign, constants)) == [1, -1, 0, 1, -1, None]


@pytest.mark.parametrize(
    ("lhs", "rhs", "domain", "boxes"),
    [
        (x, 2, {x: "[0, 1]"}, None),
        (x**2 - x, Rational(3, 4), {x: "[0, 1]"}, 3),
        (1 / (1 + x) - 1 / (2 + x), Rational(3, 4), {x: "[0, oo)"}, 3),
        (1 / (1 - x) - 1 / (2 - x), Rational(3, 4), {x: "(-oo, 0]"}, 3),
        (1 / (1 + x) - 1 / (2 + x), Rational(3, 10), {x: "[1, oo)"}, 5),
        (1 / (1 - x) - 1 / (2 - x), Rational(3, 10), {x: "(-oo, -1]"}, 5),
    ],
)
def test_the_method_counts_its_boxes(lhs, rhs, domain, boxes):
    method = bisection.certify(Statement(lhs, "<", rhs, domain))
    assert method == "interval arithmetic at 160 bits" + (f", on {boxes} boxes" if boxes else "")


@pytest.mark.parametrize(
    ("expr", "span", "low", "high"),
    [(y, "[x, 2*x + 1]", 1, 5), (exp(y), "(-oo, x]", 0, exp(2)), (1 / y, "[x, oo)", 0, 1)],
)
def test_a_dependent_range_is_covered_exactly(expr, span, low, high, monkeypatch):
    monkeypatch.setattr(Statement, "require_no_counterexample", lambda self: None)
    monkeypatch.setattr(bisection, "MAX_BOXES", 500)
    domain, margin = {x: "[1, 2]", y: span}, Rational(1, 8)
    assert bisection.certify(Statement([low - margin, expr], "<", [expr, high + margin], domain))
    for lhs, rhs in ((low + margin, expr), (expr, high - margin)):
        with pytest.raises(Undecided):
            bisection.certify(Statement(lhs, "<=", rhs, domain))


def test_constants_are_reported_and_equations_refused():
    assert bisection.certify(Statement(3, "<", sp.pi)).endswith("right side 3.1415927")
    with pytest.raises(ValueError, match="certify only"):
        bisection.certify(Statement(3, "==", sp.pi))


def cells_tried(monkeypatch, span, decides):
    """The ranges of x that the bisection tries, if `decides` says which of them settle it."""
    tried = []

    def record(lhs, rhs, cell, strict):
        tried.append((float(cell[x].a), float(cell[x].b)))
        return decides(*tried[-1])

    monkeypatch.setattr(bisection, "_decides", record)
    with contextlib.suppress(Undecided):
        bisection.certify(Statement(x, "<", x + 1, {x: span}))
    return tried


def test_half_lines_are_cut_at_zero_and_then_at_doubling_distances(monkeypatch):
    def decides(low, high):
        return high - low < math.inf or low >= 7 or high <= -7

    right = {(0, 1), (1, 3), (3, 7), *((k, math.inf) for k in (0, 1, 3, 7))}
    left = {(-high, -low) for low, high in right}
    assert set(cells_tried(monkeypatch, "[0, oo)", decides)) == right
    whole = {(-math.inf, math.inf)}
    assert set(cells_tried(monkeypatch, "(-oo, oo)", decides)) == left | whole | right


def test_bisection_gives_up_at_a_fixed_depth_and_a_fixed_count(monkeypatch):
    assert cells_tried(monkeypatch, "[0, 1]", lambda low, high: False)[-1] == (0, 2**-120)
    monkeypatch.setattr(bisection, "MAX_BOXES", 50)
    assert len(cells_tried(monkeypatch, "[0, 1]", lambda low, high: False)) == 50


def test_a_gap_is_enclosed_side_by_side_or_as_one_difference():
    for lhs, rhs in ((exp(x), exp(x) + TINY), (sp.Abs(x - 1), Rational(3, 2))):
        method = bisection.certify(Statement(lhs, "<", rhs, {x: "[0, 1]"}))
        assert method == "interval arithmetic at 160 bits"


def test_a_series_bounds_the_terms_that_it_leaves_out():
    # The first term is exact, and the second is below the rounding of their sum.
    total = intervals._positive_series(iv.one, lambda n: iv.mpf(2) ** -170)
    assert (total.a, total.b > 1) == (1, True)
    assert iv.mpf(5) / 3 in intervals._positive_series(iv.one, lambda n: iv.mpf(2) / 5)
    with pytest.raises(NoEnclosure):  # at this ratio the tail exceeds the last term
        intervals._positive_series(iv.one, lambda n: iv.mpf(13) / 25)
    assert intervals._erf(iv.mpf("10.01")).a < 1 - iv.exp(-(iv.mpf("10.01") ** 2)) / 2


def test_a_power_left_unevaluated_is_enclosed_only_where_defined():
    assert ends(sp.Pow(x, 1, evaluate=False), 0, 1) == (0, 1)
    with pytest.raises(NoEnclosure):
        ends(sp.Pow(x, 0, evaluate=False), 0, 1)
