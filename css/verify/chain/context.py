"""The bridge to the prover: each mean, sum, length or cosine becomes one more real symbol."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy as sp

from css.verify.chain.facts import UNIT, Ranges
from css.verify.chain.notation import (
    Defined,
    Inner,
    Norm,
    Operator,
    Term,
    combination,
    is_vector,
)
from css.verify.errors import CheckFailed, Undecided
from css.verify.prover.domain import ASSUMED_RANGES, NONNEGATIVE, REALS, Box, Expr, Range
from css.verify.prover.engine import Prover
from css.verify.prover.rewriting import defined
from css.verify.prover.signs import MINUS, NOT_MINUS, NOT_PLUS, PLUS
from css.verify.prover.statement import Statement, validated
from css.verify.prover.symbolic import prove
from css.verify.record import Record, record

#: An inner product is two lengths and a cosine, with or without its sums split, or any number.
SPLIT, COSINE, OPAQUE = "split", "cosine", "opaque"
_COSINES = Range(sp.S.NegativeOne, sp.S.One, True, True)
_SIGNS = {"positive": PLUS, "negative": MINUS, "nonnegative": NOT_MINUS, "nonpositive": NOT_PLUS}


class Context:
    """The ranges under which one step is checked, and a record of all that was proved there."""

    def __init__(self, ranges: Ranges) -> None:
        self.records: list[Record] = []
        self.points = {x: span.low for x, span in ranges if isinstance(x, Norm) and span == UNIT}
        self._stand_ins: dict[Any, Expr] = {}
        self._ranges: dict[Expr, Range] = {}
        for x, span in ranges:
            if x not in self.points:
                self._ranges[x if x.is_Symbol else self._stand_in(x, span)] = span
        validated(Box(tuple(self._ranges.items())))

    def flatten(self, expr: Expr, form: str = SPLIT) -> Expr:
        """A real expression, with its inner products in this `form`."""
        if expr in self.points:
            return self.points[expr]
        if expr in self._stand_ins:
            return self._stand_ins[expr]
        if is_vector(expr):
            raise ValueError(f"{expr} is a vector, where a number is needed")
        if isinstance(expr, Defined):
            return self.flatten(expr.formula(), form)
        if isinstance(expr, Inner):
            return self._inner(expr, form)
        if isinstance(expr, Operator):
            inside = self.flatten(expr.args[0])
            key = (expr.func, sp.expand(inside))
            return self._stand_in(key, REALS if key in self._stand_ins else self._range_of(inside))
        if isinstance(expr, Term):
            return self._stand_in(expr, NONNEGATIVE if isinstance(expr, Norm) else REALS)
        if isinstance(expr, sp.Derivative | sp.Sum | sp.Integral | sp.Limit) and expr.has(Term):
            raise Undecided(f"the terms in {expr} may vary with its variable")
        if not expr.has(Term, *self.points) and not any(map(is_vector, expr.free_symbols)):
            return expr
        return expr.func(*(self.flatten(arg, form) for arg in expr.args))

    def _inner(self, product: Expr, form: str) -> Expr:
        if form == OPAQUE:
            return self._stand_in(("value", product), REALS)
        first, second = map(combination, product.args)
        if form == SPLIT and len(first) * len(second) > 1:
            parts = (a * b * Inner(x, y) for x, a in first.items() for y, b in second.items())
            return self.flatten(sp.Add(*parts))
        lengths = (self.flatten(Norm(x)) for x in product.args)
        return self._stand_in(("cosine", product), _COSINES) * sp.Mul(*lengths)

    def _stand_in(self, key: Any, span: Range) -> Expr:
        if key not in self._stand_ins:
            self._stand_ins[key] = sp.Dummy(f"[{len(self._stand_ins)}]", real=True)
            self._ranges[self._stand_ins[key]] = span
        return self._stand_ins[key]

    def _range_of(self, inside: Expr) -> Range:
        """A mean or a sum keeps the sign of its terms."""
        signs = Prover().sign(inside, self._box(inside), depth=1)
        return ASSUMED_RANGES[next((k for k, wanted in _SIGNS.items() if signs <= wanted), "real")]

    def _box(self, expr: Expr) -> Box:
        return Box(tuple(self._ranges.items())).around(expr)

    def _forms(self, expr: Expr) -> Iterator[Expr]:
        yield from dict.fromkeys(self.flatten(expr, form) for form in (SPLIT, COSINE, OPAQUE))

    def same(self, first: Expr, second: Expr) -> bool:
        """Whether two expressions, both defined, are equal by plain algebra."""
        if is_vector(first) or is_vector(second):
            return is_vector(first) and is_vector(second) and not combination(first - second)
        gap = sp.expand(self.flatten(first) - self.flatten(second))
        return bool(gap == 0 or sp.expand(sp.together(gap).as_numer_denom()[0]) == 0)

    def require_defined(self, expr: Expr) -> None:
        """Raise unless `expr` is defined, and so is all that stands under its operators."""
        if is_vector(expr):
            for base, coefficient in combination(expr).items():
                self._require_arguments(base)
                self.require_defined(coefficient)
            return
        self._require_arguments(expr)
        for flat in self._forms(expr):
            with suppress(Undecided):
                defined(flat, self._box(flat), Prover())
                return
        raise Undecided(f"could not show {expr} defined on the whole domain")

    def _require_arguments(self, expr: Expr) -> None:
        """An argument may cancel as its parent is flattened, so each is checked alone."""
        if expr.has(Term):
            for arg in expr.args:
                self.require_defined(arg)

    def shows(self, gap: Expr, relation: str = "<=", **hints: Any) -> bool:
        """Whether the prover establishes ``0 relation gap``."""
        for flat in self._forms(gap):
            box = self._box(flat)
            with suppress(CheckFailed):
                prove(Statement(0, relation, flat, dict(box)), **hints)
                if not flat.is_Rational:
                    self.records.append(record(relation, [(sp.S.Zero, flat)], box, {}))
                return True
        return False

    def sign(self, expr: Expr) -> int:
        """1 if `expr` is shown to be ≥ 0, −1 if ≤ 0, and otherwise 0."""
        return next((way for way in (1, -1) if self.shows(way * expr)), 0)

    def require(self, gap: Expr, relation: str, reason: str) -> None:
        if not self.shows(gap, relation):
            raise Undecided(f"could not show 0 {relation} {gap}, {reason}")
