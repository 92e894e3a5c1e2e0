"""Rules that bound the sign of a sum on a box.

Each rule yields zero or more sets, and each set holds every sign that the sum takes at the points
of the box where it is defined. A rule reduces the question to simpler ones, which it asks `sign`.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import sympy as sp

from css.verify.prover.algebra import factor
from css.verify.prover.domain import ASSUMED_RANGES, NONNEGATIVE, POSITIVE, REALS, Box, Expr, Range
from css.verify.prover.signs import (
    ANY,
    MINUS,
    NOT_MINUS,
    NOT_PLUS,
    NOT_ZERO,
    PLUS,
    ZERO,
    Signs,
    add,
    multiply,
    union,
)

SignOf: TypeAlias = Callable[[Expr, Box], Signs]


def termwise(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """terms of one sign"""
    yield add(sign(term, box) for term in sp.Add.make_args(expr))


def root_count(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """exact counting of real roots"""
    if len(box.ranges) != 1:
        return
    ((x, span),) = box
    low, high = (None if end.is_infinite else end for end in (span.low, span.high))
    poly = expr.as_poly(x)
    if poly is None or not all(c.is_Rational for c in poly.coeffs()):
        return
    if not all(end is None or end.is_Rational for end in (low, high)) or span.low >= span.high:
        return
    if poly.is_ground:
        yield sign(poly.as_expr(), box)
        return
    at_ends = [
        closed
        for end, closed in ((low, span.low_closed), (high, span.high_closed))
        if end is not None and poly.eval(end) == 0
    ]
    if poly.sqf_part().count_roots(low, high) == len(at_ends):
        inside = (span.low + span.high) / 2 if low is not None and high is not None else None
        if inside is None:
            inside = low + 1 if low is not None else high - 1 if high is not None else 0
        yield frozenset({int(sp.sign(poly.eval(inside)))}) | (ZERO if any(at_ends) else frozenset())


def factorise(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """factoring"""
    factored = factor(expr)
    if not factored.is_Add or factored != expr:
        yield sign(factored, box)


def coefficients(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """coefficients of one sign, after a change to nonnegative variables"""

    def on_face(values: dict[Expr, Expr], face: Box) -> Signs:
        top, bottom = sp.together(expr.xreplace(values)).as_numer_denom()
        grouped: dict[Expr, Expr] = {}
        for term in sp.Add.make_args(sp.expand(top, log=False, power_exp=False)):
            constant, rest = term.as_independent(*(s for s, _ in face), as_Add=False)
            grouped[rest] = grouped.get(rest, 0) + constant
        above = add(multiply(sign(c, face), sign(rest, face)) for rest, c in grouped.items())
        below = ANY if above == ANY else sign(bottom, face)
        return ANY if 0 in below else multiply(above, below)

    # A function's value enters as one more variable, known only by its sign.
    while (atom := _first_call(expr)) is not None:
        signs = sign(atom, box)
        kind = "positive" if signs in (PLUS, MINUS) else "nonnegative"
        kind = "real" if signs >= NOT_ZERO else kind
        y = sp.Dummy(**{kind: True})
        expr = expr.xreplace({atom: -y if signs <= NOT_PLUS else y})
        box = Box((*box.ranges, (y, ASSUMED_RANGES[kind])))
    yield union(on_face(values, face) for values, face in orthants(box.around(expr)))


def _first_call(expr: Expr) -> Expr:
    """An outermost function of a variable, or None if the expression is algebraic."""
    return next((e for e in sp.preorder_traversal(expr) if e.is_Function and e.free_symbols), None)


def orthants(box: Box) -> list[tuple[dict[Expr, Expr], Box]]:
    """Cover a box by images of boxes whose ranges are (0, ∞), [0, ∞) or the whole line."""
    faces: list[tuple[dict[Expr, Expr], Box]] = [({}, Box())]
    for x, span in box:
        faces = [
            (values | {x: value}, Box(face.ranges + new))
            for values, face in faces
            for value, new in _charts(x, span.substitute(values))
        ]
    return faces


def _charts(x: Expr, span: Range) -> Iterator[tuple[Expr, tuple[tuple[Expr, Range], ...]]]:
    if span in (REALS, POSITIVE, NONNEGATIVE):
        yield x, ((x, span),)
        return
    from_high = span.low.is_infinite or (span.high_closed and not span.low_closed)
    start, end = (span.high, span.low) if from_high else (span.low, span.high)
    closed = span.low_closed or span.high_closed
    # The NUL keeps the name apart from every user's, and a fixed name lets results be cached.
    s = sp.Symbol(f"{x.name}\0", **{"nonnegative" if closed else "positive": True})
    value = start + sp.sign(end) * s if end.is_infinite else (start + end * s) / (1 + s)
    yield value, ((s, NONNEGATIVE if closed else POSITIVE),)
    if span.low_closed and span.high_closed:
        yield end, ()


def discriminant(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """a quadratic's discriminant"""
    for x, _ in box:
        poly = expr.as_poly(x)
        if poly is not None and poly.degree() == 2:
            a, b, c = poly.all_coeffs()
            if (leading := sign(a, box)) in (PLUS, MINUS):
                yield multiply(leading, add([NOT_MINUS, sign(sp.expand(4 * a * c - b**2), box)]))


