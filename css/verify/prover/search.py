"""Look for counterexamples: screen many points in floats, then confirm one rigorously."""

from collections.abc import Mapping

import numpy as np

from css.verify.errors import Undecided
from css.verify.prover.domain import Box, Expr
from css.verify.prover.engine import Prover
from css.verify.prover.guard import guarded
from css.verify.prover.intervals import NoEnclosure, enclose
from css.verify.prover.rewriting import resolve, substitute
from css.verify.prover.sample import POINTS, Sample, floats
from css.verify.prover.signs import NOT_MINUS, PLUS, ZERO, Signs

# The signs of rhs − lhs that each relation allows.
ALLOWED: dict[str, Signs] = {"<=": NOT_MINUS, "<": PLUS, "==": ZERO}
CONFIRMATIONS = 6


@guarded
def sign_at(expr: Expr, point: Mapping[Expr, Expr]) -> Signs | None:
    """The sign at a point, found exactly or in intervals; None if undefined or unknown."""
    prover = Prover()
    try:
        value = resolve(substitute(expr, point), Box(), prover)
    except Undecided:
        return None
    if value.free_symbols or prover.obstacle(value, Box()):
        return None
    signs = prover.sign(value, Box())
    return signs if len(signs) == 1 else None


@guarded
def contains(box: Box, point: Mapping[Expr, Expr]) -> bool:
    """Whether the point is shown to lie in the box."""
    for x, span in box:
        for margin, closed in span.margins(x):
            signs = sign_at(margin, point)
            if signs != PLUS and not (closed and signs == ZERO):
                return False
    return True


@guarded
def counterexample(lhs: Expr, relation: str, rhs: Expr, box: Box) -> dict[Expr, Expr] | None:
    """A point of the box at which the relation is certainly false, if one turns up."""
    sample = Sample(box)
    with np.errstate(all="ignore"):
        left, right = (floats(side, sample.values) for side in (lhs, rhs))
        excess = np.abs(left - right) if relation == "==" else left - right
        excess = np.broadcast_to(excess / (1 + np.abs(left) + np.abs(right)), POINTS)
    # Clear violations first; then those that may be rounding, or too small for floats to see.
    for suspects, tries in ((excess > 1e-9, CONFIRMATIONS), (~(excess < -1e-12), 2)):
        for _, point in zip(range(tries), sample.points(np.flatnonzero(suspects)), strict=False):
            if _fails_at(lhs, relation, rhs, point) and contains(box, point):
                return point
    return None


def _fails_at(lhs: Expr, relation: str, rhs: Expr, point: Mapping[Expr, Expr]) -> bool:
    if relation != "<":  # intervals settle it, and spare sympy from proving a gap to be zero
        try:
            values = {x: enclose(value) for x, value in point.items()}
            gap = enclose(rhs, values) - enclose(lhs, values)
            return bool(gap.b < 0 or (relation == "==" and gap.a > 0))
        except NoEnclosure:
            pass
    signs = sign_at(substitute(rhs, point) - substitute(lhs, point), {})
    return signs is not None and not signs & ALLOWED[relation]
