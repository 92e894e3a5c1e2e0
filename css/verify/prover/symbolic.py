"""Proofs of identities and inequalities on a whole domain. Each returns its method, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.domain import Box, Expr, Range, exact, latex
from css.verify.prover.engine import MAX_DERIVATIVES, Prover
from css.verify.prover.guard import guarded
from css.verify.prover.rewriting import defined, separate, vanishes
from css.verify.prover.search import ALLOWED
from css.verify.prover.signs import PLUS
from css.verify.prover.statement import Statement, point_latex, side, signed


@guarded
def prove(
    statement: Statement,
    split: Mapping[Expr, Any] | None = None,
    anchor: Mapping[Expr, Any] | None = None,
    equals: Any = None,
) -> str:
    """Prove the statement or raise. Hints only guide the search: each is itself checked."""
    box = statement.box()
    statement.require_no_counterexample()
    names, anchor = signed(box), anchor or {}

    prover = Prover({names[x]: statement.expand(at).xreplace(names) for x, at in anchor.items()})
    cuts = [
        (x, statement.expand(point))
        for x, points in (split or {}).items()
        for point in (points if isinstance(points, list | tuple) else [points])
    ]
    methods = [f"cases at ${point_latex({x: point})}$" for x, point in cuts]
    hint = () if equals is None else (side(equals),)
    pieces = list(_pieces(box, cuts, prover))
    for pair in statement.pairs():
        for piece in pieces:
            # Before the symbols gain signs or values, under which |x|/x or x/(x + y) lose a pole.
            sides = [defined(e, piece, prover, statement.meanings) for e in pair + hint]
            prover.methods.clear()
            pinned, rest = piece.pinned(sp.Tuple(*sides))
            sides = list(pinned.xreplace(names))
            methods += _prove_piece(statement.relation, sides, rest.rename(names), prover)
    return "; ".join(dict.fromkeys(filter(None, methods)))


def _prove_piece(relation: str, sides: list[Expr], box: Box, prover: Prover) -> list[str]:
    lhs, rhs, *hint = sides
    gap, methods = rhs - lhs, []
    if relation == "==":
        if not vanishes(gap, box, prover):
            raise Undecided(f"could not reduce the difference to zero: {gap}")
        return ["the difference reduces to zero in exact algebra"]
    if hint:
        if not vanishes(gap - hint[0], box, prover):
            raise Undecided(f"could not show that the gap {gap} equals {hint[0]}")
        gap, methods = hint[0], [f"the gap equals ${latex(hint[0])}$"]
    wanted = ALLOWED[relation]
    if (
        prover.shows(gap, box, wanted)
        or prover.shows(gap := separate(gap, box, prover), box, wanted)
        or (0 in wanted and vanishes(gap, box, prover, thorough=False))
        or prover.shows(gap, box, wanted, MAX_DERIVATIVES)
    ):
        return methods + (prover.methods or ["the sign of each factor"])
    raise Undecided(f"could not establish the sign of {gap}; try equals=, split= or anchor=")


def _pieces(box: Box, cuts: list[tuple[Expr, Expr]], prover: Prover) -> Iterator[Box]:
    """Partition the box at the cuts, which increase for each symbol."""
    if not cuts:
        yield box
        return
    (x, point), rest = cuts[0], cuts[1:]
    span, order = box[x], [s for s, _ in box]
    if not exact(point).free_symbols <= set(order[: order.index(x)]):
        raise ValueError(f"the split of {x} at {point} may use only symbols listed before {x}")
    prover.require_defined(point, box)
    if not all(prover.shows(margin, box, PLUS) for margin, _ in span.margins(point)):
        raise ValueError(f"splits of {x} must increase, inside its range; received {point}")
    others = [cut for cut in rest if cut[0] != x]
    yield from _pieces(box.replace(x, Range(span.low, point, span.low_closed)), others, prover)
    yield from _pieces(box.replace(x, Range.point(point)), others, prover)
    yield from _pieces(
        box.replace(x, Range(point, span.high, False, span.high_closed)), rest, prover
    )
