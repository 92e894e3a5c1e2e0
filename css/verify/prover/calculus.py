"""Limits and definite integrals, valid for every value of their parameters."""

from typing import Any

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.domain import Box, Domain, Expr, Range, exact, parse_box, require_plain
from css.verify.prover.engine import SIDE_DERIVATIVES, Prover
from css.verify.prover.guard import guarded
from css.verify.prover.limits import one_sided_limit
from css.verify.prover.rewriting import defined, resolve, vanishes
from css.verify.prover.signs import MINUS, NOT_MINUS, NOT_PLUS, PLUS, ZERO, Signs
from css.verify.prover.statement import signed, validated


@guarded
def limit(expr: Any, x: Expr, point: Any, side: str, domain: Domain | None) -> Expr:
    """The limit of `expr` as `x` tends to `point`, from above if `side` is "+"."""
    expr, point = exact(expr), exact(point)
    if side not in ("+", "-"):
        raise ValueError(f'side must be "+" or "-"; received {side!r}')
    if x.is_integer and not point.is_infinite:
        raise ValueError(f"the integer {x} can tend only to infinity; received {point}")
    box = _parameters(domain, x, expr, point)
    halves = (
        ("nonnegative", sp.oo, NOT_MINUS if side == "+" else PLUS),
        ("nonpositive", -sp.oo, NOT_PLUS if side == "-" else MINUS),
    )
    for kind, far_end, wanted in halves:
        # Sympy has simplified under x's sign, so x must keep it all the way to the point.
        if x.assumptions0.get(kind) and not (
            point == far_end or Prover().shows(point, box, wanted)
        ):
            raise ValueError(f"{x} is declared {kind}, but the limit may take it outside that set")
    return _limit(expr, x, point, side, box)


def _limit(expr: Expr, x: Expr, point: Expr, side: str, box: Box) -> Expr:
    def sign(c: Expr) -> Signs:
        prover = Prover()
        signs = prover.sign(c, box)
        if signs in (PLUS, MINUS, ZERO):
            return signs
        if vanishes(c, box, prover, thorough=False):
            return ZERO
        return signs & prover.sign(c, box, SIDE_DERIVATIVES)

    return one_sided_limit(expr, x, point, side, sign, lambda c: Prover().obstacle(c, box))


@guarded
def integral(
    integrand: Any, limits: tuple[Expr, Any, Any], domain: Domain | None, antiderivative: Any
) -> tuple[Expr, Expr]:
    """The integral's value and the antiderivative that gave it, by the fundamental theorem."""
    x, low, high = limits[0], exact(limits[1]), exact(limits[2])
    if x.is_integer:
        raise ValueError(f"the variable of integration must not be an integer; received {x}")
    integrand = exact(integrand)
    outer = _parameters(domain, x, integrand, low, high)
    whole = validated(Box((*outer.ranges, (x, Range(low, high)))))
    names, prover = signed(whole), Prover()
    box, y = whole.rename(names), names[x]
    f = sp.S(defined(integrand, whole, prover).xreplace(names))
    if antiderivative is None:
        primitive = sp.integrate(f, y, conds="none")
    else:
        primitive = exact(antiderivative).xreplace(names)
    primitive = resolve(primitive, box, prover)
    prover.require_defined(primitive, box, smooth_in=y)
    if not vanishes(sp.diff(primitive, y) - f, box, prover):
        raise Undecided(f"could not show that {primitive} is an antiderivative of {f}")

    def at(end: Expr, side: str) -> Expr:
        if not end.is_infinite and prover.extends_to(primitive, box, y, end):
            return sp.S(primitive.xreplace({y: end}))
        return _limit(primitive, y, end, side, outer.rename(names))

    ends = [at(box[y].high, "-"), -at(box[y].low, "+")]
    value = sp.Add(*([end for end in ends if end in (sp.oo, -sp.oo)] or ends))
    if value is sp.nan:
        raise Undecided("the integral diverges at both ends, with opposite signs")
    return _restore(value, names), _restore(primitive, names)


@guarded
def conditions(shown: Expr, value: Any, domain: Domain | None) -> tuple[str, ...]:
    """The badge's line for the parameters of a limit or an integral."""
    text = parse_box(domain, [shown, exact(value)]).latex()
    return (f"for ${text}$",) if text else ()


def _parameters(domain: Domain | None, x: Expr, expr: Expr, *ends: Expr) -> Box:
    """The box of every symbol but `x`, on which the `ends` that `x` reaches must be defined."""
    require_plain(x)
    symbols = {s for e in (expr, *ends) for s in e.free_symbols} - {x}
    box = parse_box(domain, symbols)
    if x in dict(box.ranges) or any(end.has(x) for end in ends):
        raise ValueError(f"the domain and the ends are for the parameters; they must not use {x}")
    for end in set(ends) - {sp.oo, -sp.oo}:
        Prover().require_defined(end, box)
    return validated(box)


def _restore(value: Expr, names: dict[Expr, Expr]) -> Expr:
    return sp.S(value.xreplace({new: old for old, new in names.items()}))
