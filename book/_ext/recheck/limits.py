"""Estimates a limit from four values far along the way. The error bar is no enclosure."""

from collections.abc import Callable
from itertools import pairwise

from flint import arb, ctx, fmpq

from recheck.balls import Number, ball, infinity, is_infinite, sign, two_to
from recheck.errors import Undecided

#: Each attempt's least precision, and the n for which it comes within 2⁻ⁿ of the point. The first
#: goes so far that 1/log x has vanished. The others serve where the terms cancel.
_ATTEMPTS = (
    (2048, (2**64, 2**128, 2**256, 2**512)),
    (4096, (96, 192, 384, 768)),
    (32768, (256, 512, 1024, 2048)),
)
#: These keep the points from all being integers, on which a wave could seem to rest.
_JITTER = (fmpq(10, 7), fmpq(13, 11), fmpq(19, 13), fmpq(23, 17))
_SETTLED_BITS = 64
#: Four values of x·sin x can rise by chance, so an infinite limit needs this many more.
_WITNESSES = 32


def limit(f: Callable[[Number], Number], point: Callable[[], Number], side: int) -> arb:
    """Return the limit of `f` at `point`, from above if `side` is 1. It may be infinite."""
    for bits, depths in _ATTEMPTS:
        with ctx.workprec(max(bits, ctx.prec)):
            end = point()
            steps = [
                two_to(-n) * jitter for n, jitter in zip(depths, _JITTER, strict=True)
            ]
            try:
                found = _trend(_values(f, end, side, steps))
                if is_infinite(found):
                    nearby = [steps[-1] * fmpq(37, 38 + k) for k in range(_WITNESSES)]
                    earlier, *later = _values(f, end, side, [steps[-2], *nearby])
                    if not all(sign(found) * (value - earlier) > 0 for value in later):
                        raise Undecided
                return found
            except Undecided:
                continue
    raise Undecided


def _values(
    f: Callable[[Number], Number], end: Number, side: int, steps: list[arb]
) -> list[arb]:
    return [
        ball(f(sign(end) / step if is_infinite(end) else end + side * step))
        for step in steps
    ]


def _trend(values: list[arb]) -> arb:
    last = values[-1]
    moves = [later - earlier for earlier, later in pairwise(values)]
    if not all(value.is_finite() for value in values):
        raise Undecided
    for side in (1, -1):
        rises = [side * move for move in moves]
        if (
            rises[0] > 0
            and all(b > 1.5 * a for a, b in pairwise(rises))
            and side * last > 64
        ):
            return infinity(side)
    error = 2 * moves[-1].abs_upper()
    growing = abs(moves[-1]) > abs(moves[-2])
    if not growing and error < two_to(-_SETTLED_BITS) * last.abs_lower().max(arb(1)):
        return last + arb(0, error.upper())
    raise Undecided
