"""Exact identities that hold wherever an expression is defined, and so need no box."""

import sympy as sp

from css.verify.prover.domain import Expr

MAX_DEGREE = 1000
MAX_COEFFICIENT = 10**40
_DEFINITIONS = {
    sp.factorial: lambda x: sp.gamma(x + 1),
    sp.erfc: lambda x: 1 - sp.erf(x),
    sp.sinh: lambda x: (sp.exp(x) - sp.exp(-x)) / 2,
    sp.cosh: lambda x: (sp.exp(x) + sp.exp(-x)) / 2,
    sp.tanh: lambda x: (sp.exp(x) - sp.exp(-x)) / (sp.exp(x) + sp.exp(-x)),
}


def cancels(expr: Expr) -> bool:
    """Whether the numerator over a common denominator expands to zero."""
    return bool(expr == 0 or sp.expand(sp.together(expr).as_numer_denom()[0]) == 0)


def factor(expr: Expr) -> Expr:
    """Factor, or only bring over one denominator where that would exhaust time or memory.

    Sympy treats exp(p/q) as a polynomial of degree p, and seeks primes above the coefficients.
    """

    def exceeds(part: Expr, bound: int) -> bool:
        return any(max(abs(r.p), r.q) > bound for r in part.atoms(sp.Rational))

    steep = any(exceeds(power.exp, MAX_DEGREE) for power in expr.atoms(sp.exp, sp.Pow))
    return sp.together(expr) if steep or exceeds(expr, MAX_COEFFICIENT) else sp.factor(expr)


def elementary(expr: Expr) -> Expr:
    """Write special and hyperbolic functions through a few others, so that like terms cancel."""
    for function, definition in _DEFINITIONS.items():
        expr = expr.replace(function, definition)
    # Each recurrence stops at a call that is present, as one further down may be undefined.
    arguments = {call.args[0] for call in expr.atoms(sp.gamma)}
    orders = {call.order for call in expr.atoms(sp.besseli)} | {-sp.S.Half}

    def gamma(x: Expr) -> Expr:
        steps = _steps_down(x, arguments)
        return sp.gamma(x - steps) * sp.Mul(*(x - k - 1 for k in range(steps)))

    def besseli(order: Expr, x: Expr) -> Expr:
        steps = _steps_down(order, orders)
        lowest = order - steps
        low, high = sp.besseli(lowest, x), sp.besseli(lowest + 1, x)
        if lowest == -sp.S.Half:
            low, high = (_DEFINITIONS[f](x) * sp.sqrt(2 / (sp.pi * x)) for f in (sp.cosh, sp.sinh))
        for k in range(steps):
            low, high = high, low - 2 * (lowest + k + 1) / x * high
        return low

    return expr.replace(sp.gamma, gamma).replace(sp.besseli, besseli)


def _steps_down(x: Expr, present: set[Expr]) -> int:
    return max([0, *(int(x - y) for y in present if (x - y).is_Integer)])


def merge_powers(expr: Expr) -> Expr:
    """Give each term one power of each base, with its exponent in lowest terms."""

    def merge(product: Expr) -> Expr:
        exponents: dict[Expr, Expr] = {}
        for part in product.args:
            base, exponent = part.as_base_exp()
            exponents[base] = exponents.get(base, 0) + exponent
        return sp.Mul(*(base**exponent for base, exponent in exponents.items()))

    merged = sp.expand(expr).replace(lambda e: e.is_Mul, merge)
    return merged.replace(
        lambda e: e.is_Pow or isinstance(e, sp.exp), lambda e: e.base ** sp.cancel(e.exp)
    )


def reduce_sines(expr: Expr) -> Expr:
    """Apply the addition formulas, and then sin² = 1 − cos²."""
    if not expr.has(sp.sin, sp.cos):
        return expr
    return sp.expand(sp.together(expr), trig=True).replace(
        lambda e: e.is_Pow and isinstance(e.base, sp.sin) and e.exp.is_Integer and e.exp > 1,
        lambda e: e.base ** (e.exp % 2) * (1 - sp.cos(*e.base.args) ** 2) ** (e.exp // 2),
    )
