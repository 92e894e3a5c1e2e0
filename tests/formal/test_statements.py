"""The generated statements say what the records say. None of this needs Coq."""

import pytest
import sympy as sp

from css.verify.prover.domain import parse_box
from css.verify.record import record
from scripts.formal.errors import Untranslatable
from scripts.formal.statements import proposition, statement_file

x, y = sp.symbols("x y", real=True)


def recorded(lhs, relation, rhs, domain=None, where=None):
    sides = [sp.S(lhs), sp.S(rhs)]
    needed = {s for e in [*sides, *(where or {}).values()] for s in e.free_symbols}
    box = parse_box(domain, needed - set(where or {}))
    return record(relation, [tuple(sides)], box, where or {})


def stated(*args, **options):
    return " ".join(proposition(recorded(*args, **options)).split())


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (1 / x, r"x <> 0 /\ (/ x)"),
        (x**-2, r"x <> 0 /\ (/ (x ^ 2))"),
        (x**3, "(x ^ 3)"),
        (sp.sqrt(x), r"0 <= x /\ (sqrt x)"),
        (x ** sp.Rational(-3, 2), r"0 < x /\ (/ ((sqrt x) ^ 3))"),
        (x ** sp.Rational(1, 3), r"0 < x /\ (Rpower x (1/3))"),
        (x**x, r"0 < x /\ (Rpower x x)"),
        (sp.log(x), r"0 < x /\ (ln x)"),
        (sp.gamma(x), r"0 < x /\ (Gamma x)"),
        (sp.factorial(x), r"0 < (x + 1) /\ (Gamma (x + 1))"),
        (sp.besseli(x, 2), r"-1 < x /\ 0 < 2 /\ (besseli x 2)"),
        (sp.Max(x, 1), "(Rmax 1 x)"),
        (sp.Min(x, 1, sp.erf(x)), "(Rmin 1 (Rmin x (erf x)))"),
        (sp.Abs(x) - sp.Rational(1, 2), "((-1/2) + (Rabs x))"),
        (sp.pi * x, "(PI * x)"),
    ],
)
def test_a_partial_operation_must_be_defined(expr, expected):
    assert stated(expr, "<=", 7) == f"forall x : R, {expected} <= 7"


@pytest.mark.parametrize(
    ("span", "expected"),
    [("[0, 1)", "0 <= x -> x < 1"), ("(0, 1]", "0 < x -> x <= 1"), ("(-oo, 1)", "x < 1")],
)
def test_ranges_keep_their_ends(span, expected):
    assert stated(x, "<", 2, {x: span}) == f"forall x : R, {expected} -> x < 2"


def test_the_end_of_a_range_must_be_defined():
    assert stated(y, "<=", x, {y: "(0, 1/x]"}).startswith(r"(forall x : R, x <> 0) /\ forall x")


def test_an_integer_symbol_ranges_over_the_integers():
    n = sp.Symbol("n", integer=True)
    assert stated(n, "<=", n**2) == "forall n : R, integer n -> n <= (n ^ 2)"


def test_every_pair_is_stated():
    both = recorded(x, "==", x)
    both["pairs"] += recorded(0, "==", 1)["pairs"]
    assert proposition(both).endswith(r"x = x /\ 0 = 1")


def test_abbreviations_are_written_out_before_differentiating():
    a, b = sp.symbols("a b", real=True)
    assert stated(sp.Derivative(b, x), "<=", 1, where={a: x**2, b: sp.exp(a)}) == (
        r"forall x : R, exists value0 : R, is_derive (fun x : R => (exp (x ^ 2))) x value0 /\ "
        "value0 <= 1"
    )


def test_a_differentiated_root_is_defined_near_the_point():
    assert r"(0 < x) /\ exists value0 : R, is_derive2 " in stated(
        sp.Derivative(sp.sqrt(x), (x, 2)), "<=", 0
    )


def test_a_piece_need_only_be_defined_where_it_is_chosen():
    assert stated(sp.Piecewise((sp.log(x), x > 0), (sp.sqrt(-x), True)), "<=", 1) == (
        r"forall x : R, (0 < x -> 0 < x) /\ (~ 0 < x -> 0 <= ((-1) * x)) /\ "
        "(if Rlt_dec 0 x then (ln x) else (sqrt ((-1) * x))) <= 1"
    )


@pytest.mark.parametrize(
    ("lhs", "rhs", "expected"),
    [
        (
            sp.Limit(1 / x, x, 0, "-"),
            -sp.oo,
            r"(at_left 0) (fun x : R => x <> 0) /\ tends (fun x : R => (/ x)) (at_left 0) m_infty",
        ),
        (sp.Limit(x, x, 1, "+"), 2, "tends (fun x : R => x) (at_right 1) (Finite 2)"),
        (sp.Limit(x, x, sp.oo), sp.oo, "tends (fun x : R => x) (Rbar_locally p_infty) p_infty"),
        (
            sp.Integral(1 / x, (x, 1, 2)),
            3,
            r"(forall x : R, Rmin 1 2 <= x <= Rmax 1 2 -> x <> 0) /\ "
            "is_RInt (fun x : R => (/ x)) 1 2 3",
        ),
        (
            sp.Integral(1 / x, (x, 1, sp.oo)),
            3,
            r"(forall x : R, 1 <= x -> x <> 0) /\ "
            "is_RInt_gen (fun x : R => (/ x)) (at_point 1) (Rbar_locally p_infty) 3",
        ),
        (
            sp.Sum(1 / x, (x, 2, sp.oo)),
            3,
            r"(forall index : nat, let x := INR index + (2) in x <> 0) /\ "
            "is_series (fun index : nat => (fun x : R => (/ x)) (INR index + (2))) 3",
        ),
    ],
)
def test_limits_integrals_and_series_must_exist(lhs, rhs, expected):
    assert stated(lhs, "==", rhs) == expected


def test_a_symbol_hides_no_function():
    ln = sp.Symbol("ln", positive=True)
    assert stated(sp.log(ln), "<", ln).endswith("(ln ln') < ln'")


@pytest.mark.parametrize(
    "expr",
    [
        sp.zeta(x),
        sp.Piecewise((1, x > 0)),
        sp.Derivative(sp.Piecewise((1, x > 0), (x, True)), x),
        sp.Derivative(x**4, (x, 3)),
        sp.Limit(sp.Derivative(x**2, x), x, 0),
        sp.Limit(x, x, 0, "+-"),
        sp.Symbol("a", real=True) + sp.Symbol(r"\a", real=True),
        sp.oo,
    ],
    ids=str,
)
def test_what_has_no_faithful_statement_has_none(expr):
    with pytest.raises(Untranslatable):
        stated(expr, "<=", 1)


def test_a_file_leaves_out_only_what_it_cannot_state():
    good, bad = recorded(0, "<", 1), recorded(sp.zeta(x), "<", 1)
    text, left_out = statement_file({"a-b/good": [good], "a/bad": [bad], "a/none": []})
    assert text.count("Definition ") == 1
    assert "Definition a_b__good : Prop :=\n  0 < 1." in text
    assert set(left_out) == {"a/bad", "a/none"}
