"""Rewrites that keep an expression's value at every point of a box."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.algebra import cancels, elementary, factor, merge_powers, reduce_sines
from css.verify.prover.continuity import KINKED, is_operation
from css.verify.prover.domain import ASSUMED_RANGES, Box, Expr
from css.verify.prover.engine import Prover
from css.verify.prover.guard import guarded
from css.verify.prover.rules import orthants
from css.verify.prover.signs import MINUS, NOT_MINUS, NOT_PLUS, NOT_ZERO, PLUS, ZERO

#: What symbols stand for. A meaning may use other such symbols, but never in a circle.
Meanings: TypeAlias = Mapping[Expr, Expr]

_NONE: Meanings = {}
_HOLDS_FOR = {">": PLUS, ">=": NOT_MINUS, "<": MINUS, "<=": NOT_PLUS, "==": ZERO, "!=": NOT_ZERO}


@guarded
def substitute(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Substitute all values at once. An undefined part makes the whole NaN, even 1/(1/0)."""
    if expr in values or not expr.free_symbols & set(values):
        return values.get(expr, expr)
    if isinstance(expr, sp.Piecewise):
        pairs = [(substitute(e, values), holds.xreplace(values)) for e, holds in expr.args]
        return sp.Piecewise(*pairs)
    if not is_operation(expr):
        return sp.nan
    args = [substitute(arg, values) for arg in expr.args]
    result = sp.nan if sp.nan in args else expr.func(*args)
    undefined = not isinstance(result, sp.Piecewise) and result.has(sp.zoo, sp.oo, -sp.oo, sp.I)
    if not (undefined or result.free_symbols or expr.is_Add or expr.is_Mul):
        # A pole at a disguised zero, which a factor of zero further up would hide.
        undefined = not result.has(sp.Piecewise, sp.Sum) and Prover().obstacle(result, Box())
    return sp.nan if undefined else result


@guarded
def defined(expr: Expr, box: Box, prover: Prover, meanings: Meanings = _NONE) -> Expr:
    """`expr` resolved, once every part of it is shown to be defined on the box."""
    expr = resolve(expr, box, prover, meanings)
    prover.require_defined(expr, box)
    return expr


@guarded
def resolve(expr: Expr, box: Box, prover: Prover, meanings: Meanings = _NONE) -> Expr:
    """Write out `meanings`, carry out derivatives and sums, and choose the branches.

    Sympy simplifies as it rebuilds, so that exp(log x) becomes x. A part that could vanish in
    this way is first shown to be defined.
    """

    def resolved(part: Expr) -> Expr:
        return resolve(part, box, prover, meanings)

    if not expr.args:
        return resolved(meanings[expr]) if expr in meanings else expr
    if isinstance(expr, sp.Piecewise):
        for value, condition in expr.args:
            if _holds(condition, box, prover, meanings):
                return resolved(value)
        raise Undecided(f"no branch of {expr} covers the domain")
    if isinstance(expr, sp.Sum):
        return _sum(expr, box, prover, meanings)
    if isinstance(expr, sp.Derivative):
        return _derivative(expr, box, prover, meanings)
    if not is_operation(expr):
        raise Undecided(f"{expr} is not an expression that the checker can evaluate")
    args = list(map(resolved, expr.args))
    kinked = isinstance(expr, KINKED)
    if kinked or tuple(args) != expr.args:
        for arg in args:
            prover.require_defined(arg, box)
    if kinked:
        if isinstance(expr, sp.Abs):
            return side * args[0] if (side := prover.one_signed(args[0], box)) else sp.Abs(args[0])
        for arg in args:
            gaps = (arg - other if isinstance(expr, sp.Max) else other - arg for other in args)
            if all(prover.one_signed(gap, box) == 1 for gap in gaps):
                return arg
    return expr if tuple(args) == expr.args else expr.func(*args)


def _used(expr: Expr, meanings: Meanings) -> set[Expr]:
    """The symbols with meanings that `expr` uses, directly or through others."""
    direct = expr.free_symbols & set(meanings)
    return set(direct).union(*(_used(meanings[x], meanings) for x in direct))


def _may_be(index: Expr, low: Expr, high: Expr, box: Box, prover: Prover) -> bool:
    """Whether each value of the index has what sympy assumed as it simplified the terms."""
    spans = [span for kind, span in ASSUMED_RANGES.items() if index.assumptions0.get(kind)]
    margins = [margin for span in spans for end in (low, high) for margin in span.margins(end)]
    whole = all(
        term.is_Integer or (term.is_Symbol and term.is_integer) for term in sp.Add.make_args(low)
    )
    return (whole or not index.is_integer) and all(
        prover.shows(margin, box, NOT_MINUS if closed else PLUS) for margin, closed in margins
    )


