"""Integrates with Arb's rigorous rule, between cuts beyond which samples show nothing left.

A change of variable sends both ends to infinity, so singular and infinite ends are treated alike.
The part between the cuts is enclosed. The two tails are only estimated.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from flint import acb, arb, ctx

from recheck.balls import Number, ball, infinity, is_infinite, sign, two_to
from recheck.errors import Undecided

#: Takes u, real or complex, to x and dx/du.
Change: TypeAlias = Callable[[Any], tuple[Any, Any]]

_PROBES = (0.5, 1, 2, 3, 4, 6, 8, 16, 32, 64, 128, 256)
_PROBE_BITS = (1024, 4096)
_GOAL_BITS = 68
_MOST_CALLS = 50_000


def integral(
    real: Callable[[Number], Number],
    continued: Callable[[acb, bool], acb],
    ends: Callable[[], tuple[Number, Number]],
) -> arb:
    """Return the integral of `real`, which `continued` extends to complex balls."""
    direction = sign(ends()[1] - ends()[0])
    if not direction:
        return arb(0)
    left, right = _probed(real, lambda: _change(*ends()[::direction]))
    if runaway := {_divergence(left), _divergence(right)} - {0}:
        if len(runaway) > 1:
            raise Undecided
        return infinity(direction * runaway.pop())
    goal = _peak(left + right) * two_to(-_GOAL_BITS)
    change = _change(*ends()[::direction])

    def integrand(u: acb, analytic: bool) -> acb:
        x, slope = change(u)
        value: acb = continued(x, analytic) * slope
        return value

    found = acb.integral(
        integrand,
        -_cut(left, goal),
        _cut(right, goal),
        rel_tol=two_to(-_GOAL_BITS),
        abs_tol=goal,
        eval_limit=_MOST_CALLS,
        use_heap=True,
    )
    return direction * found.real + arb(0, (16 * goal).upper())


def _change(low: Number, high: Number) -> Change:
    a, b = ball(low), ball(high)
    if is_infinite(a) and is_infinite(b):
        return lambda u: (u.sinh(), u.cosh())
    if is_infinite(b):
        return lambda u: (a + u.exp(), u.exp())
    if is_infinite(a):
        return lambda u: (b - u.exp(), u.exp())

    def logistic(u: Any) -> tuple[Any, Any]:
        # Measuring from the nearer end keeps a wide ball from spilling over it.
        end, width, odds = (
            (a, b - a, u.exp()) if u.real.mid() < 0 else (b, a - b, (-u).exp())
        )
        return end + width * odds / (1 + odds), (b - a) * odds / (1 + odds) ** 2

    return logistic


def _probed(
    f: Callable[[Number], Number], change: Callable[[], Change]
) -> tuple[list[arb], list[arb]]:
    """Return the new integrand at the probes to the left and to the right."""
    for bits in _PROBE_BITS:
        with ctx.workprec(bits):
            places = [[change()(arb(side * u)) for u in _PROBES] for side in (-1, 1)]
            try:
                left, right = (
                    [ball(f(x)) * slope for x, slope in row] for row in places
                )
            except Undecided:
                continue
            floor = _peak(left + right) * two_to(-2 * _GOAL_BITS)
            if all(
                x.rad() <= floor or x.rel_accuracy_bits() > 16 for x in left + right
            ):
                return left, right
    raise Undecided


def _peak(values: list[arb]) -> arb:
    """Return the largest of `values` in size, or 1 if they may all be zero."""
    peak = max(value.abs_lower() for value in values)
    return peak if peak > 0 else arb(1)


def _divergence(values: list[arb]) -> int:
    """Return the sign of a tail that falls no faster than 1/u, or 0 for any other tail."""
    first, second, third = values[-3:]
    for side in (1, -1):
        if side * first > 0 and second / first > 0.499 and third / second > 0.499:
            return side
    return 0


def _cut(values: list[arb], goal: arb) -> float:
    """Return the first probe from which on all `values` are negligible."""
    large = [place for place, value in enumerate(values) if not abs(value) <= goal]
    place = max(large, default=0) + 1
    if place == len(_PROBES):
        raise Undecided
    return _PROBES[place]
