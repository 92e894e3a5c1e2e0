"""The second evaluation of the badges accepts true statements, and nothing else."""

import subprocess
import sys
from pathlib import Path

import pytest
import recheck as package
import sympy as sp
from recheck import recheck
from sympy import (
    Abs,
    Derivative,
    Integral,
    Limit,
    Max,
    Min,
    Piecewise,
    Rational,
    Sum,
    besseli,
    cos,
    cosh,
    erf,
    exp,
    factorial,
    floor,
    gamma,
    harmonic,
    log,
    oo,
    pi,
    sin,
    sinh,
    sqrt,
    tanh,
)

x, y, a = sp.symbols("x y a", real=True)
n, k = sp.symbols("n k", integer=True)
LINE, POSITIVE, UNIT = "(-oo, oo)", "(0, oo)", "(0, 1)"
TINY = Rational(1, 10**9)
ZERO = log(6) - log(2) - log(3)  # sympy leaves it standing
QUOTIENT = (log(6 + x) - log(2) - log(3)) / x
BELL = exp(-(x**2) / 2) / sqrt(2 * pi)
MANY = sp.symbols("s:12", real=True)


def tree(expr):
    expr = sp.sympify(expr)
    if expr.is_Symbol:
        return ["Symbol", expr.name]
    if expr.is_Rational:
        return ["Rational", str(expr.p), str(expr.q)]
    if isinstance(expr, Limit):
        return ["Limit", *map(tree, expr.args[:3]), expr.args[3].name]
    return [type(expr).__name__, *map(tree, expr.args)]


def record(left, relation, right, domain=None, where=None):
    ranges = []
    for symbol, text in (domain or {}).items():
        low, high = map(tree, text[1:-1].split(", "))
        closed = {"low_closed": text[0] == "[", "high_closed": text[-1] == "]"}
        name = {"symbol": symbol.name, "integer": bool(symbol.is_integer)}
        ranges.append({**name, "low": low, "high": high, **closed})
    return {
        "relation": relation,
        "pairs": [[tree(left), tree(right)]],
        "domain": ranges,
        "where": [[name.name, tree(meaning)] for name, meaning in (where or {}).items()],
    }


def problem(*statement):
    return recheck(record(*statement)).problem


IDENTITIES = [
    (cosh(x) ** 2 - sinh(x) ** 2, 1, {x: "[-50, 50]"}),
    (log(x * y) - log(x) - log(y), 0, {x: POSITIVE, y: POSITIVE}),
    (sqrt(2 - x**2) ** 3, (2 - x**2) * sqrt(2 - x**2), {x: "[0, sqrt(2)]"}),
    (gamma(n + 1), factorial(n), {n: "[0, oo)"}),
    (cos(pi * n) ** 2, 1, {n: LINE}),
    (floor(n / 2) + floor((n + 1) / 2), n, {n: "(-oo, 7)"}),
    (harmonic(n + 1) - harmonic(n), 1 / (n + 1), {n: "[0, oo)"}),
    (harmonic(n + 1, 2) - harmonic(n, 2), (n + 1) ** -2, {n: "[0, oo)"}),
    (besseli(Rational(1, 2), x), sqrt(2 / (pi * x)) * sinh(x), {x: "(0, 100)"}),
    (Max(x, y) - Min(x, y), Abs(x - y), {x: LINE, y: LINE}),
    (Piecewise((1, x < sqrt(2)), (x, True)), x, {x: "[sqrt(2), 2]"}),
    (Piecewise((x, (x > 0) & (x < 2)), (0, True)), x, {x: UNIT}),
    (Derivative(x**x, x), x**x * (1 + log(x)), {x: "(0, 100)"}),
    (Derivative(x**3 * y**2, x, x, y), 12 * x * y, {x: LINE, y: LINE}),
    (Derivative(Abs(x) ** 3, x, x), 6 * x, {x: POSITIVE}),
    (Derivative(Sum(x**k, (k, 0, 2)), x), 1 + 2 * x, {x: POSITIVE}),
    (Sum(k**2, (k, 1, n)), n * (n + 1) * (2 * n + 1) / 6, {n: "[0, oo)"}),
    (Sum(x**k / factorial(k), (k, 0, oo)), exp(x), {x: LINE}),
    (Sum(k**-2, (k, 1, oo)), pi**2 / 6, {}),
    (Limit(QUOTIENT, x, 0), Rational(1, 6), {}),
    (Limit((1 + a / x) ** x, x, oo), exp(a), {a: LINE}),
    (Limit(1 + 1 / sqrt(log(x)), x, oo), 1, {}),
    (Limit(x * log(x), x, 0), 0, {}),
    (Limit(Abs(x) / x, x, 0, "-"), -1, {}),
    (Limit(tanh(x), x, -oo), -1, {}),
    (Integral(BELL * exp(a * x), (x, -oo, oo)), exp(a**2 / 2), {a: LINE}),
    (Integral(BELL * x, (x, -oo, oo)), 0, {}),
    (Integral(BELL * Abs(x - 1), (x, -oo, oo)), erf(1 / sqrt(2)) + 2 * BELL.subs(x, 1), {}),
    (Integral(exp(x), (x, -oo, a)), exp(a), {a: LINE}),
    (Integral(x**-2, (x, 1, oo)), 1, {}),
    (Integral(1 / sqrt(1 - x**2), (x, -1, 1)), pi, {}),
    (Integral(log(x), (x, 1, 0)), 1, {}),
    (Integral(QUOTIENT.diff(x), (x, 0, 1)), log(Rational(7, 6)) - Rational(1, 6), {}),
]


