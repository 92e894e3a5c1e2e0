"""Differentiates trees by the textbook rules, without simplifying."""

from collections.abc import Callable

from recheck.errors import Unsupported
from recheck.trees import (
    CONDITIONS,
    ONE,
    ZERO,
    Tree,
    add,
    by_cases,
    minus,
    nodes,
    power,
    rational,
    times,
)


def _bell(u: Tree) -> Tree:
    return times(rational(2), power(("Pi",), -1, 2), ("exp", minus(power(u, 2))))


_SLOPES: dict[str, Callable[[Tree], Tree]] = {
    "exp": lambda u: ("exp", u),
    "log": lambda u: power(u, -1),
    "sin": lambda u: ("cos", u),
    "cos": lambda u: minus(("sin", u)),
    "tan": lambda u: power(("cos", u), -2),
    "atan": lambda u: power(add(ONE, power(u, 2)), -1),
    "sinh": lambda u: ("cosh", u),
    "cosh": lambda u: ("sinh", u),
    "tanh": lambda u: power(("cosh", u), -2),
    "erf": _bell,
    "erfc": lambda u: minus(_bell(u)),
    "gamma": lambda u: times(("gamma", u), ("polygamma", ZERO, u)),
    "loggamma": lambda u: ("polygamma", ZERO, u),
}


def carried_out(derivative: Tree) -> Tree:
    """Return what a Derivative node comes to."""
    tree: Tree = derivative[1]
    for _, symbol, order in derivative[2:]:
        if order[0] != "Rational" or order[2] != "1":
            raise Unsupported("a derivative whose order is no fixed integer")
        for _ in range(int(order[1])):
            tree = _slope(tree, symbol)
    return tree


def _slope(tree: Tree, x: Tree) -> Tree:
    if x not in nodes(tree):
        return ZERO
    name, *args = tree
    match name, args:
        case "Symbol", _:
            return ONE
        case "Add", _:
            return add(*(_slope(term, x) for term in args))
        case "Mul", _:
            return add(
                *(
                    times(*args[:i], _slope(f, x), *args[i + 1 :])
                    for i, f in enumerate(args)
                )
            )
        case "Pow", [base, exponent]:
            lowered = ("Pow", base, add(exponent, rational(-1)))
            by_exponent = times(tree, ("log", base), _slope(exponent, x))
            return add(times(exponent, lowered, _slope(base, x)), by_exponent)
        case "Derivative", _:
            return _slope(carried_out(tree), x)
        case "Abs" | "Max" | "Min", _:
            return _slope(by_cases(tree), x)
        case "Piecewise", _:
            # Where two pieces meet, the slope of one of them need not be the derivative.
            seams = [
                n for _, _, test in args for n in nodes(test) if n[0] in CONDITIONS
            ]
            gaps = [add(left, minus(right)) for _, left, right in seams]
            pieces = [(pair, _slope(piece, x), test) for pair, piece, test in args]
            return (
                "AwayFromZero",
                (name, *pieces),
                *(gap for gap in gaps if x in nodes(gap)),
            )
        case "AwayFromZero", [inner, *gaps]:
            return (name, _slope(inner, x), *gaps)
        case "Sum", [term, *ranges] if all(x not in nodes(span) for span in ranges):
            return (name, _slope(term, x), *ranges)
        case "factorial", [u]:
            return _slope(("gamma", add(u, ONE)), x)
        case "polygamma", [order, u] if x not in nodes(order):
            return times((name, add(order, ONE), u), _slope(u, x))
        case "besseli", [order, u] if x not in nodes(order):
            neighbours = add(
                *((name, add(order, rational(step)), u) for step in (-1, 1))
            )
            return times(rational(1, 2), neighbours, _slope(u, x))
        case _, [u] if name in _SLOPES:
            return times(_SLOPES[name](u), _slope(u, x))
    raise Unsupported(f"the derivative of {name}")
