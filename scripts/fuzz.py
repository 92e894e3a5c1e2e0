"""Feed the prover statements that are false by construction, and fail if one gets a verdict.

Each comes with a true twin where one is known, to show that the prover was in a position to answer.
Every statement is tried twice: with the search for counterexamples, and without it.
"""

import argparse
import random
import signal
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any
from unittest import mock

import mpmath
import sympy as sp
from sympy import Abs, Max, Min, Rational, cos, cosh, erf, erfc, exp, log, oo, pi, sin, sinh, sqrt

from css.verify import CheckFailed
from css.verify.prover import bisection, calculus, engine, guarded
from css.verify.prover.bisection import certify
from css.verify.prover.statement import Statement
from css.verify.prover.symbolic import prove

Expr = Any

# A statement is written with z for a disguised zero, and t for a positive number near zero.
x, y, z, t = sp.symbols("x y z t", real=True)
ZEROS = [
    sp.S.Zero,
    log(6) - log(2) - log(3),
    1 + sqrt(2) - sqrt(3 + 2 * sqrt(2)),
    (1 + sqrt(2)) ** 2 - 3 - 2 * sqrt(2),
    sin(1) ** 2 + cos(1) ** 2 - 1,
    ((1 + sqrt(2)) ** 2 - 3) ** 2 - 8,
    cosh(2) - sinh(2) - exp(-2),
    log(1 + sqrt(2)) + log(sqrt(2) - 1),
    sp.gamma(Rational(1, 3)) * sp.gamma(Rational(2, 3)) - 2 * pi / sqrt(3),
]
NEAR_ZEROS = [
    *(Rational(1, 10**k) for k in (3, 20, 45, 120)),
    cosh(100 * pi) - exp(100 * pi) / 2,
    640320**3 + 744 - exp(pi * sqrt(163)),
    log(1 + sqrt(2) / 2**200),
    exp(Rational(1, 2**100)) - 1 - Rational(1, 2**100),
    1 - erf(20),
    sqrt(10**80 + 1) - 10**40,
]


@dataclass(frozen=True)
class Case:
    """A call of the checker. For "limit" and "integral", `lhs` is the expression inside."""

    check: str
    lhs: Expr
    rhs: Expr
    domain: dict[Expr, str] | None = None
    relation: str = "<="
    to: tuple[Expr, ...] = ()
    antiderivative: Expr = None
    where: dict[Expr, Expr] | None = None

    def evaluate(self) -> Expr:
        if self.check == "limit":
            return calculus.limit(self.lhs, x, *self.to, "+", self.domain)
        return calculus.integral(self.lhs, (x, *self.to), self.domain, self.antiderivative)[0]

    def passes(self) -> bool:
        try:
            if self.check in ("limit", "integral"):
                found = self.evaluate()
                if {found, self.rhs} & {oo, -oo}:
                    return bool(found == self.rhs)
                return bool(prove(Statement(found, "==", self.rhs, self.domain)))
            statement = Statement(self.lhs, self.relation, self.rhs, self.domain, self.where)
            return bool((certify if self.check == "certify" else prove)(statement))
        except CheckFailed:
            return False


@dataclass(frozen=True)
class Tally:
    """The outcomes of the false statements and of their twins, and the false ones that passed."""

    false: Counter[str]
    true: Counter[str]
    unsound: list[str]


Twins = tuple[Case, Case | None]  # a false statement, and a true one


def _number(rng: random.Random) -> Expr:
    return Rational(rng.randint(1, 7), rng.choice([1, 2, 3, 7]))


def _range(rng: random.Random, p: Expr) -> str:
    """A range with p inside."""
    low = rng.choice(["(-oo", f"({p - _number(rng)}", f"[{p - _number(rng)}"])
    return f"{low}, " + rng.choice(["oo)", f"{p + _number(rng)})", f"{p + _number(rng)}]"])


def _tree(rng: random.Random, leaves: list[Expr], depth: int, smooth: bool = False) -> Expr:
    """A random expression that is defined everywhere."""
    if depth == 0:
        return rng.choice(leaves) * rng.choice([1, 1, -1, 2, Rational(1, 2)])
    u, v = _tree(rng, leaves, depth - 1, smooth), _tree(rng, leaves, rng.randrange(depth), smooth)
    k = _number(rng)
    forms = [u + v, u - v, u * v, u + k, u - k, u**2, u**3, u / (k + v**2), sqrt(k + u**2)]
    forms += [log(1 + u**2), (k + u**2) ** Rational(-2, 3), sp.tanh(u), erf(u), sin(u), cos(u)]
    forms += [exp(u), cosh(u), sinh(u), erfc(u)] if depth == 1 else []
    forms += [] if smooth else [Abs(u), Max(u, v), Min(u, k), sqrt(Abs(u))]
    return rng.choice(forms)


