"""What each operation asks of its arguments, in order to be real and continuous, or smooth."""

from collections.abc import Callable

import sympy as sp

from css.verify.prover.domain import Expr
from css.verify.prover.signs import NOT_MINUS, NOT_ZERO, PLUS, Signs

SAME_SIGN_AS_ARGUMENT = (sp.sinh, sp.tanh, sp.erf)
ALWAYS_POSITIVE = (sp.exp, sp.cosh, sp.erfc)
KINKED = (sp.Abs, sp.Max, sp.Min)
_ENTIRE = (sp.Add, sp.Mul, sp.sin, sp.cos, *SAME_SIGN_AS_ARGUMENT, *ALWAYS_POSITIVE)


def needs(
    node: Expr, is_positive: Callable[[Expr], bool], smooth: bool = False
) -> list[tuple[Expr, Signs]] | None:
    """Expressions with the signs that they must have, or None if no signs are known to suffice."""
    if node.is_Symbol or node.is_Rational or node in (sp.pi, sp.E) or isinstance(node, _ENTIRE):
        return []
    if isinstance(node, KINKED):
        return None if smooth else []
    if node.is_Pow:
        if node.exp.is_Integer:
            return [] if node.exp > 0 else [(node.base, NOT_ZERO)]
        return [(node.base, NOT_MINUS if not smooth and is_positive(node.exp) else PLUS)]
    if isinstance(node, sp.log | sp.gamma):
        return [(node.args[0], PLUS)]
    if isinstance(node, sp.factorial):
        return [(node.args[0] + 1, PLUS)]
    if isinstance(node, sp.besseli):
        return [(node.order + 1, PLUS), (node.argument, PLUS)]
    if isinstance(node, sp.harmonic) and len(node.args) == 2 and not smooth:
        return [(node.args[0], NOT_MINUS), (node.args[1] - 1, PLUS)]
    return None