@pytest.mark.parametrize(("left", "right", "domain"), IDENTITIES, ids=str)
def test_an_identity_passes_and_a_slight_change_to_it_fails(left, right, domain):
    assert problem(left, "==", right, domain) is None
    assert "relation == fails" in problem(left, "==", right + TINY, domain)
    assert problem(left, "<", right, domain)


@pytest.mark.parametrize(
    "f",
    [exp, log, sin, cos, sp.tan, sp.atan, sinh, cosh, tanh, erf, sp.erfc, gamma, sp.loggamma]
    + [factorial, lambda u: besseli(Rational(3, 2), u), lambda u: 2**u],
)
def test_second_derivatives_agree_with_sympy(f):
    inner = f(x**2 + x)
    assert problem(Derivative(inner, x, 2), "==", inner.diff(x, 2), {x: "[1/8, 3/4]"}) is None


@pytest.mark.parametrize(
    ("left", "relation", "right", "domain"),
    [
        (1 + x, "<=", exp(x), {x: LINE}),
        (log(1 + x), "<", x, {x: POSITIVE}),
        (x**2, "<=", 2, {x: "[0, sqrt(2)]"}),
        (x**2, "<", 2, {x: "[0, sqrt(2))"}),
        (x * y, "<=", y**2, {y: POSITIVE, x: "[0, y]"}),
        (1, "<=", y, {y: POSITIVE, x: "[1, y]"}),
        (n, "<=", n**2, {n: LINE}),
        (Abs(n), "<=", 2, {n: "(-3, 3)"}),
        (sum(MANY) ** 2, "<=", 12 * sum(s**2 for s in MANY), dict.fromkeys(MANY, LINE)),
    ],
    ids=str,
)
def test_an_inequality_passes_at_every_point_and_fails_reversed(left, relation, right, domain):
    assert recheck(record(left, relation, right, domain)) == package.Finding(None, 150)
    assert "fails at" in problem(right, relation, left, domain)


@pytest.mark.parametrize(
    ("left", "value"),
    [
        (Limit(log(log(x)), x, oo), oo),
        (Limit(exp(x) / x, x, oo), oo),
        (Limit(log(x - 1), x, 1), -oo),
        (Limit((1 - tanh(100 * pi)) / x, x, 0), oo),
        (Integral(1 / x, (x, 0, 1)), oo),
        (Integral(-1 / (x * log(x)), (x, 2, oo)), -oo),
    ],
    ids=str,
)
def test_an_infinite_value_passes_with_its_own_sign_alone(left, value):
    assert problem(left, "==", value) is None
    assert problem(left, "==", -value)
    assert problem(left, "==", 0)


