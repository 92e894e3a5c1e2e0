"""Limits that hold for every value of their parameters, by expanding an expression leaf to root.

Each operation establishes its own conditions, so an expression that has an expansion is also
defined near the limit. The variable is never substituted, so sympy cancels nothing.
"""

import functools
from collections.abc import Callable

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.continuity import is_operation
from css.verify.prover.domain import Expr
from css.verify.prover.scales import ONE, H
from css.verify.prover.series import Arithmetic, Series
from css.verify.prover.signs import PLUS, Signs

ORDERS = (1, 2, 4, 8)  # terms of each power series; more are tried only if fewer do not decide


def one_sided_limit(
    expr: Expr,
    x: Expr,
    point: Expr,
    side: str,
    sign: Callable[[Expr], Signs],
    obstacle: Callable[[Expr], str | None],
) -> Expr:
    """The limit of `expr` as `x` tends to `point`, from above if `side` is "+".

    `sign` and `obstacle` answer for expressions free of `x`, over all values of the parameters.
    """
    if point in (sp.oo, -sp.oo):
        near = Series({H**-1: sp.sign(point)})
    else:
        near = Series({ONE: point, H: sp.S(1 if side == "+" else -1)})
    sign = functools.cache(sign)
    for order in ORDERS:
        expansion = _Expansion(x, near, sign, obstacle, order)
        try:
            return expansion.limit(expansion.of(expr))
        except Undecided as error:
            reason = error
    raise Undecided(f"could not find the limit of {expr}: {reason}")


class _Expansion(Arithmetic):
    def __init__(
        self,
        x: Expr,
        near: Series,
        sign: Callable[[Expr], Signs],
        obstacle: Callable[[Expr], str | None],
        order: int,
    ) -> None:
        super().__init__(sign, order)
        self.x, self.obstacle = x, obstacle
        self._known = {x: self.add(near)}

    def of(self, expr: Expr) -> Series:
        if expr not in self._known:
            self._known[expr] = self._of_node(expr)
        return self._known[expr]

    def _of_node(self, expr: Expr) -> Series:
        if not expr.has(self.x):
            if reason := self.obstacle(expr):
                raise Undecided(f"it is not shown defined for all parameters, as {reason}")
            return Series.constant(expr)
        if not is_operation(expr):
            raise Undecided(f"no expansion of {expr} is known")
        args = list(map(self.of, expr.args))
        u = args[0]
        if expr.is_Add:
            return self.add(*args)
        if expr.is_Mul:
            return functools.reduce(self.multiply, args)
        if expr.is_Pow:
            if expr.exp.has(self.x):
                return self.exp(self.multiply(args[1], self.log(u)))
            return self.power(u, expr.exp)
        if isinstance(expr, sp.exp):
            return self.exp(u)
        if isinstance(expr, sp.log):
            return self.log(u)
        if isinstance(expr, sp.Abs):
            return u.times(self.side(u))
        if isinstance(expr, sp.Max | sp.Min):
            way = 1 if isinstance(expr, sp.Max) else -1
            return functools.reduce(
                lambda a, b: a if self.side(self.add(a, b.times(-1))) == way else b, args
            )
        if isinstance(expr, sp.sinh | sp.cosh | sp.tanh):
            up, down = self.exp(u).times(sp.S.Half), self.exp(u.times(-1)).times(sp.S.Half)
            sinh, cosh = self.add(up, down.times(-1)), self.add(up, down)
            if isinstance(expr, sp.tanh):
                return self.multiply(sinh, self.power(cosh, sp.S.NegativeOne))
            return sinh if isinstance(expr, sp.sinh) else cosh
        return self._special(expr)

    def _special(self, call: Expr) -> Series:
        argument, *others = reversed(call.args) if isinstance(call, sp.besseli) else call.args
        if any(other.has(self.x) for other in others):
            raise Undecided(f"no expansion of {call} in its order is known")
        u = self.of(argument)
        end = self.limit(u)
        if end in (sp.oo, -sp.oo):
            return self._at_infinity(call, u, sp.sign(end))
        small = self.split(u)[2]
        if isinstance(call, sp.besseli) and end == 0 and self.sign(call.order + 1) == PLUS:
            self.leading(small, PLUS)
            half, nu = small.times(sp.S.Half), call.order
            terms = [1 / (sp.factorial(k) * sp.gamma(nu + k + 1)) for k in range(self.order)]
            return self.multiply(
                self.power(half, nu), self.compose(terms, self.multiply(half, half))
            )
        return self.compose(self._taylor(call, end), small)

    def _taylor(self, call: Expr, end: Expr) -> list[Expr]:
        """Coefficients at `end`. Each function but harmonic is analytic where it is defined."""

        def at(y: Expr, **options: bool) -> Expr:
            return call.func(*call.args[:-1], y, **options)

        if isinstance(call, sp.harmonic) or self.obstacle(at(end, evaluate=False)):
            raise Undecided(f"no expansion of {call} is known there")
        y = sp.Dummy(real=True)
        slope, coefficients = at(y), []
        for k in range(self.order):
            c = slope.xreplace({y: end}) / sp.factorial(k)
            if k and self.obstacle(c):
                break
            coefficients.append(c)
            slope = sp.diff(slope, y)
        return coefficients

    def _at_infinity(self, call: Expr, u: Series, way: Expr) -> Series:
        if isinstance(call, sp.sin | sp.cos):
            return Series({}, frozenset({ONE}))
        if isinstance(call, sp.erf | sp.erfc):
            # erf(u) = ±1 − exp(−u²)/(u√π) · Σ (2k − 1)!!·(−1/(2u²))ᵏ, as u → ±∞ (DLMF 7.12.1).
            inverse = self.power(u, sp.S.NegativeOne)
            terms = [sp.factorial2(2 * k - 1) / (-2) ** k for k in range(self.order)]
            series = self.multiply(inverse, self.compose(terms, self.multiply(inverse, inverse)))
            tail = self.multiply(self.exp(self.multiply(u, u).times(-1)), series)
            erf = self.add(Series.constant(way), tail.times(-1 / sp.sqrt(sp.pi)))
            return erf if isinstance(call, sp.erf) else self.add(Series.constant(1), erf.times(-1))
        if isinstance(call, sp.harmonic) and way == 1 and len(call.args) == 2:
            s = call.args[1]
            if self.sign(s - 1) == PLUS:
                return self.add(Series.constant(sp.zeta(s)), self.power(u, 1 - s).bound())
        raise Undecided(f"no expansion of {call} is known there")
