"""Wrong variants: the near miss that a check must reject, to show that it can fail."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sympy as sp

from css.verify.errors import CheckFailed
from css.verify.prover.domain import Expr
from css.verify.prover.statement import Statement, point_latex, side

RULE = "a wrong variant changes one side, exchanges the sides, or changes the domain"


def variant(statement: Statement, wrong: Any) -> Statement:
    """The statement with another right side, another pair of sides, or other ranges."""
    if isinstance(wrong, Mapping):
        if strangers := set(wrong) - {x for x, _ in statement.box()}:
            raise ValueError(f"{RULE}; the statement has no symbol {strangers.pop()}")
        return replace(statement, domain={**(statement.domain or {}), **wrong})
    lhs, rhs = wrong if isinstance(wrong, tuple) else (statement.lhs, wrong)
    old, new = (side(statement.lhs), side(statement.rhs)), (side(lhs), side(rhs))
    if new != old[::-1] and not any(_varies(old[::way], new[::way]) for way in (1, -1)):
        raise ValueError(f"{RULE}, and keeps more than a number of the statement; received {wrong}")
    return replace(statement, lhs=lhs, rhs=rhs)


def _varies(old: tuple[Expr, ...], new: tuple[Expr, ...]) -> bool:
    """Whether the first side is kept, and with it something that is particular to the statement."""
    if old[0] != new[0]:
        return False
    return bool(_parts(old[0]) or _parts(old[1]) & _parts(new[1]) or not _parts(old[1]))


def _parts(expr: Expr) -> set[Any]:
    """The symbols, constants and kinds of function in an expression; none in a plain number."""
    calls = expr.atoms(sp.Function, sp.Pow, sp.Max, sp.Min)
    return set(expr.atoms(sp.Symbol, sp.NumberSymbol)) | {call.func for call in calls}


def reject(statement: Statement, wrong: Any) -> str:
    """Show the wrong variant false, and say where, as text with $LaTeX$."""
    return rejection(variant(statement, wrong), wrong)


def rejection(false: Statement, wrong: Any) -> str:
    """Find a counterexample to `false`, the variant that `wrong` describes."""
    point = false.counterexample()
    if point is None:
        raise CheckFailed(
            f"the wrong variant {wrong} was not shown false; it must fail on the domain"
        )
    if point and isinstance(wrong, Mapping):
        return f"the same on a wider domain, false at ${point_latex(point)}$"
    return f"${false.latex()}$, false" + (f" at ${point_latex(point)}$" if point else "")