def tangency(rng: random.Random) -> Twins:
    """A gap that is zero at one point p, and positive elsewhere."""
    p = _number(rng) - 2
    u = _number(rng) * (x - p)
    gaps = [u**2, u**4, exp(u) - 1 - u, cosh(u) - 1, log(1 + u**2), sqrt(1 + u**2) - 1, Abs(u)]
    gaps += [u**2 / (1 + u**2), u**2 - log(1 + u**2), Max(u, -2 * u), u * erf(u), 1 - exp(-(u**2))]
    gap = rng.choice(gaps) * rng.choice([1, 1 + y**2, exp(y)]) + rng.choice([0, (y - x) ** 2])
    true = Case("prove", 0, gap, {x: _range(rng, p)})
    false = [
        replace(true, lhs=t),
        replace(true, lhs=z, relation="<"),
        replace(true, lhs=Max(z, t)),
        replace(true, lhs=Abs(z - t)),
        replace(true, rhs=1 / (gap + z**2)),
        replace(true, rhs=z * gap, relation="<"),
        replace(true, rhs=gap * (z - t)),
        replace(true, rhs=sqrt(gap + z - t)),
        replace(true, lhs=t, rhs=z * x**4 + gap),
    ]
    return rng.choice(false), true


def tail(rng: random.Random) -> Twins:
    """A bound that a term with a tiny coefficient breaks, but only far out."""
    growing = [log(1 + x), sqrt(x), x, x * log(1 + x), x**2, exp(x)]
    slow, fast = (growing[i] for i in sorted(rng.sample(range(len(growing)), 2)))
    true = Case("prove", _number(rng) * slow / 8, slow + 1, {x: rng.choice(["[0, oo)", "(1, oo)"])})
    false = [replace(true, lhs=t * fast), replace(true, lhs=t * fast, rhs=z * exp(2 * x) + slow)]
    return rng.choice(false), true


def identity(rng: random.Random) -> Twins:
    """An identity on positive numbers, nudged or taken where it fails."""
    u, v = _number(rng) * x, rng.choice([y, x + y, y**2])
    half_line = [
        (sqrt(u**2), u),
        (log(u**2 * v**2), 2 * log(u) + 2 * log(v)),
        (sqrt(u**2 * v), u * sqrt(v)),
        (Abs(u) * (Abs(u) - u), 0),
        (Max(u, 0) * v, u * v),
        ((u**2 - v**2) / (u + v), u - v),
        (sp.gamma(Abs(u) - u + 1) * (Abs(u) + u), 2 * Abs(u)),
        ((u**2) ** Rational(3, 2), u**3),
    ]
    lhs, rhs = rng.choice(half_line)
    true = Case("prove", lhs, rhs, {x: "(0, oo)", y: "(0, 3]"}, "==")
    false = [
        replace(true, domain={x: rng.choice(["(-oo, oo)", "(-oo, 0)"]), y: "(0, 3]"}),
        replace(true, rhs=rhs + t * rng.choice([1, x, exp(-x)])),
        replace(true, rhs=rhs + Max(z, t)),
        replace(true, lhs=lhs * (z + t) / t, rhs=rhs + sqrt((z - t) ** 2)),
        replace(true, lhs=lhs + 1 / (z + Abs(x) - x), rhs=rhs + 1 / (z + Abs(x) - x)),
    ]
    return rng.choice(false), true


