"""Proofs of identities and inequalities: true statements pass, and false ones never do."""

import pytest
import sympy as sp
from sympy import Rational, exp, log, sqrt

from css.verify import CheckFailed, Claim, Disproved, Undecided
from css.verify.prover.statement import Statement
from css.verify.prover.symbolic import prove

x, y, lam = sp.symbols("x y lambda", real=True)
a, b = sp.symbols("a b", positive=True)
k = sp.Symbol("k", integer=True)
PSI = -log(1 - lam) - lam
TINY = Rational(1, 10**30)
HUBER = sp.Piecewise((x**2 / 2, x <= 1), (x - Rational(1, 2), True))


@pytest.fixture
def _prover_alone(monkeypatch):
    """Switch off the search for counterexamples, so that it cannot hide an unsound proof."""
    monkeypatch.setattr(Statement, "require_no_counterexample", lambda self: None)
    monkeypatch.setattr("css.verify.prover.engine.changes_sign", lambda expr, box: False)


@pytest.mark.parametrize(
    ("lhs", "relation", "rhs", "domain"),
    [
        (lam * x - PSI * x**2, "<=", log(1 + lam * x), {lam: "[0, 1)", x: "[-1, oo)"}),
        (x - x**2 / 6, "<=", log(1 + x + x**2 / 3), None),
        (PSI, "<=", lam**2, {lam: "[0, 0.68]"}),
        (0, "<", PSI, {lam: "(0, 1)"}),
        (2 * x * y, "<=", x**2 + y**2, None),
        (x * y, "<", x**2 + y**2 + 1, None),
        (sqrt(a + b), "<", sqrt(a) + sqrt(b), None),
        (x * a, "<=", 1, {x: "[0, 1/a]"}),
        (log(b / a), "<=", b / a - 1, None),
        (sp.Max(x - 1 / a, 0), "<=", a * x**2 / 4, None),
        (sp.Min(x, y), "<=", x, None),
        (sp.cosh(x), "<=", exp(x**2 / 2), None),
        (sqrt(a + 2 * sqrt(a * b) + b), "==", sqrt(a) + sqrt(b), None),
        (x, "<=", sp.Abs(x), None),
        (exp(-a), "<", 1, None),
        (sp.erfc(a), "<", exp(-(a**2)) / (a * sqrt(sp.pi)), None),
        (1 / (a + 1), "<", log(1 + 1 / a), None),
        (x**2, "<", 2, {x: "(-1, sqrt(2))"}),
        (sqrt((1 - x) ** 2), "==", 1 - x, {x: "(-oo, 1]"}),
        (log(1 - x**2), "==", log(1 - x) + log(1 + x), {x: "(-1, 1)"}),
        (sp.cosh(x), "==", (exp(x) + exp(-x)) / 2, None),
        (sp.besseli(sp.S.Half, a) / sp.besseli(-sp.S.Half, a), "==", sp.tanh(a), None),
        (sp.gamma(a + 2), "==", a * (a + 1) * sp.gamma(a), None),
        (sp.Sum(y, (y, 1, 3)) * x, "==", 6 * x, None),
        ([sp.Derivative(x**3, x), x], "==", [3 * x**2, x], None),
    ],
)
def test_true_statements_are_proved(lhs, relation, rhs, domain):
    assert prove(Statement(lhs, relation, rhs, domain))


FALSE = {
    "only on a tiny interval": (TINY, "<=", (x - Rational(1234, 9871)) ** 2, None),
    "only on a tiny interval, transcendental": (1 + x + TINY, "<=", exp(x), None),
    "only far out in a tail": (TINY * x**3, "<=", 1 + x**2, {x: "[0, oo)"}),
    "only far out, transcendental": (TINY * log(1 + a), "<=", 1, None),
    "just past the crossing": (PSI, "<=", lam**2, {lam: "[0, 0.6839]"}),
    "strict, at a closed end": (0, "<", x * (1 - x), {x: "(0, 1]"}),
    "strict, at a tangency": (1 + x, "<", exp(x), None),
    "strict, at an irrational root": (0, "<", (x**2 - 2) ** 2, None),
    "strict, at a corner": (0, "<", x + y, {x: "[0, 1]", y: "[0, 1]"}),
    "across a pole, with a slope of one sign": (1 / (1 - x), "<=", 1 + exp(x), {x: "[0, 2]"}),
    "increasing on each side of a pole": (0, "<=", x + 1 / (1 - x), {x: "[0, 3/2]"}),
    "at a pole": (0, "<=", 1 / x**2, {x: "[-1, 1]"}),
    "at a removable pole": ((x**2 - 1) / (x - 1), "==", x + 1, None),
    "at a pole that a sign would cancel": (sp.Abs(x) / x, "==", 1, {x: "[0, 1]"}),
    "log of zero": (log(x), "<=", x, {x: "[0, 1]"}),
    "log of a negative, on both sides": (log(x), "<=", log(x) + 1, {x: "[-2, -1]"}),
    "square of an imaginary number": (0, "<=", (sqrt(x) + 1) ** 2, {x: "[-9, 1]"}),
    "branch of a root": (sqrt(x**2), "==", x, None),
    "branch of a product": (sqrt(x * y), "==", sqrt(x) * sqrt(y), {x: "(-2, -1)", y: "(-2, -1)"}),
    "branch of a logarithm": (log(x**2), "==", 2 * log(x), {x: "(-1, 0)"}),
    "cube root of a negative": (x ** Rational(1, 3), "<=", 1, {x: "[-1, 1]"}),
    "across a jump": (sp.Piecewise((x, x < 1), (x - 5, True)), "==", x, {x: "[0, 1]"}),
    "across a step": (0, "<=", x - 2 * sp.floor(x), {x: "[0, 1]"}),
    "slope at a kink": (sp.Derivative(sp.Abs(x), x), "==", 1, {x: "[0, 1]"}),
    "one branch of a maximum": (sp.Max(x, y), "<=", x, None),
    "a dip between two good ends": (0, "<=", exp(x) - 1 - x - TINY, {x: "[-1, 1]"}),
    "dependent range": (x * a, "<", 1, {x: "[0, 1/a]"}),
    "one entry of a matrix": ([x, x + TINY], "==", [x, x], None),
    "a pole that where= would cancel": (x / y, "==", 1, None, {y: x}),
    "a logarithm that where= would cancel": (exp(y), "<=", 0, {x: "[-2, -1]"}, {y: log(x)}),
    "an imaginary abbreviation": (y**2, "<=", -1, None, {y: sp.I}),
    "a kink behind where=": (sp.Derivative(y, x), "==", 1, {x: "[0, 1]"}, {y: sp.Abs(x)}),
    "an undefined term of a sum": (sp.Sum(1 / (1 + 1 / y), (y, 0, 1)), "<=", 1, None),
    "undefined terms that cancel": (sp.Sum((2 * y - 1) / x, (y, 0, 1)), "==", 0, None),
    "a slope over the integers": (sp.Derivative(k**2, k), "==", 2 * k, None),
    "infinity": (x, "<=", sp.oo - x, None),
}


