"""Interval arithmetic on sympy expressions: every result encloses the true value."""

import functools
import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import sympy as sp
from mpmath.ctx_iv import MPIntervalContext

Expr: TypeAlias = Any  # sympy ships no usable annotations
Interval: TypeAlias = Any

iv = MPIntervalContext()  # private, so that a notebook's own precision changes nothing
iv.prec = 160
MAX_SERIES_TERMS = 5000
MAX_EXPONENT = 2**200  # exp of anything larger would take mpmath minutes
_LAST_BITS = 1 + iv.mpf([-1, 1]) / 2 ** (iv.prec - 8)


class NoEnclosure(ArithmeticError):
    """The expression may be undefined on the intervals given, or has no interval form."""


def enclose(expr: Expr, values: Mapping[Expr, Interval] | None = None) -> Interval:
    """An interval that holds `expr` whenever each symbol lies in its interval."""
    known = dict(values or {})

    def visit(node: Expr) -> Interval:
        if node not in known:
            known[node] = _enclose_node(node, visit)
        return known[node]

    return visit(expr)


@functools.lru_cache(maxsize=4096)
def constant_sign(expr: Expr) -> int | None:
    """The sign of a constant, if it is rational or its enclosure excludes zero."""
    if expr.is_Rational:
        return int(expr.p > 0) - int(expr.p < 0)
    try:
        value = enclose(expr)
    except NoEnclosure:
        return None
    return 1 if value.a > 0 else -1 if value.b < 0 else None


def _enclose_node(node: Expr, visit: Callable[[Expr], Interval]) -> Interval:
    if node.is_Rational:
        return iv.mpf(node.p) / node.q
    if node in _CONSTANTS:
        return +_CONSTANTS[node]
    if node.is_Pow and node.exp.is_Integer:
        base = visit(node.base)
        _require(node.exp > 0 or 0 not in base)
        return base ** int(node.exp)
    if node.func not in FUNCTIONS or (node.func is sp.log and len(node.args) > 1):
        raise NoEnclosure(f"no interval form for {node.func}")
    return FUNCTIONS[node.func](*map(visit, node.args))


def _require(condition: object) -> None:
    if not condition:
        raise NoEnclosure("an argument may lie outside its function's domain")


def _widened(value: Interval) -> Interval:
    """mpmath rounds an approximation outward, so that its exp(2⁻¹⁰⁰) ends at 1 + 2⁻¹⁰⁰."""
    return value * _LAST_BITS


def _exp(x: Interval) -> Interval:
    low = iv.ninf if x.a < -MAX_EXPONENT else min(x.a, MAX_EXPONENT)
    high = iv.inf if x.b > MAX_EXPONENT else max(x.b, -MAX_EXPONENT)
    return _increasing(lambda y: iv.one if y == 0 else _widened(iv.exp(y)))(iv.mpf([low, high]))


def _log(x: Interval) -> Interval:
    _require(x.a > 0)
    return _widened(iv.log(x))


def _power(base: Interval, exponent: Interval) -> Interval:
    if base.a == 0 and exponent.a > 0:
        top = iv.mpf(0) if base.b == 0 else _exp(exponent * _log(base.b))
        return iv.mpf([0, top.b])
    return _exp(exponent * _log(base))


def _increasing(function: Callable[[Interval], Interval]) -> Callable[[Interval], Interval]:
    return lambda x: iv.mpf([function(x.a).a, function(x.b).b])


def _wave(function: Callable[[Interval], Interval]) -> Callable[[Interval], Interval]:
    """Sine or cosine. Reducing a huge argument would take mpmath all the memory there is."""
    return lambda x: function(x) if abs(x).b < MAX_EXPONENT else iv.mpf([-1, 1])


def _positive_series(first: Interval, ratio: Callable[[int], Interval]) -> Interval:
    """Sum nonnegative terms whose ratios decrease, bounding the tail by a geometric series."""
    total = term = first
    for n in range(MAX_SERIES_TERMS):
        step = ratio(n)
        if step.b < 0.5 and term.b <= (total * iv.eps).b:
            return total + iv.mpf([0, term.b])
        term *= step
        total += term
    raise NoEnclosure("the series converges too slowly")


def _erf(x: Interval) -> Interval:
    if x.b < 0:
        return -_erf(-x)
    if x.a > 10:
        return 1 - iv.mpf([0, _exp(-(x**2)).b])
    series = _positive_series(x, lambda n: 2 * x**2 / (2 * n + 3))
    return 2 / iv.sqrt(iv.pi) * _exp(-(x**2)) * series


def _gamma(x: Interval) -> Interval:
    _require(x.a > 0 and x.b < MAX_EXPONENT)
    return _widened(iv.gamma(x))


def _besseli(order: Interval, x: Interval) -> Interval:
    first = _power(x / 2, order) / _gamma(order + 1)
    return _positive_series(first, lambda n: x**2 / (4 * (n + 1) * (n + 1 + order)))


_CONSTANTS = {sp.pi: iv.pi, sp.E: iv.e}
FUNCTIONS: dict[Any, Callable[..., Interval]] = {
    sp.Add: lambda *terms: functools.reduce(operator.add, terms),
    sp.Mul: lambda *factors: functools.reduce(operator.mul, factors),
    sp.Pow: _power,
    sp.exp: _exp,
    sp.log: _log,
    sp.Abs: abs,
    sp.Max: lambda *xs: iv.mpf([max(x.a for x in xs), max(x.b for x in xs)]),
    sp.Min: lambda *xs: iv.mpf([min(x.a for x in xs), min(x.b for x in xs)]),
    sp.sin: _wave(iv.sin),
    sp.cos: _wave(iv.cos),
    sp.sinh: _increasing(lambda x: (_exp(x) - _exp(-x)) / 2),
    sp.cosh: lambda x: _increasing(lambda y: (_exp(y) + _exp(-y)) / 2)(abs(x)),
    sp.tanh: _increasing(lambda x: 1 - 2 / (_exp(2 * x) + 1)),
    sp.erf: _increasing(_erf),
    sp.erfc: lambda x: 1 - _increasing(_erf)(x),
    sp.gamma: _gamma,
    sp.factorial: lambda x: _gamma(x + 1),
    sp.besseli: _besseli,
}