def _sum(expr: Expr, box: Box, prover: Prover, meanings: Meanings) -> Expr:
    (index, *ends), inner = expr.limits[-1], expr.limits[:-1]
    low, high = (defined(end, box, prover, meanings) for end in ends)
    if not ((high - low).is_Integer and high - low >= 0) or low.has(index):
        raise Undecided(f"{expr} has no fixed number of terms; check its terms instead")
    term = sp.Sum(expr.function, *inner) if inner else expr.function
    parts = [term, *(meanings[x] for x in _used(term, meanings))]
    if low.free_symbols and any(part.has(sp.Derivative) for part in parts):
        raise Undecided(f"the index of {expr} would be differentiated along with its start")
    if any(index in meanings[x].free_symbols for x in _used(term, meanings) - {index}):
        raise Undecided(f"{index} is both the index of {expr} and a symbol outside it")
    if not _may_be(index, low, high, box, prover):
        raise Undecided(f"the index of {expr} may leave the set that it is declared to lie in")
    indices = (low + k for k in range(high - low + 1))
    return sp.Add(*(defined(term, box, prover, {**meanings, index: k}) for k in indices))


def _derivative(expr: Expr, box: Box, prover: Prover, meanings: Meanings) -> Expr:
    parts = [expr.expr, *(meanings[x] for x in _used(expr.expr, meanings))]
    # A branch chosen on the box says nothing of the slope just across its boundary.
    if any(part.has(sp.Piecewise, *KINKED) for part in parts):
        raise Undecided(f"{expr.expr} may have a kink; differentiate each branch")
    inner = resolve(expr.expr, box, prover, meanings)
    for x in expr.variables:
        if x.is_integer or not x.is_Symbol or x in meanings:
            raise Undecided(f"{x} does not vary over the reals, so {expr} has no meaning")
        prover.require_defined(inner, box, smooth_in=x)
        inner = sp.diff(inner, x)
    return inner


def _holds(condition: Expr, box: Box, prover: Prover, meanings: Meanings) -> bool:
    if condition in (sp.true, sp.false):
        return bool(condition)
    if isinstance(condition, sp.And | sp.Or):
        parts = [_holds(part, box, prover, meanings) for part in condition.args]
        return all(parts) if isinstance(condition, sp.And) else any(parts)
    if condition.is_Relational:
        lhs, rhs = (defined(side, box, prover, meanings) for side in condition.args)
        signs, wanted = prover.sign(lhs - rhs, box), _HOLDS_FOR[condition.rel_op]
        if signs <= wanted or not signs & wanted:
            return signs <= wanted
    raise Undecided(f"{condition} may change on the domain; give split= at its boundary")


@guarded
def separate(expr: Expr, box: Box, prover: Prover) -> Expr:
    """Split logarithms and powers over factors whose signs are known, so that like parts meet."""

    def split(node: Expr) -> Expr:
        is_log = isinstance(node, sp.log)
        pieces, signs = [], 1
        for part in sp.Mul.make_args(factor(node.args[0])):
            base, power = part.as_base_exp()
            side = prover.one_signed(base, box)
            nonzero = 0 not in prover.sign(base, box)
            if not nonzero and (is_log or not prover.shows(power * node.exp, box, PLUS)):
                return node
            if side != 1 and not power.is_Integer or (side == 0 and power % 2):
                return node
            signs *= side**power if side == -1 else 1
            pieces.append((side * base if side else sp.Abs(base), power))
        if signs != 1:
            return node
        if is_log:
            return sp.Add(*(k * sp.expand_log(sp.log(b), factor=True) for b, k in pieces))
        return sp.Mul(*(b ** (k * node.exp) for b, k in pieces))

    mark = len(prover.methods)
    result = expr.replace(
        lambda e: isinstance(e, sp.log) or (e.is_Pow and not e.exp.is_Integer), split
    )
    del prover.methods[mark:]
    return result


@guarded
def vanishes(expr: Expr, box: Box, prover: Prover, thorough: bool = True) -> bool:
    """Whether `expr`, known to be defined on the box, can be shown to be zero on all of it."""

    def separated(e: Expr) -> Expr:
        return separate(e, box, prover)

    rewrites: list[Callable[[Expr], Expr]] = [
        lambda e: e,
        separated,
        merge_powers,
        lambda e: separated(elementary(e)),
        merge_powers,
        reduce_sines,
    ]
    for rewrite in rewrites:
        if cancels(expr := rewrite(expr)):
            return True
    if not thorough:
        return False
    return prover.sign(expr, box) == ZERO or all(
        vanishes(sp.S(expr.xreplace(values)), face, prover, thorough=False)
        for values, face in orthants(box.around(expr))
    )
