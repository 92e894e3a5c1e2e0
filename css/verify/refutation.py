"""Refute a printed statement at an explicit point."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp

from css.verify.errors import CheckFailed, Undecided
from css.verify.prover.domain import Box, Expr, Range, exact, latex, parse_box
from css.verify.prover.engine import Prover
from css.verify.prover.rewriting import defined, resolve
from css.verify.prover.search import ALLOWED, contains, sign_at
from css.verify.prover.statement import Statement, point_latex, sizes, validated
from css.verify.variants import variant


def refute(
    statement: Statement, at: Mapping[Expr, Any], given: Sequence[Any], wrong: Any
) -> tuple[tuple[str, ...], str, str]:
    """Show the statement false at the point and its variant true. Returns the badge's text."""
    if statement.relation not in ("<=", "<", "=="):
        raise ValueError(f'relation must be "<=", "<" or "=="; received {statement.relation!r}')
    point = {x: exact(value) for x, value in at.items()}
    for x, value in point.items():
        if value.free_symbols or Prover().obstacle(value, Box()):
            raise ValueError(f"at= takes real numbers; received {x} = {value}")
    hypotheses = _require_hypotheses(statement, point, given)
    lhs, rhs, holds = _evaluate(statement, point)
    if holds:
        raise CheckFailed(f"{statement.lhs} {statement.relation} {statement.rhs} holds at {point}")
    repaired = variant(statement, wrong)
    if not _evaluate(repaired, point)[2]:
        raise CheckFailed(f"the point also refutes the variant {wrong}, which must hold there")
    place = f" at ${point_latex(point)}$" if point else ""
    return (
        (*statement.abbreviations(), *hypotheses, f"is false{place}: {sizes(lhs, rhs)}."),
        "both sides evaluated exactly or in interval arithmetic",
        f"a refutation of ${repaired.latex()}$, which holds there",
    )


def _require_hypotheses(
    statement: Statement, point: dict[Expr, Expr], given: Sequence[Any]
) -> tuple[str, ...]:
    """Raise unless the point meets the statement's hypotheses. Returns them, as text."""
    for condition in given:
        if not isinstance(condition, sp.Le | sp.Lt | sp.Ge | sp.Gt):
            raise ValueError(f"given= takes inequalities in the symbols; received {condition!r}")
    box = validated(parse_box(statement.domain, [*statement.symbols(), *given, *point]))
    if missing := {x for x, _ in box} - set(point):
        raise ValueError(f"at= gives no value for {sorted(map(str, missing))}")
    if not contains(box, point) or any(x.is_integer and not point[x].is_Integer for x in point):
        raise CheckFailed(f"{point} is not shown to lie in the statement's domain")
    for condition in given:
        relation = "<=" if isinstance(condition, sp.Le | sp.Ge) else "<"
        if not _evaluate(Statement(condition.lts, relation, condition.gts), point)[2]:
            raise CheckFailed(f"{point} does not meet the hypothesis {condition}")
    lines = [f"for ${box.latex()}$"] if point else []
    return (*lines, *(f"with ${latex(condition)}$" for condition in given))


def _evaluate(statement: Statement, point: dict[Expr, Expr]) -> tuple[Expr, Expr, bool]:
    if missing := statement.symbols() - set(point):
        raise ValueError(f"at= gives no value for {sorted(map(str, missing))}")
    box, prover = Box(tuple((x, Range.point(value)) for x, value in point.items())), Prover()
    statement.require_abbreviations(box)
    (pair,) = statement.pairs()
    try:
        # Derivatives first, while their variables are still symbols.
        sides = [resolve(e, box, prover, statement.meanings) for e in pair]
        lhs, rhs = (defined(e, Box(), prover, point) for e in sides)
    except Undecided as error:
        raise Undecided(f"could not compare {pair[0]} with {pair[1]}: {error}") from None
    signs = sign_at(rhs - lhs, {})
    if signs is None:
        raise Undecided(f"could not compare {lhs} with {rhs}")
    return lhs, rhs, signs <= ALLOWED[statement.relation]