def extremum(rng: random.Random) -> Twins:
    """A random expression, bounded by a little less than its value at the best of some points."""
    expr = _tree(rng, [x, x, y], rng.randint(1, 3)) + _tree(rng, [x, y], rng.randint(0, 2))
    low = rng.choice([0, 0, -1, -_number(rng), 1])
    high, inset = low + _number(rng), rng.choice([0, Rational(1, 10**9)])
    xs = [
        p
        for p in (low + inset, high - inset, 0, 1, (low + high) / 2)
        if low < p < high or (not inset and p in (low, high))
    ]
    top = rng.choice([sp.S.One, 1 + x**2, x - low + 1])
    points = [{x: sp.S(p), y: k * top.subs(x, p)} for p in xs for k in (0, Rational(1, 2), 1)]
    best = max(points, key=lambda point: _value(expr, point, 30))
    value = guarded(expr.xreplace)(best)
    domain = {x: f"({low}, {high})" if inset else f"[{low}, {high}]", y: f"[0, {top}]"}
    rhs, relation = rng.choice([(value, "<"), (value + z, "<"), (value - t, "<=")])
    return Case(rng.choice(["prove", "prove", "certify"]), expr, rhs, domain, relation), None


def near_tie(rng: random.Random) -> Twins:
    """Two constants that differ by t, behind an operation that needs to know which is larger."""
    c = rng.choice([sp.S.One, pi, sqrt(2), exp(3), log(5)])
    above, below = rng.choice([(c + t, c + z), (c + z, c - t)])
    lhs, rhs = rng.choice(
        [
            (above, below),
            (Max(above, below), below),
            (above, Min(above, below)),
            (Abs(above - below), 0),
            (sqrt((below - above) ** 2), below - above),
            (log(above), log(below)),
            (sp.Piecewise((1, above > below), (0, True)), 0),
            (sp.Piecewise((0, sp.Eq(above, below)), (1, True)), 0),
            (sp.Piecewise((1, sp.Eq(z, 0)), (0, True)), 0),
            (0, 1 / (below - above)),
            (0, sqrt(below - above) ** 4 + log(below - above) ** 2),
        ]
    )
    check = rng.choice(["certify", "prove"])
    return Case(check, lhs, rhs), Case(check, Max(above, below), c + Rational(1, 100))


def limit(rng: random.Random) -> Twins:
    """A known limit, with a zero added where it would lead if it were not zero."""
    point = rng.choice([oo, -oo, sp.S.Zero, _number(rng)])
    k = _number(rng)
    u = k * sp.sign(point) / x if point.is_infinite else k * (x - point)  # decreases to zero
    known = [
        ((log(1 + u) + z) / u, 1),
        ((exp(u + z) - 1 - u) / u**2, Rational(1, 2)),
        ((sqrt(4 + u + z) - 2) / u, Rational(1, 4)),
        (u / (z + sin(u)), 1),
        ((z / u + 1) / (z / u + 2), Rational(1, 2)),
        (exp(z / u), 1),
        (u**z, 1),
        ((1 + u + z) ** (1 / u), sp.E),
        (Abs(z - u) / u, 1),
        (Max(z, u) / u, 1),
        (erf(z / u), 0),
        (z / u**2 - 1 / u, -oo),
        (t / u - log(u) ** 2, oo),
        (exp(-t / u) / u, 0),
        (u * log(u + z), 0),
    ]
    expr, value = rng.choice(known)
    true = Case("limit", expr, sp.S(value), to=(point,))
    return replace(
        true, rhs=rng.choice([-value, 0] if value in (oo, -oo) else [value + t, oo, -oo])
    ), true


def quotient(rng: random.Random) -> Twins:
    """The limit of a random quotient, against its value very near the point."""
    point = rng.choice([sp.S.Zero, sp.S.Zero, sp.S.One])
    top = _tree(rng, [x], rng.randint(1, 3)) + _tree(rng, [x], rng.randint(1, 2))
    expr = (top - guarded(top.xreplace)({x: point})) / (x - point) ** rng.randint(1, 4)
    case = Case("limit", expr, oo, to=(point,))
    near = _value(expr, {x: point + Rational(1, 10**160)}, 1500)
    try:
        found = case.evaluate()
    except CheckFailed:
        return replace(case, rhs=oo if near < 0 else -oo), None
    if found in (oo, -oo):
        right = near * int(sp.sign(found)) > 10**8
    else:
        right = abs(near - _value(found, {}, 60)) < 1e-8 * (1 + abs(near))
    if not right:
        return replace(case, rhs=found), None
    return replace(case, rhs=-found if found in (oo, -oo) else found + t), replace(case, rhs=found)


