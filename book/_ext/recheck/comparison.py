"""Decides whether two sides are in a relation at one point and one precision."""

from math import prod

from flint import arb, fmpq

from recheck.balls import Number, ball, is_infinite, sign, two_to
from recheck.errors import Undecided
from recheck.evaluation import Values, formula
from recheck.trees import Tree

#: The signs of left minus right for which each relation holds.
RELATIONS = {"<": (-1,), "<=": (-1, 0), "==": (0,)}


def holds(
    relation: str, pair: tuple[Tree, Tree], values: Values, tie_bits: int | None
) -> tuple[bool, Number, Number]:
    """Return whether `relation` holds, and both sides.

    Sides that agree to `tie_bits` count as equal, though never against a strict inequality, which
    more precision might yet confirm.
    """
    left, right = (formula(side)(values) for side in pair)
    if not all(
        isinstance(x, fmpq) or x.is_finite() or is_infinite(x) for x in (left, right)
    ):
        raise Undecided
    if is_infinite(left) or is_infinite(right):
        ranks = [sign(x) if is_infinite(x) else 0 for x in (left, right)]
        return sign(fmpq(ranks[0] - ranks[1])) in RELATIONS[relation], left, right
    gap = left - right
    if tie_bits and relation != "<" and isinstance(gap, arb) and gap.contains(0):
        scale = max(ball(left).abs_lower(), ball(right).abs_lower())
        if scale == 0:
            # The cap keeps huge terms that cancel from hiding an ordinary number.
            scale = min(arb(1), max(_size(side, values) for side in pair))
        if gap.rad() <= scale * two_to(-tie_bits):
            return True, left, right
    return sign(gap) in RELATIONS[relation], left, right


def _size(tree: Tree, values: Values) -> arb:
    """Return how large `tree` would be if its terms did not cancel."""
    if tree[0] == "Add":
        return max(_size(term, values) for term in tree[1:])
    if tree[0] == "Mul":
        return prod(
            (_size(factor, values) for factor in tree[1:]), start=arb(1)
        ).lower()
    value = ball(formula(tree)(values))
    return arb(1) if value.contains(0) and not value.is_zero() else value.abs_lower()
