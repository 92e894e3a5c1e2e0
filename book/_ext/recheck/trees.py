"""Expressions as nested tuples: an operation's name, then its arguments."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

Tree: TypeAlias = tuple[Any, ...]

TRUE: Tree = ("BooleanTrue",)
INFINITIES = {"Infinity": 1, "NegativeInfinity": -1}
#: The signs of left minus right for which each condition holds.
CONDITIONS = {
    "StrictLessThan": (-1,),
    "LessThan": (-1, 0),
    "Equality": (0,),
    "Unequality": (-1, 1),
    "GreaterThan": (0, 1),
    "StrictGreaterThan": (1,),
}


def read(data: Sequence[Any], meanings: Mapping[str, Sequence[Any]]) -> Tree:
    """Return a record's nested lists as a tree, with its abbreviations written out."""
    if data[0] == "Symbol" and data[1] in meanings:
        others = {
            name: meaning for name, meaning in meanings.items() if name != data[1]
        }
        return read(meanings[data[1]], others)
    return tuple(
        part if isinstance(part, str) else read(part, meanings) for part in data
    )


def nodes(tree: Tree) -> Iterator[Tree]:
    """Yield the tree and all the trees inside it."""
    yield tree
    for part in tree[1:]:
        if not isinstance(part, str):
            yield from nodes(part)


def rational(numerator: int, denominator: int = 1) -> Tree:
    return ("Rational", str(numerator), str(denominator))


ZERO, ONE = rational(0), rational(1)


def add(*terms: Tree) -> Tree:
    kept = [term for term in terms if term != ZERO]
    return ("Add", *kept) if kept else ZERO


def times(*factors: Tree) -> Tree:
    return ZERO if ZERO in factors else ("Mul", *factors)


def minus(tree: Tree) -> Tree:
    return times(rational(-1), tree)


def power(base: Tree, numerator: int, denominator: int = 1) -> Tree:
    return ("Pow", base, rational(numerator, denominator))


def by_cases(tree: Tree) -> Tree:
    """Return an Abs, a Max or a Min as a Piecewise."""
    name, first, *rest = ("Max", tree[1], minus(tree[1])) if tree[0] == "Abs" else tree
    second = rest[0] if len(rest) == 1 else (name, *rest)
    wins = ("GreaterThan" if name == "Max" else "LessThan", first, second)
    return ("Piecewise", ("ExprCondPair", first, wins), ("ExprCondPair", second, TRUE))
