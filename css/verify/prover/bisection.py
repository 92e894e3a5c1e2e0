"""Certify an inequality by covering its domain with boxes on which interval arithmetic decides."""

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.domain import Box, Expr
from css.verify.prover.engine import Prover
from css.verify.prover.guard import guarded
from css.verify.prover.intervals import Interval, NoEnclosure, enclose, iv
from css.verify.prover.rewriting import defined, resolve
from css.verify.prover.statement import Statement, sizes

MAX_BOXES = 20_000
MAX_DEPTH = 120


@guarded
def certify(statement: Statement) -> str:
    """Certify the statement or raise. Returns the method, in words."""
    if statement.relation not in ("<=", "<"):
        raise ValueError(f'intervals certify only "<=" and "<"; received {statement.relation!r}')
    box = statement.box()
    statement.require_no_counterexample()
    values, start = _hull(box)
    strict, count = statement.relation == "<", 0
    pair: tuple[Expr, ...]
    for pair in statement.pairs():
        if values:  # they may cancel a pole, as x = s·y does in x/y
            pair = tuple(defined(e, box, Prover(), statement.meanings) for e in pair)
        elif any(e.has(sp.Derivative, sp.Sum, sp.Piecewise, *statement.meanings) for e in pair):
            pair = tuple(resolve(e, box, Prover(), statement.meanings) for e in pair)
        lhs, rhs = (sp.S(e.xreplace(values)) for e in pair)
        cells = [({x: v for x, v in start.items() if lhs.has(x) or rhs.has(x)}, 0)]
        while cells:
            cell, depth = cells.pop()
            count += 1
            if _decides(lhs, rhs, cell, strict):
                continue
            if not cell or depth >= MAX_DEPTH or count >= MAX_BOXES:
                near = {str(x): float(v.a) for x, v in cell.items()}
                raise Undecided(
                    f"intervals did not separate the sides near {near}; they cannot where the "
                    "sides touch, are undefined, or both grow without bound"
                )
            x = list(cell)[depth % len(cell)]
            cells += [(cell | {x: half}, depth + 1) for half in _halves(cell[x])]
    method = f"interval arithmetic at {iv.prec} bits"
    if not box.ranges and len(statement.pairs()) == 1:
        return f"{method}; to eight digits, {sizes(lhs, rhs)}"
    return f"{method}, on {count} boxes" if count > len(statement.pairs()) else method


def _decides(lhs: Expr, rhs: Expr, cell: dict[Expr, Interval], strict: bool) -> bool:
    try:
        # Each side must be defined, even where the two share a term that cancels.
        gap = enclose(rhs, cell) - enclose(lhs, cell)
        lowest = gap.a if gap.a > 0 else enclose(rhs - lhs, cell).a
    except NoEnclosure:
        return False
    return bool(lowest > 0 or (not strict and lowest >= 0))


def _hull(box: Box) -> tuple[dict[Expr, Expr], dict[Expr, Interval]]:
    """Write the symbols in terms of ones with constant, closed ranges that cover the box."""
    values: dict[Expr, Expr] = {}
    cell: dict[Expr, Interval] = {}
    for x, span in box:
        low, high = span.low.xreplace(values), span.high.xreplace(values)
        if not span.free_symbols:
            ends = [iv.mpf(float(e)) if e.is_infinite else enclose(e) for e in (low, high)]
            cell[x] = iv.mpf([ends[0].a, ends[1].b])
            continue
        s = sp.Dummy(x.name, nonnegative=True)
        bounded = not (span.low.is_infinite or span.high.is_infinite)
        cell[s] = iv.mpf([0, 1 if bounded else "inf"])
        values[x] = high - s if span.low.is_infinite else low + ((high - low) * s if bounded else s)
    return values, cell


def _halves(span: Interval) -> list[Interval]:
    low, high = span.a, span.b
    if high == iv.inf:
        middle = iv.mpf(0) if low < 0 else (2 * low + 1).a
    elif low == iv.ninf:
        return [-half for half in _halves(-span)]
    else:
        middle = span.mid
    return [iv.mpf([middle, high]), iv.mpf([low, middle])]
