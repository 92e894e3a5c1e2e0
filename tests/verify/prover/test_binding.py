"""A bound variable is a plain symbol, and nothing on the badge seems to depend on it unseen."""

import pytest
import sympy as sp
from sympy import Derivative, Sum, oo

from css.verify import CheckFailed, Claim
from css.verify.prover.domain import subscripts

j, k, x, y = sp.symbols("j k x y", real=True)
n, t, V = sp.symbols("n t V_t", positive=True)
i, even = sp.Symbol("i", integer=True), sp.Symbol("k", even=True)
NEXT = sp.Symbol("x_{i+1}", real=True)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("limit", ((1 + 1 / n) ** n, (1 / n, 0), 1), "must be a symbol"),
        ("limit", (V / t, (t, oo), 0), "seem to depend"),
        ("integral", (V, (t, 0, 1), V), "seem to depend"),
        ("identity", (Derivative(t * V, t), V), "seem to depend"),
        ("identity", (Sum(NEXT, (i, 1, 3)), 3 * NEXT), "seem to depend"),
        ("identity", (Sum(x**even, (even, 1, 2)), x + x**2), "may assume only"),
    ],
)
def test_a_misleading_variable_is_refused(method, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(Claim("c"), method)("s", *arguments, wrong=7)


def test_an_index_is_neither_differentiated_nor_captured():
    claim = Claim("c")
    with pytest.raises(CheckFailed):
        claim.identity("s", Sum(Derivative(k * x, x), (k, x, x + 1)), 4 * x + 1, wrong=x)
    with pytest.raises(CheckFailed):
        claim.at_most("s", Sum(j, (j, y, y), (k, 1, 2)), k, {k: "[10, 20]"}, where={y: k}, wrong=-k)
    claim.identity("s", Sum(Derivative(k * x, x), (k, 1, 2)), 3, wrong=2)
    assert claim.verdicts["s"].verdict == "proved"


@pytest.mark.parametrize(
    ("name", "letters"),
    [("x", ""), ("x_i", "i"), ("x_ij", "ij"), ("x_{t+1}", "t"), ("x_min", ["min"])],
)
def test_subscripts(name, letters):
    assert subscripts(sp.Symbol(name)) == set(letters)
