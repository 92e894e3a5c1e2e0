"""Adds up a finite sum, and estimates an infinite one. The latter's error bar is no enclosure."""

from collections.abc import Callable
from math import comb, factorial

from flint import arb, ctx, fmpq

from recheck.balls import Number, ball, floor, is_infinite, two_to
from recheck.errors import Undecided, Undefined

_MOST_TERMS = 4096
_SETTLED_BITS = 72
#: The degrees of the two extrapolations that must agree.
_DEGREES = (48, 64)


def total(term: Callable[[Number], Number], first: Number, last: Number) -> Number:
    """Return the sum of `term` over the integers from `first` to `last`."""
    start = _integer(first)
    if is_infinite(last) and last > 0:
        with ctx.workprec(max(768, ctx.prec)):  # extrapolation cancels hundreds of bits
            return _series(lambda k: ball(term(fmpq(start + k))))
    stop = _integer(last) + 1
    if abs(stop - start) > _MOST_TERMS:
        raise Undecided
    found: Number = fmpq(0)
    for k in range(min(start, stop), max(start, stop)):
        found += term(fmpq(k))
    return found if start <= stop else -found  # Karr's convention, which sympy follows


def _integer(end: Number) -> int:
    if end != floor(end):
        raise Undefined("a sum whose end is no integer")
    return floor(end)


def _series(term: Callable[[int], arb]) -> arb:
    partial, block = [arb(0)], arb(0)
    for count in range(1, _MOST_TERMS + 1):
        value = term(count - 1)
        partial.append(partial[-1] + value)
        block += abs(value)
        if count % 128 == 0:
            if block <= two_to(-_SETTLED_BITS) * abs(partial[-1]):
                return partial[-1] + arb(0, (_MOST_TERMS * block).upper())
            block = arb(0)
    rough, fine = (_extrapolated(partial, degree) for degree in _DEGREES)
    if abs(fine - rough) < two_to(-_SETTLED_BITS) * abs(fine):
        return fine + arb(0, (fine - rough).abs_upper())
    raise Undecided


def _extrapolated(partial: list[arb], degree: int) -> arb:
    """Return Richardson's limit of the last sums, as a polynomial in 1/n at zero."""
    stride = _MOST_TERMS // (2 * _DEGREES[-1])
    first = _MOST_TERMS // stride - degree
    found = arb(0)
    for k in range(degree + 1):
        weight = (-1) ** (degree - k) * comb(degree, k) * (first + k) ** degree
        found += weight * partial[(first + k) * stride]
    return found / factorial(degree)
