"""Sample points, and the counterexamples confirmed among them."""

import numpy as np
import pytest
import sympy as sp
from sympy import Rational

from css.verify.prover import search
from css.verify.prover.domain import latex, parse_box
from css.verify.prover.sample import Sample, changes_sign, floats
from css.verify.prover.search import contains, counterexample
from css.verify.prover.statement import Statement, sizes

x, y, i = sp.symbols("x y i", real=True)


def box(span):
    return parse_box({x: span}, [])


def visited(span):
    return [point[x] for point in Sample(box(span)).points()]


def rationals(text):
    return set(map(Rational, text.split()))


def test_a_bounded_range_is_sampled_evenly_and_close_to_its_ends():
    simple = rationals("1/2 1/4 3/4 1/3 2/3 1/10 9/10 1/5 2/5 3/5 4/5")
    ends = rationals("0.01 0.99 0.001 0.999 0.000001 0.999999")
    shares = simple | ends | {Rational(k, 40) for k in range(1, 40, 2)}
    assert set(visited("(2, 5)")) == {2 + 3 * share for share in shares}
    assert set(visited("[2, 5]")) == {2, 5} | {2 + 3 * share for share in shares}


def test_an_unbounded_range_is_sampled_over_twelve_orders_of_magnitude():
    offsets = rationals("0.000001 0.001 0.01 0.1 1/4 1/2 3/4 1 3/2 2 3 4 5 7 10 20 50 100 500")
    offsets |= {10**3, 10**4, 10**6}
    assert set(visited("(2, oo)")) == {2 + offset for offset in offsets}
    assert set(visited("(-oo, 2]")) == {2} | {2 - offset for offset in offsets}
    assert set(visited("(-oo, oo)")) == {0} | offsets | {-offset for offset in offsets}


def test_the_sample_is_the_same_in_every_run():
    """A badge names its counterexample, so a build must find the same one each time."""
    assert (
        " ".join(map(str, visited("(0, 1)")[:12]))
        == "1/4 1/2 3/4 2/3 1/3 1/10 3/5 2/5 9/10 4/5 1/5 1/100"
    )


def test_floats_follow_the_exact_points():
    sample = Sample(parse_box({x: "[1, 2]", y: "(x, oo)"}, []))
    expr = sp.Max(x, y) - 2 * sp.Min(x, y) + sp.factorial(x)
    expr += sp.Piecewise((x, x < Rational(3, 2)), (y, True))
    values = floats(expr, dict(sample.values))
    assert len(values) == 600
    for index in (0, 150, 300, 450, 599):
        (point,) = sample.points([index])
        assert values[index] == pytest.approx(float(expr.subs(point)))
    assert np.isnan(floats(sp.floor(x), dict(sample.values))).all()


@pytest.mark.parametrize(
    ("expr", "changes"),
    [
        (x - Rational(1, 2), True),
        (100 * x - 50, True),
        (sp.Piecewise((1, x < Rational(1, 2)), (-1, True)) * Rational("1.05e-6"), True),
        (sp.Piecewise((1, x < Rational(1, 2)), (-1, True)) * Rational("0.95e-6"), False),
        (x + 1, False),
        (x - 2, False),
        (x - Rational(1, 10**7), False),
        ((x - Rational(1, 2)) / 10**9, False),
        (sp.sin(x) ** 2 + sp.cos(x) ** 2 - 1 + (x - Rational(1, 2)) / 10**4, False),
    ],
)
def test_only_a_plain_change_of_sign_ends_a_search(expr, changes):
    assert changes_sign(expr, box("(0, 1)")) is changes


def test_contains():
    inside = [contains(box("(1, 2]"), {x: Rational(k, 2)}) for k in range(1, 6)]
    assert inside == [False, False, True, True, False]


@pytest.mark.parametrize(
    ("lhs", "relation", "rhs", "at"),
    [
        (x, "<=", Rational(9999, 10000), 1),
        (-x, "<=", -Rational(1, 10**7), 0),
        (x + 1, "<", 2, 1),
        (sp.Max(x, Rational(9999, 10000)), "==", Rational(9999, 10000), 1),
        (-sp.Max(x, Rational(9999, 10000)), "==", -Rational(9999, 10000), 1),
        (x + Rational(1, 10**30), "<=", 1, 1),
        (x, "<=", 1, None),
        (x, "<", 2, None),
        (x / 3, "==", x / 3, None),
        (1 / x, "<", 1 / x + 1, None),
    ],
)
def test_counterexamples(lhs, relation, rhs, at):
    found = counterexample(sp.S(lhs), relation, sp.S(rhs), box("[0, 1]"))
    assert found == (None if at is None else {x: at})


@pytest.mark.parametrize(
    ("lhs", "relation", "rhs", "tries"),
    [
        ("1.05e-9", "<=", "0", 6 + 2),  # a clear violation
        ("2", "==", "-2", 6 + 2),
        ("1000000000001", "<=", "1000000000000", 2),  # perhaps rounding
        ("2", "==", "2", 2),
        ("0", "<=", "1.05e-12", 0),  # clearly true
        ("2", "<=", "3", 0),
    ],
)
def test_floats_decide_how_many_points_are_tried_exactly(lhs, relation, rhs, tries, monkeypatch):
    tried = []
    monkeypatch.setattr(search, "_fails_at", lambda *args: tried.append(args))
    counterexample(Rational(lhs), relation, Rational(rhs), box("[0, 1]"))
    assert len(tried) == tries


def test_counterexamples_see_through_sums_and_derivatives():
    def refuted(lhs, rhs):
        return Statement(lhs, "==", rhs).counterexample() is not None

    total, slope = sp.Sum(i * x, (i, 2, 4)), sp.Derivative(x**3, x, 2)
    assert [refuted(total, k * x) for k in (8, 9)] == [True, False]
    assert [refuted(sp.Sum(i * x, (i, 2, 2)), k * x) for k in (1, 2)] == [True, False]
    assert [refuted(slope, k * x) for k in (3, 6)] == [True, False]
    assert not refuted(sp.Sum(x, (i, 4, 2)), x)
    assert refuted(sp.Sum(i * x, (i, -3, -2)), x)
    assert refuted(sp.Sum(i, (i, x, x + 1)), 2 * x)


def test_numbers_are_shown_exactly_or_with_what_is_known():
    shown = [latex(Rational(r)) for r in ("17/25", "1/4", "1/15", "1e-8", "1e-9", "5000001/5")]
    assert shown[:4] == ["0.68", r"\frac{1}{4}", r"\frac{1}{15}", "0.00000001"]
    assert shown[4:] == [r"\frac{1}{1000000000}", r"\frac{5000001}{5}"]
    assert latex(Rational("999999.8")) == "999999.8"
    assert sizes(sp.pi, sp.S.Zero) == "the left side is 3.1415927 and the right side 0.0"
    assert "between -" in sizes(sp.log(6) - sp.log(2) - sp.log(3), sp.S.One)
    assert sizes(sp.S.One, sp.zeta(3)).endswith("zeta(3)")
    assert Statement(0, "<", x).latex() == "x > 0"
    assert Statement(1, "<", x).latex() == "1 < x"
