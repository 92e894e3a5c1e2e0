"""Scales: the positive functions of h against which growth is measured as h decreases to zero.

A scale is exp(Σ c·b), with coefficients c free of h. Each b grows without bound. It is another
scale, or a whole number k that stands for the k-fold logarithm of 1/h. So h is exp(−1·[1]).
"""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from css.verify.prover.domain import Expr
from css.verify.prover.signs import MINUS, PLUS, ZERO, Signs


@dataclass(frozen=True)
class Scale:
    """The pairs (b, c) of exp(Σ c·b)."""

    exponent: frozenset[tuple["Scale | int", Expr]] = frozenset()

    @classmethod
    def exp(cls, terms: "dict[Scale, Expr]") -> "Scale":
        """The exponential of Σ c·scale, in which every scale grows without bound."""
        return cls._of({scale._as_basis(): c for scale, c in terms.items()})

    @classmethod
    def _of(cls, exponent: "dict[Scale | int, Expr]") -> "Scale":
        expanded = ((b, sp.expand(c)) for b, c in exponent.items())
        return cls(frozenset((b, c) for b, c in expanded if c != 0))

    def _as_basis(self) -> "Scale | int":
        """An iterated logarithm has one name, so that exp(log(1/h)) and 1/h are one scale."""
        (b, c), *rest = self.exponent
        return b - 1 if not rest and c == 1 and isinstance(b, int) and b > 1 else self

    def log(self) -> "dict[Scale, Expr]":
        return {_as_scale(b): c for b, c in self.exponent}

    def __mul__(self, other: "Scale") -> "Scale":
        total = dict(self.exponent)
        for b, c in other.exponent:
            total[b] = total.get(b, 0) + c
        return self._of(total)

    def __pow__(self, power: Expr) -> "Scale":
        return self._of({b: c * power for b, c in self.exponent})

    def __truediv__(self, other: "Scale") -> "Scale":
        return self * other**-1

    def growth(self, sign: Callable[[Expr], Signs]) -> int | None:
        """1 if it is shown to tend to ∞, −1 if to 0, and 0 if it equals 1, for all parameters."""
        signs = {b: sign(c) for b, c in self.exponent}
        live = [b for b in signs if signs[b] != ZERO]
        for b in live:
            if all(_outgrows(b, other, sign) for other in live if other != b):
                return {PLUS: 1, MINUS: -1}.get(signs[b])
        return None if live else 0


def _as_scale(b: Scale | int) -> Scale:
    return Scale(frozenset({(b + 1, sp.S.One)})) if isinstance(b, int) else b


def _outgrows(b: Scale | int, other: Scale | int, sign: Callable[[Expr], Signs]) -> bool:
    if isinstance(b, int) and isinstance(other, int):
        return b < other
    return (_as_scale(b) / _as_scale(other)).growth(sign) == 1


ONE = Scale()
H = _as_scale(0) ** -1