def logarithms(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """taking logarithms"""
    atoms = [atom for atom in expr.atoms(sp.exp) if atom.free_symbols]
    marker = sp.Dummy()
    poly = expr.xreplace({atoms[0]: marker}).as_poly(marker) if len(atoms) == 1 else None
    if poly is not None and poly.degree() == 1:
        b, a = poly.all_coeffs()
        if multiply(sign(a, box), of_b := sign(b, box)) == MINUS:
            yield multiply(of_b, sign(atoms[0].exp - sp.log(-a / b), box))


def isolate(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """isolating a root or a modulus"""
    expanded = sp.expand(expr, log=False, power_exp=False)
    roots = {p.base for p in expanded.atoms(sp.Pow) if p.exp.is_Rational and p.exp.q == 2}
    atoms = {sp.Pow(base, sp.S.Half) for base in roots} | expanded.atoms(sp.Abs)
    for atom in sorted(atoms, key=sp.default_sort_key):
        if not atom.free_symbols:
            continue
        marker = sp.Dummy()
        powers = {
            p: marker * p.base ** (p.exp - sp.S.Half)
            for p in expanded.atoms(sp.Pow)
            if atom.is_Pow
            and atom.args == (p.base, sp.S.Half)
            and p.exp.is_Rational
            and p.exp.q == 2
            if p.exp > 0
        }
        poly = expanded.xreplace(powers | {atom: marker}).as_poly(marker)
        if poly is None or poly.degree() != 1:
            continue
        b, a = poly.all_coeffs()  # the sum is a + b·atom, with atom ≥ 0
        of_a, of_b = sign(a, box), sign(b, box)
        for known, gap in ((of_a, a**2 - (b * atom) ** 2), (of_b, (b * atom) ** 2 - a**2)):
            if known <= NOT_MINUS or known <= NOT_PLUS:
                larger = sign(sp.expand(gap, log=False, power_exp=False), box)
                if larger <= NOT_MINUS:  # that term has the larger modulus, so it sets the sign
                    yield known | (larger & ZERO)


def branches(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """each branch of a maximum or minimum"""
    for atom in sorted(expr.atoms(sp.Max, sp.Min), key=sp.default_sort_key)[:1]:
        yield union(sign(expr.xreplace({atom: branch}), box) for branch in atom.args)
        marker = sp.Dummy()
        poly = expr.xreplace({atom: marker}).as_poly(marker)
        if poly is not None and poly.degree() == 1:
            # The sum is any one case plus a multiple of the distance from that branch.
            excess = multiply(sign(poly.LC(), box), NOT_MINUS if atom.func is sp.Max else NOT_PLUS)
            yield from (add([sign(poly.as_expr(branch), box), excess]) for branch in atom.args)


def halves(expr: Expr, box: Box, sign: SignOf) -> Iterator[Signs]:
    """cases on the sign of a variable"""
    if any(not isinstance(call, sp.Abs) for call in expr.atoms(sp.Function) if call.free_symbols):
        return  # derivatives serve these better
    for x, span in box:
        ends = ((span.low, MINUS), (span.high, PLUS))
        if not span.free_symbols and all(
            end.is_infinite or sign(end, box) == wanted for end, wanted in ends
        ):
            right, left = sp.Dummy(nonnegative=True), sp.Dummy(positive=True)
            cases = (
                (right, right, Range(sp.S.Zero, span.high, True, span.high_closed)),
                (left, -left, Range(sp.S.Zero, -span.low, False, span.low_closed)),
            )
            yield union(
                sign(
                    expr.xreplace({x: value}),
                    Box(
                        tuple(
                            (new, part) if s == x else (s, r.substitute({x: value})) for s, r in box
                        )
                    ),
                )
                for new, value, part in cases
            )
            return


RULES = (
    termwise,
    root_count,
    logarithms,
    factorise,
    branches,
    coefficients,
    discriminant,
    isolate,
    halves,
)
# These hand on parts of the sum, which derivatives may decide where algebra did not.
STRUCTURAL_RULES = (termwise, logarithms, factorise, branches, isolate)
