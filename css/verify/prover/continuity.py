"""What each operation asks of its arguments, in order to be real and continuous, or smooth."""

from collections.abc import Callable

import sympy as sp

from css.verify.prover.domain import Expr
from css.verify.prover.signs import NOT_MINUS, NOT_ZERO, PLUS, Signs

SAME_SIGN_AS_ARGUMENT = (sp.sinh, sp.tanh, sp.erf)
ALWAYS_POSITIVE = (sp.exp, sp.cosh, sp.erfc)
KINKED = (sp.Abs, sp.Max, sp.Min)
_ENTIRE = (sp.Add, sp.Mul, sp.sin, sp.cos, *SAME_SIGN_AS_ARGUMENT, *ALWAYS_POSITIVE)
_PARTIAL = (sp.Pow, sp.log, sp.gamma, sp.factorial, sp.besseli, sp.harmonic)


def is_operation(node: Expr) -> bool:
    """Whether the prover knows the outermost operation. An unevaluated log(x, base) is not one."""
    based = isinstance(node, sp.log) and len(node.args) > 1
    return node.func in (*_ENTIRE, *KINKED, *_PARTIAL) and not based


def needs(
    node: Expr, is_positive: Callable[[Expr], bool], smooth_in: Expr = None
) -> list[tuple[Expr, Signs]] | None:
    """Expressions with the signs that they must have, or None if no signs are known to suffice."""
    smooth = smooth_in is not None and node.has(smooth_in)
    if node.is_Symbol or node.is_Rational or node in (sp.pi, sp.E):
        return []
    if not is_operation(node):
        return None
    if isinstance(node, _ENTIRE):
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
    if isinstance(node, sp.besseli) and not (smooth and node.order.has(smooth_in)):
        return [(node.order + 1, PLUS), (node.argument, PLUS)]
    if isinstance(node, sp.harmonic) and len(node.args) == 2 and not smooth:
        return [(node.args[0], NOT_MINUS), (node.args[1] - 1, PLUS)]
    return None
