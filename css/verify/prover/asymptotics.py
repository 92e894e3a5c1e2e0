"""Limits of expressions in one variable, with no parameter.

Sympy is trusted only with powers, exp and log. With other functions it gives wrong answers, such
as 1 for I_{n+1}(n)/I_n(n), which tends to √2 − 1. So each of those is first replaced by an
expansion whose remainder has an unknown, bounded factor, and the limit must not depend on it.
"""

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.domain import Expr
from css.verify.prover.intervals import NoEnclosure, enclose
from css.verify.prover.rules import elementary

MAX_ORDER = 6  # of a Taylor expansion
h = sp.Dummy("h", positive=True)  # every limit is rewritten so that h decreases to zero
_SMOOTH_EVERYWHERE = (sp.sin, sp.cos, sp.erf)


def approach(point: Expr, side: str) -> Expr:
    """A function of h that tends to `point`. It squares h, so that square roots become smooth."""
    if point.is_infinite:
        return sp.sign(point) / h**2
    return point + (h**2 if side == "+" else -(h**2))


def plain_limit(expr: Expr) -> Expr:
    """The limit as h decreases to zero, of an expression known to be defined for small h."""
    expr = elementary(expr)
    bounded = {e: sp.Dummy(real=True) for e in _other_calls(expr)}
    if not bounded:
        return _exp_log_limit(expr)
    expanded = expr.xreplace({call: _expansion(call, theta) for call, theta in bounded.items()})
    thetas = list(bounded.values())
    poly = expanded.as_poly(*thetas)
    if poly is None or any(_exp_log_limit(c) != 0 for powers, c in poly.terms() if any(powers)):
        raise Undecided(f"the limit of {expr} needs more terms of {list(bounded)} than are known")
    return _exp_log_limit(poly.coeff_monomial(1))


def _other_calls(expr: Expr) -> list[Expr]:
    """The functions of h in `expr`, apart from exp and log."""
    calls = expr.atoms(sp.Function, sp.Max, sp.Min) - expr.atoms(sp.exp, sp.log)
    return sorted((call for call in calls if call.has(h)), key=sp.default_sort_key)


def _expansion(call: Expr, theta: Expr) -> Expr:
    """An expression equal to `call` for small h, in which `theta` stays bounded."""
    u = call.argument if isinstance(call, sp.besseli) else call.args[0]
    if [arg for arg in call.args if arg.has(h)] != [u] or _other_calls(u):
        raise Undecided(f"no expansion of {call} is known")
    end = _exp_log_limit(u)
    if isinstance(call, _SMOOTH_EVERYWHERE):
        if not end.is_infinite:
            y = sp.Dummy(real=True)
            slopes = (call.func(y).diff(y, k).subs(y, end) for k in range(MAX_ORDER + 1))
            terms = (c * (u - end) ** k / sp.factorial(k) for k, c in enumerate(slopes))
            return sp.Add(*terms) + theta * (u - end) ** (MAX_ORDER + 1)
        if isinstance(call, sp.erf):
            return sp.sign(end) - sp.exp(-(u**2)) / (u * sp.sqrt(sp.pi)) * (1 + theta / u**2)
        return theta
    if isinstance(call, sp.harmonic) and end == sp.oo:
        return sp.zeta(call.args[1]) + theta * u ** (1 - call.args[1])
    if isinstance(call, sp.besseli) and end == 0:
        return (u / 2) ** call.order / sp.gamma(call.order + 1) * (1 + theta * u**2)
    raise Undecided(f"no expansion of {call} is known there")


def _exp_log_limit(expr: Expr) -> Expr:
    try:
        value = sp.limit(expr, h, 0, "+")
        if value not in (sp.oo, -sp.oo):
            enclose(value)
    except (NoEnclosure, NotImplementedError, sp.PoleError):
        raise Undecided(f"{expr} has no real limit that sympy can find") from None
    return value
