"""Sets of possible signs, and their arithmetic."""

import functools
from collections.abc import Iterable
from typing import TypeAlias

Signs: TypeAlias = frozenset[int]

PLUS, ZERO, MINUS = frozenset({1}), frozenset({0}), frozenset({-1})
NOT_MINUS, NOT_PLUS, NOT_ZERO = PLUS | ZERO, MINUS | ZERO, PLUS | MINUS
ANY = PLUS | ZERO | MINUS


def multiply(*factors: Signs) -> Signs:
    """The signs that a product can have."""
    return functools.reduce(lambda s, t: frozenset(a * b for a in s for b in t), factors, PLUS)


def add(terms: Iterable[Signs]) -> Signs:
    """The signs that a sum can have. Stops reading `terms` once nothing is known."""
    total = ZERO
    for term in terms:
        if any(a * b < 0 for a in total for b in term):
            return ANY
        total = frozenset(a or b for a in total for b in term)
        if total == ANY:
            break
    return total


def union(cases: Iterable[Signs]) -> Signs:
    """The signs over several cases. Stops reading `cases` once both signs can occur."""
    total: Signs = frozenset()
    for case in cases:
        total |= case
        if total >= NOT_ZERO:
            return ANY
    return total