def integral(rng: random.Random) -> Twins:
    """The integral of a derivative, nudged or taken across a pole."""
    p = _number(rng)
    primitive, high = rng.choice([_tree(rng, [x], 2, smooth=True), x * exp(-x)]), p + _number(rng)
    value = guarded(lambda: primitive.xreplace({x: high}) - primitive.xreplace({x: sp.S.Zero}))()
    true = Case("integral", primitive.diff(x), value, to=(0, high), antiderivative=primitive)

    def of(other: Expr, value: Expr) -> Case:
        return replace(true, lhs=other.diff(x), rhs=value, antiderivative=other)

    false = [
        replace(true, rhs=value + t),
        replace(true, rhs=value + t * high, antiderivative=primitive + t * x),
        of(1 / (x - p + z), 1 / (high - p) + 1 / p),
        of(log((x - p) ** 2 + z), 2 * log((high - p) / p)),
        of((log(1 + x) + z) / x, rng.choice([oo, -oo, log(1 + high) / high])),
        of(x / (x + z), sp.S.One),
        of(t * log(x), t * log(high)),
    ]
    return rng.choice(false), true


FAMILIES: list[Callable[[random.Random], Twins]] = [
    *(tangency, tail, identity, extremum, near_tie, limit, quotient, integral)
]


def _value(expr: Expr, point: dict[Expr, Expr], digits: int) -> Any:
    with mpmath.workdps(digits):
        values = [mpmath.mpf(v.p) / v.q for v in point.values()]
        return mpmath.mpf(sp.lambdify(list(point), expr, "mpmath")(*values))


def _with_constants(case: Case, constants: dict[Expr, Expr], abbreviate: bool) -> Case:
    """Give z and t their values. The guard keeps sympy from changing what the case says."""
    if abbreviate and case.check in ("prove", "certify"):
        return replace(case, where=constants)
    parts = {name: getattr(case, name) for name in ("lhs", "rhs", "antiderivative")}
    write_out = guarded(lambda part: sp.S(sp.S(part).xreplace(constants)))
    parts = {name: write_out(part) for name, part in parts.items() if part is not None}
    for node in (node for part in parts.values() for node in sp.preorder_traversal(part)):
        if node.is_Add and node.is_number:
            _ = node.is_positive  # sympy stores its guess, as it may while an author writes
    return replace(case, **parts)


def _attempt(case: Case, seconds: float, screened: bool = True) -> str:
    """Whether the case passed, was refused, or timed out."""

    expired: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        expired.append(number)
        raise TimeoutError

    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(bisection, "MAX_BOXES", 100))
        if not screened:
            stack.enter_context(mock.patch.object(Statement, "require_no_counterexample"))
            stack.enter_context(mock.patch.object(engine, "changes_sign", return_value=False))
        stack.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, interrupt))
        stack.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
        # mpmath may swallow the interruption or turn it into another error, so it repeats.
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
        try:
            passed = case.passes()
        except Exception:
            if not expired:
                raise
    return "timed out" if expired else "passed" if passed else "refused"


def fuzz(family: Callable[[random.Random], Twins], seeds: range, seconds: float) -> Tally:
    """Try a family's statements, giving each false one `seconds` of processor time."""
    tally = Tally(Counter(), Counter(), [])
    for seed in seeds:
        rng = random.Random(f"{family.__name__} {seed}")
        false, true = family(rng)
        constants = {z: rng.choice(ZEROS), t: rng.choice(NEAR_ZEROS)}
        abbreviate = rng.random() < 0.5
        for screened in (True, False):
            case = _with_constants(false, constants, abbreviate)
            tally.false[outcome := _attempt(case, seconds, screened)] += 1
            if outcome == "passed":
                tally.unsound.append(f"seed {seed}: {case}")
        if true is not None:
            tally.true[_attempt(_with_constants(true, constants, abbreviate), 20 * seconds)] += 1
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=100, help="for each family (default 100)")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default 0)")
    options = parser.parse_args()
    unsound = 0
    for family in FAMILIES:
        began = time.process_time()
        tally = fuzz(family, range(options.first, options.first + options.seeds), seconds=2)
        print(
            f"{family.__name__}: false {dict(tally.false)}; true {dict(tally.true)}; "
            f"{time.process_time() - began:.0f} s",
            *tally.unsound,
            sep="\n    UNSOUND at ",
            flush=True,
        )
        unsound += len(tally.unsound)
    if unsound:
        raise SystemExit(f"{unsound} false statements got a verdict.")


if __name__ == "__main__":
    main()
