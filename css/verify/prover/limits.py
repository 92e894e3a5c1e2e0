"""Limits that hold for every value of their parameters.

Sympy's limit is only generic: it gives 1 for (a·n + 1)/(a·n + 2), which is wrong at a = 0. So it
is asked only about expressions with no parameter, and the rest is assembled from leading terms.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.asymptotics import MAX_ORDER, h, plain_limit
from css.verify.prover.continuity import needs
from css.verify.prover.domain import POSITIVE, Box, Expr, Range
from css.verify.prover.engine import Prover
from css.verify.prover.rewriting import separate, vanishes
from css.verify.prover.signs import MINUS, NOT_ZERO, PLUS, ZERO, Signs

_AT_INFINITY = {sp.erf: (-1, 1), sp.tanh: (-1, 1), sp.erfc: (2, 0)}
_ONE = sp.S.One


def limit_in_h(expr: Expr, box: Box) -> Expr:
    """The limit as h decreases to zero, at every point of the box, if defined for small h."""
    reason = None
    if expr.free_symbols <= {h}:
        try:
            return plain_limit(expr)
        except Undecided as error:
            reason = error
    for form in _forms(expr, box):
        try:
            return _Leading(box).limit(form)
        except Undecided as error:
            reason = reason or error
    raise Undecided(f"{reason}; change variables, or give the parameters values")


def require_defined_near(expr: Expr, values: Mapping[Expr, Expr], box: Box) -> None:
    """Raise unless `expr`, with these functions of h and the box put in, is defined for small h."""

    def has_sign(part: Expr, wanted: Signs) -> bool:
        return _eventually(sp.S(part.xreplace(values)), box, wanted)

    for node in dict.fromkeys(sp.postorder_traversal(expr)):
        signs = needs(node, lambda power: has_sign(power, PLUS))
        if signs is None or not all(has_sign(*need) for need in signs):
            raise Undecided(f"could not show {node} defined near the limit, for all parameters")


def _eventually(expr: Expr, box: Box, wanted: Signs) -> bool:
    """Whether, at each point of the box, `expr` has a `wanted` sign once h is small enough."""
    prover, with_h = Prover(), Box((*box.ranges, (h, POSITIVE)))
    if prover.shows(expr, with_h, wanted):
        return True
    for form in _forms(expr, box):
        with suppress(Undecided):
            if prover.shows(_Leading(box).term(form)[0], box, wanted - ZERO, derivatives=2):
                return True
    return prover.shows(expr, with_h, wanted, derivatives=2)


def _forms(expr: Expr, box: Box) -> Iterator[Expr]:
    yield expr
    yield sp.together(expr)
    yield sp.expand(separate(expr, Box((*box.ranges, (h, POSITIVE))), Prover()))


class _Leading:
    """Writes an expression as (c + o(1))·scale: c is free of h, and scale > 0 of parameters."""

    def __init__(self, box: Box) -> None:
        self.box, self.prover = box, Prover()

    def limit(self, expr: Expr) -> Expr:
        c, scale = self.term(expr)
        size = plain_limit(scale)
        if not size.is_infinite:
            return c * size
        if self._shows(c, MINUS):
            return -sp.oo
        self._require(c, PLUS)
        return sp.oo

    def term(self, expr: Expr) -> tuple[Expr, Expr]:
        if not expr.has(h):
            self.prover.require_defined(expr, self.box)
            return expr, _ONE
        if expr == h:
            return _ONE, h
        if not (expr.is_Mul or expr.is_Pow) and (taylor := self._taylor(expr)):
            return taylor
        if expr.is_Mul:
            cs, scales = zip(*map(self.term, expr.args), strict=True)
            return sp.Mul(*cs), sp.Mul(*scales)
        if expr.is_Add:
            return self._sum(expr)
        if expr.is_Pow and expr.exp.is_Rational:
            c, scale = self.term(expr.base)
            if not (expr.exp.is_Integer and expr.exp > 0):
                self._require(c, NOT_ZERO if expr.exp.is_Integer else PLUS)
            return c**expr.exp, scale**expr.exp
        if expr.is_Pow:
            return self._exponential(expr.exp * sp.log(expr.base))
        if isinstance(expr, sp.exp):
            return self._exponential(expr.exp)
        if isinstance(expr, sp.log):
            c, scale = self.term(expr.args[0])
            self._require(c, PLUS)
            size = plain_limit(scale)
            if size in (0, sp.oo):
                way = 1 if size else -1
                return sp.S(way), way * sp.log(scale)
            return sp.log(c * size), _ONE
        args = [self.limit(arg) for arg in expr.args]
        if expr.func in _AT_INFINITY and args[0].is_infinite:
            return sp.S(_AT_INFINITY[expr.func][args[0] == sp.oo]), _ONE
        self.prover.require_defined(expr.func(*args, evaluate=False), self.box)
        return expr.func(*args), _ONE

    def _taylor(self, expr: Expr) -> tuple[Expr, Expr] | None:
        y = sp.Dummy(real=True)
        slope = expr.xreplace({h: y})
        origin = Box((*self.box.ranges, (y, Range.point(sp.S.Zero))))
        if self.prover.obstacle(slope, origin, smooth_in=y):
            return None
        for order in range(MAX_ORDER + 1):
            c = slope.xreplace({y: sp.S.Zero}) / sp.factorial(order)
            if not vanishes(c, self.box, self.prover, thorough=False):
                break
            slope = sp.diff(slope, y)
        self.prover.require_defined(c, self.box)
        return c, h**order

    def _sum(self, expr: Expr) -> tuple[Expr, Expr]:
        (total, largest), *rest = map(self.term, expr.args)
        for c, scale in rest:
            ratio = plain_limit(scale / largest)
            total, largest = (c, scale) if ratio.is_infinite else (total + c * ratio, largest)
        return total, largest

    def _exponential(self, exponent: Expr) -> tuple[Expr, Expr]:
        value = self.limit(exponent)
        if value == sp.oo:
            raise Undecided(f"exp({exponent}) grows without bound")
        if value != -sp.oo:
            return sp.exp(value), _ONE
        beats_every_power = plain_limit(-self.term(exponent)[1] / sp.log(h)).is_infinite
        return sp.S.Zero, h**100 if beats_every_power else _ONE

    def _shows(self, c: Expr, wanted: Signs) -> bool:
        return self.prover.shows(c, self.box, wanted, derivatives=2)

    def _require(self, c: Expr, wanted: Signs) -> None:
        if not self._shows(c, wanted):
            raise Undecided(f"the leading coefficient {c} may vanish or have the wrong sign")
