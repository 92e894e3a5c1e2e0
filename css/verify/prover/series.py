"""Arithmetic on expansions Σ c·scale + O(scale), as h decreases to zero.

An expansion holds at each value of the parameters, with a constant in its O that may depend on
them. A coefficient may vanish, so nothing divides by one until its sign is established.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.domain import Expr
from css.verify.prover.scales import ONE, Scale
from css.verify.prover.signs import NOT_ZERO, PLUS, ZERO, Signs

MAX_TERMS = 60


@dataclass(frozen=True)
class Series:
    """The sum of the terms, plus at most a constant times the sum of the errors."""

    terms: dict[Scale, Expr] = field(default_factory=dict)
    errors: frozenset[Scale] = frozenset()

    @classmethod
    def constant(cls, value: Expr) -> "Series":
        return cls({ONE: sp.S(value)})

    def times(self, c: Expr, scale: Scale = ONE) -> "Series":
        terms = {s * scale: c * d for s, d in self.terms.items()}
        return Series(terms, frozenset(error * scale for error in self.errors))

    def without(self, scales: Iterable[Scale]) -> "Series":
        dropped = set(scales)
        return Series({s: c for s, c in self.terms.items() if s not in dropped}, self.errors)

    def bound(self, power: Expr = 1) -> "Series":
        """O(|self|^power), for a positive power."""
        return Series({}, frozenset(scale**power for scale in (*self.terms, *self.errors)))


class Arithmetic:
    """Operations that keep `order` terms of each power series. `sign` decides coefficients."""

    def __init__(self, sign: Callable[[Expr], Signs], order: int) -> None:
        self.sign, self.order = sign, order
        self.growth = functools.cache(lambda scale: scale.growth(sign))

    def add(self, *parts: Series) -> Series:
        terms: dict[Scale, Expr] = {}
        for part in parts:
            for scale, c in part.terms.items():
                terms[scale] = terms.get(scale, 0) + c
        errors = frozenset(error for part in parts for error in part.errors)
        errors = frozenset(e for e in errors if not any(self.growth(f / e) == 1 for f in errors))
        terms = {
            scale: c
            for scale, c in terms.items()
            if c != 0 and not any(self.growth(error / scale) in (0, 1) for error in errors)
        }
        if len(terms) > MAX_TERMS:
            raise Undecided("an expansion has too many terms")
        return Series(terms, errors)

    def multiply(self, a: Series, b: Series) -> Series:
        rows = [b.times(c, scale) for scale, c in a.terms.items()]
        errors = frozenset(error * scale for error in a.errors for scale in b.bound().errors)
        return self.add(*rows, Series({}, errors))

    def leading(self, a: Series, wanted: Signs) -> tuple[Expr, Scale, Series]:
        """c, scale and ε such that a = c·scale·(1 + ε), where ε → 0 and c has a wanted sign."""
        for scale, c in a.terms.items():
            rest = a.without([scale])
            if all(self.growth(scale / other) == 1 for other in rest.bound().errors):
                if self.sign(c) == ZERO:
                    return self.leading(rest, wanted)
                if not self.sign(c) <= wanted:
                    raise Undecided(f"the leading coefficient {c} may vanish or have a wrong sign")
                return c, scale, rest.times(1 / c, scale**-1)
        raise Undecided("no term of an expansion is shown to lead")

    def side(self, a: Series) -> int:
        """The sign of `a` for small h, if it is one and the same for all parameters."""
        if not a.errors and all(self.sign(c) == ZERO for c in a.terms.values()):
            return 0
        c = self.leading(a, NOT_ZERO)[0]
        if self.sign(c) == NOT_ZERO:
            raise Undecided(f"the leading coefficient {c} may have either sign")
        return 1 if self.sign(c) == PLUS else -1

    def split(self, a: Series) -> tuple[dict[Scale, Expr], Expr, Series]:
        """The terms of growing scales, the constant term, and the rest, which tends to zero."""
        a = a.without(
            s for s, c in a.terms.items() if self.growth(s) != -1 and self.sign(c) == ZERO
        )
        large = {s: c for s, c in a.terms.items() if self.growth(s) == 1}
        level = {s: c for s, c in a.terms.items() if self.growth(s) == 0}
        small = a.without([*large, *level])
        if any(self.growth(scale) != -1 for scale in small.bound().errors):
            raise Undecided("a remainder is not shown to tend to zero")
        return large, sp.Add(*level.values()), small

    def limit(self, a: Series) -> Expr:
        if any(self.growth(s) == 1 and self.sign(c) != ZERO for s, c in a.terms.items()):
            return self.side(a) * sp.oo
        return self.split(a)[1]

    def compose(self, coefficients: Sequence[Expr], small: Series) -> Series:
        """f(small), for an f that is Σ coefficients[k]·εᵏ + O(εⁿ) with n terms, as ε → 0."""
        error = small.bound(len(coefficients))
        parts, power = [error], Series.constant(1)
        for c in coefficients:
            parts.append(power.times(c))
            power = self.add(self.multiply(power, small), error)
        return self.add(*parts)

    def power(self, a: Series, p: Expr) -> Series:
        if p.is_Integer and p > 0:
            half = self.power(a, p // 2) if p > 1 else Series.constant(1)
            square = self.multiply(half, half)
            return self.multiply(square, a) if p % 2 else square
        c, scale, small = self.leading(a, NOT_ZERO if p.is_Integer else PLUS)
        binomials = [sp.Mul(*((p - j) / (j + 1) for j in range(k))) for k in range(self.order)]
        return self.compose(binomials, small).times(c**p, scale**p)

    def exp(self, a: Series) -> Series:
        large, c, small = self.split(a)
        coefficients = [1 / sp.factorial(k) for k in range(self.order)]
        return self.compose(coefficients, small).times(sp.exp(c), Scale.exp(large))

    def log(self, a: Series) -> Series:
        c, scale, small = self.leading(a, PLUS)
        coefficients = [sp.log(c), *(-sp.Rational((-1) ** k, k) for k in range(1, self.order))]
        return self.add(Series(scale.log()), self.compose(coefficients, small))
