"""Fixed points of a box, for screening in floats. Nothing here can establish a statement."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import sympy as sp
from scipy import special

from css.verify.prover.domain import Box, Expr, Range

POINTS = 600

# Simplest first, so that the counterexample shown is easy to check by hand.
_FRACTIONS = [
    sp.Rational(f)
    for f in ["1/2", "1/4", "3/4", "1/3", "2/3", "1/10", "9/10", "3/5", "2/5", "4/5", "1/5"]
]
_FRACTIONS += [f for k in (2, 3, 6) for f in (sp.S(10) ** -k, 1 - sp.S(10) ** -k)]
_FRACTIONS += [sp.Rational(k, 40) for k in range(1, 40, 2)]
_OFFSETS = [sp.Rational(f) for f in ["1", "2", "1/2", "3", "3/2", "1/4", "5", "10", "1/10", "3/4"]]
_OFFSETS += [sp.S(k) for k in (4, 7, 20, 50, 100, 500)]
_OFFSETS += [sp.S(10) ** k for k in (-2, 3, -3, 4, -6, 6)]

_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: functools.reduce(operator.mul, factors),
    sp.Max: lambda *xs: functools.reduce(np.maximum, xs),
    sp.Min: lambda *xs: functools.reduce(np.minimum, xs),
    sp.Pow: np.power,
    sp.Abs: np.abs,
    sp.besseli: special.iv,
    sp.factorial: lambda x: special.gamma(x + 1),
    sp.Piecewise: lambda *pairs: np.select(
        [np.equal(holds, 1) for _, holds in pairs], [value for value, _ in pairs], np.nan
    ),
    sp.functions.elementary.piecewise.ExprCondPair: lambda *pair: pair,
    sp.And: lambda *xs: functools.reduce(np.logical_and, xs),
    sp.Or: lambda *xs: functools.reduce(np.logical_or, xs),
    sp.Eq: np.equal,
    sp.Ne: np.not_equal,
    sp.Lt: np.less,
    sp.Le: np.less_equal,
    sp.Gt: np.greater,
    sp.Ge: np.greater_equal,
    **{
        getattr(sp, f): getattr(np, f) for f in ["exp", "log", "sin", "cos", "sinh", "cosh", "tanh"]
    },
    **{getattr(sp, f): getattr(special, f) for f in ("erf", "erfc", "gamma")},
}


def floats(expr: Expr, values: dict[Expr, Any]) -> Any:
    if expr not in values:
        if expr is sp.true:
            values[expr] = np.True_
        elif expr.is_Number or expr.is_NumberSymbol:
            values[expr] = np.float64(float(expr))
        elif expr.func in _FUNCTIONS:
            values[expr] = _FUNCTIONS[expr.func](*(floats(arg, values) for arg in expr.args))
        else:
            values[expr] = np.float64(np.nan)
    return values[expr]


def _positions(span: Range) -> list[Expr]:
    if span.low.is_infinite and span.high.is_infinite:
        return [sp.S.Zero, *(side * offset for offset in _OFFSETS for side in (1, -1))]
    if span.low.is_infinite or span.high.is_infinite:
        return [sp.S.Zero] * (span.low_closed or span.high_closed) + _OFFSETS
    return [sp.S.Zero] * span.low_closed + [sp.S.One] * span.high_closed + _FRACTIONS


def _place(span: Range, low: Any, high: Any, position: Any) -> Any:
    if span.low.is_infinite:
        return position if span.high.is_infinite else high - position
    return low + (position if span.high.is_infinite else (high - low) * position)


class Sample:
    """A fixed set of points of a box, as floats for screening and exactly on request."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.values: dict[Expr, Any] = {}
        rng = np.random.default_rng(0)
        reach = np.linspace(0.05, 1.5, POINTS).clip(max=1)
        self._choices = {}
        for x, span in box:
            positions = _positions(span)
            choice = (rng.random(POINTS) * reach * len(positions)).astype(int)
            self._choices[x] = positions, choice
            with np.errstate(all="ignore"):
                low, high = (floats(end, self.values) for end in (span.low, span.high))
                value = _place(span, low, high, np.array(positions, dtype=float)[choice])
            self.values[x] = np.ceil(value) if x.is_integer else value

    def points(self, indices: Iterable[int] = range(POINTS)) -> Iterator[dict[Expr, Expr]]:
        """The distinct exact points among those indexed. Rounding may put an integer outside."""
        distinct = {tuple(self.values[x][i] for x, _ in self.box): i for i in indices}
        for index in distinct.values():
            point: dict[Expr, Expr] = {}
            for x, span in self.box:
                positions, choice = self._choices[x]
                here = span.substitute(point)
                value = _place(span, here.low, here.high, positions[choice[index]])
                point[x] = sp.ceiling(value) if x.is_integer else value
            yield point


def changes_sign(expr: Expr, box: Box) -> bool:
    """Whether a sum is plainly positive somewhere and negative elsewhere, beyond rounding."""
    values = dict(_sample(box).values)
    with np.errstate(all="ignore"):
        terms = [floats(term, values) for term in sp.Add.make_args(expr)]
        share = sum(terms) / (1e-3 + sum(map(np.abs, terms)))
    return bool(np.mean(share > 1e-3) > 0.02 and np.mean(share < -1e-3) > 0.02)


_sample = functools.lru_cache(maxsize=256)(Sample)
