"""Statements that could be proved only by accident are refused."""

import pytest
import sympy as sp

from css.verify import Claim
from css.verify.prover.domain import Range
from css.verify.prover.statement import Statement

x, y, lam = sp.symbols("x y lambda", real=True)
a = sp.Symbol("a", positive=True)
n = sp.Symbol("n", integer=True)


@pytest.mark.parametrize(
    ("expr", "domain", "message"),
    [
        (0.1 * x, None, "float"),
        (x, {x: sp.Interval(0, 0.68)}, "float"),
        (sp.Symbol("z") ** 2, None, "no range"),
        (x, {x: "[0, typo]"}, "no range"),
        (x + sp.Symbol("x", positive=True), None, "share a name"),
        (a, {a: "[0, 1]"}, "declared positive"),
        (a, {a: "(-1, 1)"}, "declared positive"),
        (a, {x: "(-1, 1)", a: "(x, 2)"}, "declared positive"),
        (sp.Symbol("k", even=True), None, "may assume only"),
        (sp.Symbol("z", nonzero=True), None, "may assume only"),
        (x, {x: "[1, 0]"}, "empty"),
        (x, {x: "(1, 1]"}, "empty"),
        (x, {x: "(oo, oo)"}, "empty"),
        (x, {x: sp.Interval(1, 0)}, "nonempty"),
        (x, {y: "[0, 2]", x: "[y, 1]"}, "empty"),
        (n, {n: "(0, 1)"}, "empty"),
        (x, {x: "[0, y]", y: "[1, 2]"}, "come before"),
        (x, {x: "[0, oo]"}, "must be open"),
        (x, {x: (0, 1)}, "a range is a string"),
        (x >= 0, None, "not a relation"),
        ([x, y], None, "shape"),
        (sp.MatPow(sp.ImmutableMatrix([[x]]), -1), None, "entry by entry"),
    ],
)
def test_bad_statements_are_refused(expr, domain, message):
    with pytest.raises(ValueError, match=message):
        Statement(0, "<=", expr, domain).box()


def test_ranges_are_exact_and_may_name_any_symbol():
    box = Statement(0, "<=", x, {lam: "(0, 0.68]", x: "[0, 1/lambda)"}).box()
    assert (box[lam].high, box[x].high) == (sp.Rational(17, 25), 1 / lam)


def test_an_abbreviation_must_have_the_sign_that_its_symbol_claims():
    with pytest.raises(ValueError, match="declared positive"):
        Statement(sp.sqrt(a**2), "==", a, where={a: x}).box()


def test_a_symbol_that_cancels_out_of_an_abbreviation_keeps_its_range():
    b = sp.Symbol("b", positive=True)
    claim = Claim("c")
    claim.identity("s", a / b, 2, where={a: 2 * b}, wrong=3)
    assert claim.verdicts["s"].conditions[-1] == r"for $b \in \left(0, \infty\right)$"
    claim.at_most("t", x, a / b, {x: "[0, 2]"}, where={a: 2 * b}, wrong={x: "[0, 2 + b]"})


def test_a_cancelled_symbol_does_not_excuse_a_false_sign():
    with pytest.raises(ValueError, match="declared positive"):
        Statement(sp.sqrt(a**2) / x, "==", 1, where={a: x}).box()


def test_an_omitted_symbol_is_shown_with_its_whole_range():
    claim = Claim("c")
    claim.nonnegative("s", a * n**2, wrong=a * n)
    assert claim.verdicts["s"].conditions == (
        r"for $a \in \left(0, \infty\right),\;\; n \in \mathbb{R} \cap \mathbb{Z}$",
    )


def test_a_declared_sign_gives_the_range():
    m, q = sp.Symbol("m", negative=True), sp.Symbol("q", nonpositive=True)
    box = Statement(m, "<", q).box()
    assert (box[m], box[q]) == (Range(-sp.oo, 0), Range(-sp.oo, 0, high_closed=True))


def test_a_matrix_needs_an_entry():
    assert Statement(sp.Matrix([x]), "==", sp.Matrix([y])).pairs() == [(x, y)]
    with pytest.raises(ValueError, match="nonempty shape"):
        Statement(sp.zeros(0, 2), "==", sp.zeros(0, 2)).pairs()
