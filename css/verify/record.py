"""A statement as plain data, from which Arb and Coq check it again without the prover.

An expression is a list: its operation's name in sympy, then its arguments. The leaves are
``["Symbol", name]``, ``["Rational", "p", "q"]`` and constants such as ``["Pi"]``. Nothing is
simplified on the way, so the record is the very expression on the badge.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import sympy as sp

from css.verify.prover.domain import Box, Expr

Tree: TypeAlias = list[Any]
Record: TypeAlias = dict[str, Any]


def tree(expr: Expr) -> Tree:
    """An expression as nested lists."""
    if expr.is_Symbol:
        return ["Symbol", expr.name]
    if expr.is_Rational:
        return ["Rational", str(expr.p), str(expr.q)]
    if isinstance(expr, sp.Limit):
        return ["Limit", *map(tree, expr.args[:3]), expr.args[3].name]
    return [type(expr).__name__, *map(tree, expr.args)]


def record(
    relation: str, pairs: list[tuple[Expr, Expr]], box: Box, where: Mapping[Expr, Expr]
) -> Record:
    """For all values in `box`, with the abbreviations in `where`, each pair is in `relation`."""
    return {
        "relation": relation,
        "pairs": [[tree(lhs), tree(rhs)] for lhs, rhs in pairs],
        "domain": [
            {
                "symbol": x.name,
                "integer": bool(x.is_integer),
                "low": tree(span.low),
                "high": tree(span.high),
                "low_closed": bool(span.low_closed),
                "high_closed": bool(span.high_closed),
            }
            for x, span in box
        ],
        "where": [[name.name, tree(meaning)] for name, meaning in where.items()],
    }