@pytest.mark.parametrize(
    "statement",
    [
        (Limit(QUOTIENT, x, 0), "==", -oo),
        (x / (1 + sqrt(2) - sqrt(3 + 2 * sqrt(2) - x)), "<=", 10**7 * x, {x: UNIT}),
        (Max(cosh(a), exp(a) / 2), "<=", exp(a) / 2, {}, {a: 100 * pi}),
        (Max(cosh(a), exp(a) / 2), "<=", exp(a) / 2, {}, {a: 3000 * pi}),
        (cosh(a), "<=", exp(a) / 2, {a: "[1000, 1001]"}),
        (Integral(QUOTIENT.diff(x), (x, 0, 1)), "==", oo),
        (Limit(x / (x + 10**100), x, oo), "==", 0),
        (log(x), "<=", 60, {x: POSITIVE}),
        (1 / (1 - x), "<=", 10**20, {x: UNIT}),
        (0, "<", x**2, {x: LINE}),
        (x, "<", 1, {x: "(0, 1]"}),
        (MANY[7], "<=", 10**9 + sum(s**2 for s in MANY[:7]), dict.fromkeys(MANY, LINE)),
    ],
    ids=str,
)
def test_a_false_statement_is_refuted(statement):
    assert " fails " in problem(*statement)


def test_a_problem_names_the_point_and_both_sides():
    assert problem(x + 1, "<=", 2 * x, {x: "[1/2, 1]"}) == (
        "The relation <= fails at x = 1/2: the left side is 3/2, the right side is 1, and they "
        "differ by 1/2."
    )


def test_every_pair_is_checked():
    both = record(x, "<=", x + 1, {x: LINE})
    both["pairs"].append([tree(x), tree(x - 1)])
    assert " fails " in recheck(both).problem


@pytest.mark.parametrize(
    ("left", "domain"),
    [
        (1 / x, {x: "[0, 1]"}),
        (1 / (x - 1), {x: POSITIVE}),
        (log(x), {x: "[0, 1]"}),
        (sqrt(x), {x: LINE}),
        (gamma(n), {n: "[0, 5]"}),
        (Piecewise((1, x > 0)), {x: LINE}),
        (Derivative(log(x), x), {x: "(-2, -1)"}),
        (Limit(Abs(x) / x, x, 0, "+-"), {}),
        (Integral(log(x), (x, -1, 2)), {}),
    ],
    ids=str,
)
def test_an_undefined_value_is_a_problem(left, domain):
    assert "undefined" in problem(left, "<", oo, domain)


@pytest.mark.parametrize(
    "statement",
    [
        (ZERO, "<", 0),
        (0, "<=", ZERO**-2),
        (x**2, "<", 2, {x: "[0, sqrt(2)]"}),
        (0, "<=", (x**2 - 2) ** -2, {x: "[0, sqrt(2)]"}),
        (Derivative(Abs(x), x), "<=", 1, {x: "[0, 1]"}),
        (Limit(sin(pi * x), x, oo), "==", 0),
        (Limit(x * sin(x), x, oo), "==", oo),
        (Integral((x - Rational(1, 3)) ** -2, (x, 0, 1)), "==", Rational(-9, 2)),
        (Integral(x, (x, -oo, oo)), "==", 0),
        (Sum(1 / k, (k, 1, oo)), "<=", 100),
        (Sum((-1) ** k, (k, 0, oo)), "==", 0),
    ],
    ids=str,
)
def test_what_cannot_be_decided_is_a_problem(statement):
    assert "cannot decide" in problem(*statement)


def test_an_empty_domain_is_a_problem():
    assert problem(0, "<=", 1, {y: UNIT, x: "[2, y]"}).startswith("Only 0 of 150 points")


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ((Piecewise((0, x > 0), (sp.airyai(x), True)), "<=", 1, {x: POSITIVE}), "airyai"),
        ((Derivative(floor(x), x), "==", 0, {x: UNIT}), "derivative of floor"),
        ((Integral(floor(x), (x, 0, 1)), "==", 0), "floor under an integral"),
        ((x, "<=", x + 1), "symbol x"),
        ((0, "!=", 1), "relation !="),
    ],
    ids=str,
)
def test_what_is_not_understood_is_a_problem(statement, name):
    assert name in problem(*statement)


def test_it_shares_no_code_with_the_prover():
    statement = record(Integral(BELL, (x, -oo, oo)), "==", Limit(tanh(y), y, oo))
    script = (
        "import sys; sys.modules.update(css=None, sympy=None, mpmath=None)\n"
        f"from recheck import recheck; print(recheck({statement}))"
    )
    folder = Path(package.__file__).parents[1]
    run = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert run.stdout == "Finding(problem=None, points=1)\n", run.stderr


def test_a_bessel_function_of_huge_order_is_left_undecided():
    ratio = besseli(x / 2, sqrt(x)) / besseli(x / 2 - 1, sqrt(x))
    assert problem(ratio, "<", 1, {x: "[2, oo)"}) is None
    assert "cannot decide" in problem(ratio, "<", 1, None, {x: 2**70})
