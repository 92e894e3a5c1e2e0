"""Continues an integrand to complex balls, where Arb bounds the error of its quadrature."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

from flint import acb, arb

from recheck.balls import Number, ball
from recheck.derivatives import carried_out
from recheck.errors import Unsupported
from recheck.functions import ENTIRE
from recheck.trees import CONDITIONS, TRUE, Tree, add, by_cases, minus, nodes

#: Told that it must be analytic on a ball, it returns no finite value unless it is.
Integrand: TypeAlias = Callable[[acb, bool], acb]
Constant: TypeAlias = Callable[[Tree], Number]

_MEROMORPHIC = (*ENTIRE, "tan", "tanh", "gamma")
_NAN = acb(arb.nan(), arb.nan())


def continued(tree: Tree, x: Tree, constant: Constant) -> Integrand:
    """Return `tree` as a function of `x`. `constant` evaluates the parts that are free of `x`."""
    if x not in nodes(tree):
        value = acb(ball(constant(tree)))
        return lambda z, analytic: value
    name, *args = tree
    match name:
        case "Symbol":
            return lambda z, analytic: z
        case "Derivative":
            return continued(carried_out(tree), x, constant)
        case "AwayFromZero":  # single points do not change an integral
            return continued(args[0], x, constant)
        case "Abs" | "Max" | "Min":
            return continued(by_cases(tree), x, constant)
        case "Piecewise":
            return _piecewise(args, x, constant)
        case "Add" | "Mul":
            fixed = [arg for arg in args if x not in nodes(arg)]
            parts = [(name, *fixed)] * bool(fixed) + [
                arg for arg in args if arg not in fixed
            ]
            join = operator.add if name == "Add" else operator.mul
            return reduce(
                lambda f, g: lambda z, analytic: join(f(z, analytic), g(z, analytic)),
                [continued(part, x, constant) for part in parts],
            )
        case "Pow":
            f, g = (continued(arg, x, constant) for arg in args)
            return lambda z, analytic: f(z, analytic).pow(g(z, analytic), analytic=True)
        case "log":
            f = continued(args[0], x, constant)
            return lambda z, analytic: f(z, analytic).log(analytic=True)
        case "besseli":
            order, f = (continued(arg, x, constant) for arg in args)
            return lambda z, analytic: _besseli(order(z, analytic), f(z, analytic))
        case _ if name in _MEROMORPHIC:
            f, method = continued(args[0], x, constant), getattr(acb, name)
            return lambda z, analytic: method(f(z, analytic))
    raise Unsupported(f"{name} under an integral")


def _besseli(order: acb, z: acb) -> acb:
    entire = order.imag.is_zero() and order.real.is_integer()
    return z.bessel_i(order) if entire or z.real > 0 else _NAN


def _piecewise(pairs: list[Tree], x: Tree, constant: Constant) -> Integrand:
    if not pairs:
        return lambda z, analytic: _NAN
    _, piece, test = pairs[0]
    first = continued(piece, x, constant)
    if test == TRUE:
        return first
    if test[0] not in CONDITIONS:
        raise Unsupported(f"the condition {test[0]} under an integral")
    gap = continued(add(test[1], minus(test[2])), x, constant)
    rest = _piecewise(pairs[1:], x, constant)

    def chosen(z: acb, analytic: bool) -> acb:
        side = gap(z, analytic).real
        if side > 0 or side < 0 or side == 0:
            holds = (side > 0) - (side < 0) in CONDITIONS[test[0]]
            return (first if holds else rest)(z, analytic)
        return (
            _NAN if analytic else acb(first(z, False).real.union(rest(z, False).real))
        )

    return chosen
