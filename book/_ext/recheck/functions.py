"""Real functions of numbers, each of which refuses an argument outside its domain."""

from collections.abc import Callable
from functools import reduce

from flint import acb, arb, fmpq

from recheck.balls import Number, ball, ceiling, floor, sign, sign_or_tie, two_to
from recheck.errors import Undecided, Undefined

#: Higher powers of a fraction have too many digits to keep exact.
_EXACT_POWERS = 32
#: Functions that are defined on the whole line, and have the same name in sympy and in Arb.
ENTIRE = ("exp", "sin", "cos", "sinh", "cosh", "erf", "erfc")
#: Beyond it, Arb can spend many minutes on one Bessel function.
_LARGEST_ORDER = 2**20


def _whole(x: Number) -> bool:
    if isinstance(x, fmpq):
        return x.q == 1
    if x.contains_integer() and not x.is_exact():
        raise Undecided
    return x.is_integer()


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        if exponent < 0 and sign(base) == 0:
            raise Undefined("a division by zero")
        small = abs(exponent.p) <= _EXACT_POWERS
        return base ** int(exponent.p) if small else ball(base) ** exponent
    side = sign_or_tie(base)
    if side < 0 and not _whole(exponent):
        raise Undefined("a fractional power of a negative number")
    if side:
        return ball(base) ** exponent
    if sign(exponent) > 0:
        return (
            fmpq(0)
            if base == 0
            else arb(0, (ball(base).abs_upper() ** exponent).upper())
        )
    return _power(base, fmpq(sign(exponent)))


def _log(x: Number) -> Number:
    if sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return ball(x).log()


def _moderate(x: Number) -> arb:
    """Refuse the towers of 2 along which limits run: special functions take too long there."""
    if not abs(ball(x)) < two_to(2**13):
        raise Undecided
    return ball(x)


def _off_poles(x: Number) -> arb:
    if sign(x) <= 0 and _whole(x):
        raise Undefined("a pole of the gamma function")
    return _moderate(x)


def _gamma(x: Number) -> Number:
    return _off_poles(x).gamma()


def _polygamma(order: Number, x: Number) -> Number:
    if order == 0:
        return _off_poles(x).digamma()
    return _power(fmpq(-1), order + 1) * _gamma(order + 1) * _zeta(order + 1, x)


def _zeta(s: Number, start: Number | None = None) -> Number:
    if sign(s - 1) == 0:
        raise Undefined("the pole of the zeta function")
    return _moderate(s).zeta(None if start is None else _off_poles(start))


def _harmonic(n: Number, order: Number | None = None) -> Number:
    if order is None or order == 1:
        return _off_poles(n + 1).digamma() + arb.const_euler()
    return _zeta(order) - _zeta(order, n + 1)


def _besseli(order: Number, x: Number) -> Number:
    if (x < 0 or (x == 0 and order < 0)) and not _whole(order):
        raise Undefined("a Bessel function of fractional order, off its domain")
    if not abs(ball(order)) < _LARGEST_ORDER:
        raise Undecided
    value = acb(_moderate(x)).bessel_i(ball(order))
    if not value.imag.is_zero():
        raise Undecided
    return value.real


def _larger(x: Number, y: Number) -> Number:
    return x if x >= y else y if y >= x else ball(x).max(ball(y))


def _away_from_zero(value: Number, *gaps: Number) -> Number:
    if not all(map(sign, gaps)):
        raise Undecided
    return value


def _arb_method(name: str) -> Callable[[Number], Number]:
    method = getattr(arb, name)
    return lambda x: method(ball(x))


FUNCTIONS: dict[str, Callable[..., Number]] = {
    **{name: _arb_method(name) for name in (*ENTIRE, "tan", "tanh", "atan", "asinh")},
    "Pi": arb.pi,
    "Exp1": arb.const_e,
    "EulerGamma": arb.const_euler,
    "Infinity": arb.pos_inf,
    "NegativeInfinity": arb.neg_inf,
    "Pow": _power,
    "log": _log,
    "atanh": lambda x: (_log(1 + x) - _log(1 - x)) / 2,
    "Abs": lambda x: abs(x),
    "sign": lambda x: fmpq(sign(x)),
    "Max": lambda *xs: reduce(_larger, xs),
    "Min": lambda *xs: -reduce(_larger, [-x for x in xs]),
    "floor": lambda x: fmpq(floor(x)),
    "ceiling": lambda x: fmpq(ceiling(x)),
    "gamma": _gamma,
    "loggamma": lambda x: _log(_gamma(x)),
    "factorial": lambda n: _gamma(n + 1),
    "binomial": lambda n, k: (
        _gamma(n + 1) * _moderate(k + 1).rgamma() * ball(n - k + 1).rgamma()
    ),
    "polygamma": _polygamma,
    "zeta": _zeta,
    "harmonic": _harmonic,
    "besseli": _besseli,
    "AwayFromZero": _away_from_zero,
}
