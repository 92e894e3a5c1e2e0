"""Apply a fact inside an expression, wherever the expression is shown to move the right way."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from css.verify.chain.context import Context
from css.verify.chain.facts import Fact
from css.verify.chain.notation import (
    TIME,
    CleanMean,
    Defined,
    Mean,
    Operator,
    Term,
    Total,
    dependence,
    is_vector,
)
from css.verify.prover.domain import Expr

UP, DOWN, EITHER = 1, -1, 0


def applied(fact: Fact, sides: dict[int, Expr], context: Context) -> dict[int, Expr] | None:
    """An `UP` side made no smaller and a `DOWN` side no larger, or None if nothing applies."""
    for rule in _rules(fact, context):
        moved = {way: rule.move(expr, way) for way, expr in sides.items()}
        if moved != sides:
            return {way: sp.S(expr.xreplace(context.points)) for way, expr in moved.items()}
    return None


def _rules(fact: Fact, context: Context) -> Iterator["_Rule"]:
    barred = _barred(fact)
    if fact.relation == "==":
        yield _Rule(fact.lhs, fact.rhs, EITHER, barred, context)
        return
    for old, new, way in ((fact.lhs, fact.rhs, UP), (fact.rhs, fact.lhs, DOWN)):
        # A bound on √d·A is used as a bound on A.
        named, scale = sp.sift(sp.Mul.make_args(old), lambda e: e.has(Defined), binary=True)
        if named and scale and not new.has(Term) and context.shows(sp.Mul(*scale), "<"):
            old, new = sp.Mul(*named), new / sp.Mul(*scale)
        if old.args or (old.is_Symbol and way == UP):  # a bare bound is too common to look for
            yield _Rule(old, new, way, barred, context)


def _barred(fact: Fact) -> tuple[type, ...]:
    """The operators under which a fact cannot be used, because it holds only on an event."""
    if fact.failure != 0:
        return (Operator,)
    return (Mean, CleanMean, Total) if TIME in dependence(sp.Tuple(*fact.expressions())) else ()


@dataclass(frozen=True)
class _Rule:
    """Replace `old` by `new`, which lies `way` from it."""

    old: Expr
    new: Expr
    way: int
    barred: tuple[type, ...]
    context: Context

    def _matches(self, expr: Expr) -> bool:
        if expr == self.old:
            return True
        algebraic = (sp.Add, sp.Mul)
        alike = expr.func == self.old.func or {expr.func, self.old.func} <= {*algebraic}
        return alike and bool(expr.args) and self.context.same(expr, self.old)

    def _enters(self, expr: Expr) -> bool:
        """A bound variable is out of reach."""
        if isinstance(expr, self.barred):
            return False
        return isinstance(expr, sp.Add | sp.Mul | sp.Pow | sp.Function) and not expr.is_Piecewise

    def _occurs(self, expr: Expr) -> bool:
        inside = self._parts(expr) if self._enters(expr) else []
        return self._matches(expr) or any(map(self._occurs, inside))

    def _parts(self, expr: Expr) -> list[Expr]:
        """The arguments, with those that make up `old` in a longer product kept together."""
        if expr.is_Mul and self.old.is_Mul and set(self.old.args) < set(expr.args):
            return [self.old, *(arg for arg in expr.args if arg not in self.old.args)]
        return list(expr.args)

    def move(self, expr: Expr, way: int) -> Expr:
        """An expression that lies `way` from `expr`, or equals it."""
        if self._matches(expr):
            return self.new if self.way in (way, EITHER) else expr
        if not self._occurs(expr):
            return expr
        if self.way == EITHER:
            return expr.func(*(self.move(arg, way) for arg in self._parts(expr)))
        if is_vector(expr):
            return expr
        if isinstance(expr, sp.Add | sp.exp | Operator):
            return expr.func(*(self.move(arg, way) for arg in expr.args))
        if expr.is_Mul:
            return self._product(self._parts(expr), way)
        if isinstance(expr, sp.log):
            inside = self.move(expr.args[0], way)
            return sp.log(inside) if way == UP or self.context.shows(inside, "<") else expr
        if expr.is_Pow and expr.exp.is_Rational:
            way *= UP if expr.exp > 0 else DOWN
            base = self.move(expr.base, way)
            smaller = expr.base if way == UP else base
            if self.context.shows(smaller, "<=" if expr.exp > 0 else "<"):
                return base**expr.exp
        return expr

    def _product(self, factors: list[Expr], way: int) -> Expr:
        for k, factor in enumerate(factors):
            if self._occurs(factor):
                sign = self.context.sign(sp.Mul(*factors[:k], *factors[k + 1 :]))
                factors[k] = self.move(factor, way * sign) if sign else factor
        return sp.Mul(*factors)
