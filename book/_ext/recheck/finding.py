"""Tries a record's statement at many points, and says what it found."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from flint import ctx

from recheck.balls import shown
from recheck.comparison import RELATIONS, holds
from recheck.errors import Undecided, Undefined, Unsupported
from recheck.evaluation import Values, formula
from recheck.points import Point, Range, located, points
from recheck.trees import Tree, nodes, read

POINTS = 150
#: The points for the nodes that are estimated, which cost more and need moderate parameters.
_ESTIMATES = {"Integral": 50, "Sum": 50, "Limit": POINTS}
#: The share of the points that must be conclusive. Every plain point must be.
_CONCLUSIVE = 2 / 3
#: Draws allowed for each point wanted, as a dependent range may often be empty.
_DRAWS = 20
#: So many points look further for a difference between sides that seem equal.
_DEEP_POINTS = 4

#: Working precisions in the order tried, each with the bits to which a tie must hold, if one may.
Ladder = tuple[tuple[int, int | None], ...]
_USUAL: Ladder = ((128, None), (1024, 256), (4096, 1024))
_DEEP: Ladder = ((128, None), (4096, 1024), (16384, 4096))
_CONSTANT: Ladder = ((128, None), (1024, None), (32768, 8192))
_ESTIMATED: Ladder = ((192, 56), (1024, 56), (4096, 56))


@dataclass(frozen=True)
class Finding:
    """What is wrong with a statement, if anything, and at how many points it was decided."""

    problem: str | None
    points: int


@dataclass(frozen=True)
class _Statement:
    relation: str
    pairs: list[tuple[Tree, Tree]]
    domain: list[Range]


class _Problem(Exception):
    """The statement fails at a point."""


class _Empty(Exception):
    """The point lies in no domain, because a dependent range is empty there."""


def recheck(record: Mapping[str, Any]) -> Finding:
    """Evaluate a record of `css.verify`. Whatever is not seen to hold is a problem."""
    decided = 0
    try:
        statement = _statement(record)
        names = {
            node[0] for pair in statement.pairs for side in pair for node in nodes(side)
        }
        wanted = (
            min(_ESTIMATES.get(name, POINTS) for name in names)
            if statement.domain
            else 1
        )
        estimated = not names.isdisjoint(_ESTIMATES)
        doubts: list[str] = []
        for point in islice(
            points(statement.domain, extremes=not estimated), _DRAWS * wanted
        ):
            exact = _DEEP if decided < _DEEP_POINTS else _USUAL
            ladder = (
                _ESTIMATED if estimated else exact if statement.domain else _CONSTANT
            )
            try:
                _decide(statement, point, ladder)
                decided += 1
            except _Empty:
                continue
            except Undecided as doubt:
                if point.plain:
                    return Finding(f"Arb cannot decide the statement {doubt}.", decided)
                doubts.append(str(doubt))
            if decided + len(doubts) == wanted:
                break
    except Unsupported as what:
        return Finding(f"Arb cannot evaluate {what}.", decided)
    except _Problem as problem:
        return Finding(str(problem), decided)
    if decided < _CONCLUSIVE * wanted:
        why = (
            f"It is undecided {doubts[0]}"
            if doubts
            else "The domain is empty at the others"
        )
        return Finding(
            f"Only {decided} of {wanted} points are conclusive. {why}.", decided
        )
    return Finding(None, decided)


def _statement(record: Mapping[str, Any]) -> _Statement:
    if record["relation"] not in RELATIONS or not record["pairs"]:
        raise Unsupported(
            f"the relation {record['relation']} on {len(record['pairs'])} pairs"
        )
    meanings = dict(record["where"])
    pairs = [
        (read(left, meanings), read(right, meanings)) for left, right in record["pairs"]
    ]
    domain = [
        Range(
            **{
                **span,
                "low": read(span["low"], meanings),
                "high": read(span["high"], meanings),
            }
        )
        for span in record["domain"]
    ]
    for left, right in pairs:  # an unknown node is a problem whatever the points
        formula(left), formula(right)
    return _Statement(record["relation"], pairs, domain)


def _decide(statement: _Statement, point: Point, ladder: Ladder) -> None:
    """Return only if every pair holds at `point`."""
    for pair in statement.pairs:
        for bits, tie_bits in ladder:
            with ctx.workprec(bits):
                values = None
                try:
                    if (values := located(statement.domain, point)) is None:
                        raise _Empty
                    true, left, right = holds(
                        statement.relation, pair, values, tie_bits
                    )
                except Undecided:
                    continue
                except Undefined as what:
                    raise _Problem(
                        f"The statement is undefined, by {what}, {_at(values)}."
                    ) from None
                if true:
                    break
                raise _Problem(
                    f"The relation {statement.relation} fails {_at(values)}: the left side is "
                    f"{shown(left)}, the right side is {shown(right)}, and they differ by "
                    f"{shown(left - right)}."
                )
        else:
            raise Undecided(_at(values))


def _at(values: Values | None) -> str:
    if values is None:
        return "in the ends of its ranges"
    places = ", ".join(f"{name} = {shown(value)}" for name, value in values.items())
    return f"at {places}" if places else "as it stands"
