"""Sympy's numerical guesses never reach a verdict, and sympy is left as it was."""

import subprocess
import sys

import pytest
import sympy as sp
from sympy import Rational, exp, log, pi, sqrt

from css.verify import CheckFailed, Undecided
from css.verify.prover import calculus, guarded
from css.verify.prover.bisection import certify
from css.verify.prover.domain import exact
from css.verify.prover.rewriting import substitute
from css.verify.prover.search import sign_at
from css.verify.prover.statement import Statement
from css.verify.prover.symbolic import prove

x, a = sp.symbols("x a", real=True)
ZERO = log(6) - log(2) - log(3)


def test_a_disguised_zero_is_not_a_leading_coefficient():
    quotient = (log(6 + x) - log(2) - log(3)) / x
    assert calculus.limit(quotient, x, 0, "+", None) == Rational(1, 6)
    slope = quotient.diff(x)
    value, _ = calculus.integral(slope, (x, 0, 1), None, quotient)
    assert value == log(7) - log(2) - log(3) - Rational(1, 6)


def test_a_disguised_zero_is_not_a_denominator(monkeypatch):
    monkeypatch.setattr(Statement, "require_no_counterexample", lambda self: None)
    ratio = x / (1 + sqrt(2) - sqrt(3 + 2 * sqrt(2) - x))
    with pytest.raises(Undecided):
        prove(Statement(ratio, "<=", 10**7 * x, {x: "(0, 1)"}))
    assert sign_at(x / (a - log(2) - log(3)), {x: sp.S.Zero, a: log(6)}) is None


@pytest.mark.parametrize("check", [certify, prove])
def test_a_near_tie_does_not_choose_a_branch(check):
    with pytest.raises(CheckFailed):
        check(Statement(sp.Max(sp.cosh(a), exp(a) / 2), "<=", exp(a) / 2, where={a: 100 * pi}))


def test_a_rational_in_disguise_is_not_taken_for_an_irrational():
    eight = ((1 + sqrt(2)) ** 2 - 3) ** 2
    assert sign_at(sp.Piecewise((1, sp.Eq(x, 8)), (-1, True)), {x: eight}) == {1}
    with pytest.raises(Undecided):
        prove(Statement(x ** (a**2), "==", 0, where={x: 0, a: eight - 8}))


def test_substitution_simplifies_only_what_an_enclosure_settles():
    larger = sp.Max(sp.cosh(a), exp(a) / 2)
    assert substitute(larger, {a: pi}) == sp.cosh(pi)
    assert set(substitute(larger, {a: 100 * pi}).args) == {sp.cosh(100 * pi), exp(100 * pi) / 2}


@pytest.mark.parametrize(
    ("constant", "positive", "negative"),
    [(pi - 3, True, False), (3 - pi, False, True), (ZERO, None, None), (x + 1, None, None)],
)
def test_signs_under_the_guard(constant, positive, negative):
    assert guarded(lambda c: (c.is_positive, c.is_negative))(constant) == (positive, negative)


@pytest.mark.parametrize(
    "wrap",
    [lambda e: e, lambda e: {1: [e]}, lambda e: sp.Matrix([e]), lambda e: Statement(e, "<", 0)],
)
def test_a_stored_guess_is_forgotten(wrap):
    constant = ZERO + sp.sin(1) ** 2 + sp.cos(1) ** 2 - 1
    constant._assumptions = {"positive": True}  # as if sympy had guessed so for the author
    assert (
        guarded(lambda held: constant.is_positive)(held=wrap(exp(constant, evaluate=False))) is None
    )
    constant._assumptions = {"positive": True}
    assert guarded(lambda: exact(constant).is_positive)() is None


def test_digits_come_from_enclosures_or_not_at_all():
    digits = guarded(lambda c, n: c.evalf(n))
    assert abs(digits(pi - 3, 20) - Rational("0.14159265358979323846")) < 1e-20
    assert digits(Rational(1, 4), 80) == sp.Float("0.25", 80)
    for constant, n in ((ZERO, 2), (pi, 80), (sp.atan(2), 2), (ZERO + Rational(1, 10**40), 15)):
        with pytest.raises(Undecided):
            digits(constant, n)
    assert digits(sp.cos(ZERO), 40) == sp.Float(1, 40)
    assert guarded(lambda: ZERO.equals(1))() is None


UNCHANGED = """
import sys
import sympy as sp

RULES = '_prop_handler'

def state():
    modules = {n: m for n, m in sys.modules.items() if n.startswith("sympy")}
    owners = [*modules.values(), sp.Basic, sp.Expr, sp.Add, sp.Mul, sp.Pow, sp.Function]
    table = modules["sympy.core.evalf"].evalf_table
    found = {(o, k): v for o in owners for k, v in vars(o).items() if callable(v) or k == RULES}
    return found | {("table", k): v for k, v in table.items()}

def unchanged():
    return all(now.get(key) is value for now in [state()] for key, value in before.items())

sp.pi.evalf()
before = state()
from css.verify import CheckFailed
from css.verify.prover import guarded
from css.verify.prover.statement import Statement
from css.verify.prover.symbolic import prove

print(unchanged(), guarded(unchanged)())
x = sp.Symbol("x", real=True)
prove(Statement(1 + x, "<=", sp.exp(x)))
print(unchanged())
try:
    prove(Statement(1, "<=", x))
except CheckFailed:
    print(unchanged(), (sp.atan(2) - 1).is_positive)
"""


def test_sympy_is_unchanged_by_the_import_and_after_a_check():
    run = subprocess.run([sys.executable, "-c", UNCHANGED], capture_output=True, text=True)
    assert run.stdout.split() == ["True", "False", "True", "True", "True"], run.stderr