@pytest.mark.usefixtures("_prover_alone")
@pytest.mark.parametrize("case", FALSE)
def test_false_statements_are_never_proved(case):
    with pytest.raises(Undecided):
        prove(Statement(*FALSE[case]))


def test_a_false_statement_is_reported_with_its_counterexample():
    with pytest.raises(Disproved, match="x: -1"):
        prove(Statement(0, "<=", x, {x: "[-1, 1]"}))


def test_split_proves_each_branch_and_the_cut_itself():
    assert "cases" in prove(Statement(HUBER, "<=", x**2 / 2), split={x: 1})
    spike = sp.Piecewise((1, sp.Eq(x, sp.pi)), (0, True))
    with pytest.raises(CheckFailed):
        prove(Statement(spike, "<=", 0), split={x: sp.pi})
    with pytest.raises(Undecided):
        prove(Statement(1 / (1 + 1 / x**2), "<=", 1), split={x: 0})
    with pytest.raises(Undecided, match="defined"):  # 0 along the cut, but 0/0 at one point of it
        prove(Statement(x**2 / (x**2 + y**2), "<=", 1), split={x: 0})
    with pytest.raises(ValueError, match="inside its range"):
        prove(Statement(0, "<=", a), split={a: -1})


@pytest.mark.usefixtures("_prover_alone")
def test_hints_are_checked():
    with pytest.raises(Undecided, match="equals"):
        prove(Statement(0, "<=", x**2 - TINY), equals=x**2)
    with pytest.raises(Undecided):  # positive at the anchor, which is outside the range
        prove(Statement(0, "<=", exp(x) - 2 - x, {x: "[0, 1]"}), anchor={x: 5})


def test_the_wrong_variant_must_be_shown_false():
    claim = Claim("c")
    for true_variant in (x**2 + 1, (-1, x**2), {x: "(-9, 9)"}):
        with pytest.raises(CheckFailed, match="not shown false"):
            claim.nonnegative("s", x**2, {x: "[0, 1]"}, wrong=true_variant)
    with pytest.raises(TypeError, match="wrong"):
        claim.nonnegative("s", x**2)
    assert not claim.verdicts
    claim.positive("s", x**2, {x: "(0, 1]"}, wrong={x: "[0, 1]"})
    assert claim.verdicts["s"].rejected.endswith("false at $x = 0$")


@pytest.mark.parametrize("bits", [40, 200])
def test_a_logarithm_near_one_keeps_its_sign(bits):
    t = sqrt(2) / 2**bits
    with pytest.raises(CheckFailed):
        prove(Statement(sp.Abs(2 * log(1 + x) - x), "==", x - 2 * log(1 + x), where={x: t}))
    with pytest.raises(CheckFailed):
        prove(Statement(0, "<=", sp.Min(0, -log(1 + x)), where={x: t}))


def test_a_true_hint_carries_the_proof():
    gap = (x * sp.sin(y) - sp.cos(y)) ** 2
    statement = Statement((x * sp.cos(y) + sp.sin(y)) ** 2, "<=", x**2 + 1)
    assert prove(statement, equals=gap).startswith("the gap equals")


@pytest.mark.usefixtures("_prover_alone")
def test_a_gap_that_vanishes_is_not_strictly_positive():
    lhs = sp.cosh(x) - sp.sinh(x)
    assert prove(Statement(lhs, "<=", exp(-x)))
    with pytest.raises(Undecided):
        prove(Statement(lhs, "<", exp(-x), {x: "[0, 1]"}))


def test_several_cuts_of_several_symbols():
    steps = sp.Piecewise((1, x < 2), (2, x < 3), (3, True)) + sp.Piecewise((0, y < 1), (1, True))
    statement = Statement(steps, "<=", 4, {x: "(1, 4)"})
    assert prove(statement, split={x: [2, 3], y: 1}).count("cases at") == 3
    for cuts in ([3, 2], [1], [4], [5]):
        with pytest.raises(ValueError, match="inside its range"):
            prove(statement, split={y: 1, x: cuts})


def test_a_proof_takes_at_most_four_derivatives():
    assert prove(Statement(a + a**3 / 6, "<", sp.sinh(a)))
    with pytest.raises(Undecided):
        prove(Statement(1 + a**2 / 2 + a**4 / 24, "<", sp.cosh(a)))
