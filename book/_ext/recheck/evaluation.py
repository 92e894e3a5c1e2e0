"""Turns a tree into a function from the values of its symbols to a number."""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import TypeAlias

from flint import fmpq

from recheck.balls import Number, ball, is_infinite, sign_or_tie
from recheck.derivatives import carried_out
from recheck.errors import Undecided, Undefined, Unsupported
from recheck.functions import FUNCTIONS
from recheck.integrals import integral
from recheck.integrands import continued
from recheck.limits import limit
from recheck.sums import total
from recheck.trees import CONDITIONS, Tree

Values: TypeAlias = Mapping[str, Number]
Formula: TypeAlias = Callable[[Values], Number]


@lru_cache(maxsize=4096)
def formula(tree: Tree) -> Formula:
    """Return the function of `tree`. An unknown node is refused now, even in an unused branch."""
    name, *args = tree
    match name, args:
        case "Rational", [numerator, denominator]:
            number = fmpq(int(numerator), int(denominator))
            return lambda values: number
        case "Symbol", [symbol]:
            return _symbol(symbol)
        case "Add" | "Mul", _:
            join = operator.add if name == "Add" else operator.mul
            return reduce(
                lambda f, g: lambda values: join(f(values), g(values)),
                map(formula, args),
            )
        case "Piecewise", _:
            return _piecewise(args)
        case "Derivative", [function, *_]:
            return _derivative(formula(function), formula(carried_out(tree)))
        case "Limit", [body, ("Symbol", symbol), point, "+" | "-" | "+-" as sides]:
            return _limit(formula(body), symbol, formula(point), sides)
        case "Sum" | "Integral", [
            body,
            *inner,
            ("Tuple", ("Symbol", symbol), low, high),
        ]:
            body = (name, body, *inner) if inner else body
            over = _sum if name == "Sum" else _integral
            return over(body, symbol, formula(low), formula(high))
        case _ if name in FUNCTIONS:
            apply, parts = FUNCTIONS[name], [formula(arg) for arg in args]
            return lambda values: apply(*[part(values) for part in parts])
    raise Unsupported(f"the node {name}")


def _symbol(name: str) -> Formula:
    def value(values: Values) -> Number:
        if name not in values:
            raise Unsupported(f"the symbol {name}, which has no range")
        return values[name]

    return value


def _condition(tree: Tree) -> Callable[[Values], bool]:
    name, *args = tree
    if name in ("BooleanTrue", "BooleanFalse"):
        return lambda values: bool(name == "BooleanTrue")
    if name in ("And", "Or"):
        join, tests = all if name == "And" else any, [_condition(arg) for arg in args]
        return lambda values: join(test(values) for test in tests)
    if name in CONDITIONS:
        left, right = map(formula, args)
        return lambda values: (
            sign_or_tie(left(values) - right(values)) in CONDITIONS[name]
        )
    raise Unsupported(f"the condition {name}")


def _piecewise(pairs: list[Tree]) -> Formula:
    cases = [(formula(piece), _condition(test)) for _, piece, test in pairs]

    def value(values: Values) -> Number:
        for piece, holds in cases:
            if holds(values):
                return piece(values)
        raise Undefined("a Piecewise none of whose cases applies")

    return value


def _derivative(function: Formula, slope: Formula) -> Formula:
    def value(values: Values) -> Number:
        function(values)  # 1/x is no derivative of log x where x < 0
        try:
            return slope(values)
        except (
            Undefined
        ):  # the rules can fail where the derivative exists, as for x·√x at 0
            raise Undecided from None

    return value


def _along(f: Formula, symbol: str, values: Values) -> Callable[[Number], Number]:
    return lambda x: f({**values, symbol: x})


def _limit(body: Formula, symbol: str, point: Formula, sides: str) -> Formula:
    def value(values: Values) -> Number:
        f = _along(body, symbol, values)
        found = [
            limit(f, lambda: point(values), 1 if side == "+" else -1) for side in sides
        ]
        if not found[0].overlaps(found[-1]):
            raise Undefined("a limit that differs on the two sides")
        return found[0] if is_infinite(found[0]) else ball(found[0]).union(found[-1])

    return value


def _sum(body: Tree, symbol: str, low: Formula, high: Formula) -> Formula:
    term = formula(body)
    return lambda values: total(_along(term, symbol, values), low(values), high(values))


def _integral(body: Tree, symbol: str, low: Formula, high: Formula) -> Formula:
    real = formula(body)
    return lambda values: integral(
        _along(real, symbol, values),
        continued(body, ("Symbol", symbol), lambda part: formula(part)(values)),
        lambda: (low(values), high(values)),
    )
