"""Real numbers: exact fractions for as long as they last, and balls after that."""

from typing import TypeAlias

from flint import arb, ctx, fmpq

from recheck.errors import Undecided

Number: TypeAlias = fmpq | arb

#: From this precision on, a tiny ball about zero is taken for a zero in disguise.
_TIE_BITS = 4096


def ball(x: Number) -> arb:
    return x if isinstance(x, arb) else arb(x)


def two_to(exponent: int) -> arb:
    return arb((1, exponent))


def infinity(side: int) -> arb:
    return arb.pos_inf() if side > 0 else arb.neg_inf()


def is_infinite(x: Number) -> bool:
    """Return whether `x` is ±∞ itself, and no ball that has overflowed."""
    return isinstance(x, arb) and not x.is_finite() and x.is_exact() and not x.is_nan()


def sign(x: Number) -> int:
    """Return the certain sign of `x`."""
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Undecided


def sign_or_tie(x: Number) -> int:
    """As `sign`, but 0 also for what thousands of bits cannot tell from zero."""
    if (
        ctx.prec >= _TIE_BITS
        and ball(x).contains(0)
        and ball(x).rad() < two_to(-ctx.prec // 2)
    ):
        return 0
    return sign(x)


def floor(x: Number) -> int:
    if isinstance(x, fmpq):
        return int(x.floor())
    if not abs(x) < two_to(ctx.prec) or (whole := x.floor().unique_fmpz()) is None:
        raise Undecided
    return int(whole)


def ceiling(x: Number) -> int:
    return -floor(-x)


def shown(x: Number) -> str:
    """Return `x` for a message."""
    if is_infinite(x):
        return "∞" if x > 0 else "−∞"
    if isinstance(x, fmpq) and len(str(x)) <= 12:
        return str(x)
    return ball(x).str(15, radius=not ball(x).rel_accuracy_bits() > 53)
