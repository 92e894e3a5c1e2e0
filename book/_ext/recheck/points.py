"""Seeded points of a domain, held as exact recipes so that they can be made at any precision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from flint import fmpq

from recheck.balls import Number, ceiling, floor, sign_or_tie
from recheck.evaluation import Values, formula
from recheck.trees import INFINITIES, Tree

#: Where poles, seams and cases of equality tend to lie.
_ROUND = (fmpq(1), fmpq(1), fmpq(2), fmpq(1, 2), fmpq(3))
#: An extreme scale is 2 to a power of at most one of these.
_OCTAVES = (6, 12, 40, 130)


@dataclass(frozen=True)
class Range:
    """The values of one symbol. The ends may depend on earlier symbols."""

    symbol: str
    integer: bool
    low: Tree
    high: Tree
    low_closed: bool
    high_closed: bool

    @property
    def finite_ends(self) -> int:
        return (self.low[0] not in INFINITIES) + (self.high[0] not in INFINITIES)


@dataclass(frozen=True)
class Point:
    """For each symbol: its share of a bounded range, or its offset from the one end or from 0."""

    places: tuple[fmpq, ...]
    #: It lies at closed ends and moderate scales, so nothing excuses leaving it undecided.
    plain: bool


def points(domain: Sequence[Range], extremes: bool) -> Iterator[Point]:
    """Yield two corners and then random points: with `extremes`, two in three at wild scales."""
    random = Random(0)
    for end in (0, 1):
        yield Point(tuple(_corner(span, end, random) for span in domain), plain=True)
    for turn in count():
        # With many symbols, some points must move only a few of them far.
        chance = random.choice((0.3, 0.6, 1)) if extremes and turn % 3 else 0
        wild = [random.random() < chance for _ in domain]
        if chance and domain:
            wild[random.randrange(len(domain))] = True
        draws = [_extreme if far else _moderate for far in wild]
        places = tuple(
            draw(span, random) for draw, span in zip(draws, domain, strict=True)
        )
        yield Point(places, plain=not any(wild))


def located(domain: Sequence[Range], point: Point) -> Values | None:
    """Return each symbol's value at the working precision, or None where a range is empty."""
    values: dict[str, Number] = {}
    for span, place in zip(domain, point.places, strict=True):
        value = (_integer if span.integer else _real)(span, place, values)
        if value is None:
            return None
        values[span.symbol] = value
    return values


def _real(span: Range, place: fmpq, values: Values) -> Number | None:
    if not span.finite_ends:
        return place
    low, high = formula(span.low)(values), formula(span.high)(values)
    if span.finite_ends == 1:
        return high - place if span.low[0] in INFINITIES else low + place
    order = sign_or_tie(high - low)
    if order < 0 or (order == 0 and not (span.low_closed and span.high_closed)):
        return None
    return high if place == 1 else low + place * (high - low)


def _integer(span: Range, place: fmpq, values: Values) -> Number | None:
    if not span.finite_ends:
        return fmpq(floor(place))
    low, high = formula(span.low)(values), formula(span.high)(values)

    def first() -> int:
        return ceiling(low) if span.low_closed else floor(low) + 1

    def last() -> int:
        return floor(high) if span.high_closed else ceiling(high) - 1

    if span.finite_ends == 1:
        return fmpq(
            last() - floor(place)
            if span.low[0] in INFINITIES
            else first() + floor(place)
        )
    if first() > last():
        return None
    return fmpq(min(last(), first() + floor(place * (last() - first() + 1))))


def _closed_ends(span: Range) -> list[fmpq]:
    upper = fmpq(span.finite_ends - 1)
    return [fmpq(0)] * span.low_closed + [upper] * span.high_closed


def _corner(span: Range, end: int, random: Random) -> fmpq:
    return ends[-end] if (ends := _closed_ends(span)) else _moderate(span, random)


def _mantissa(random: Random) -> fmpq:
    return fmpq(random.randrange(2**20, 2**21), 2**20)


def _moderate(span: Range, random: Random) -> fmpq:
    ends = _closed_ends(span) if span.finite_ends else [fmpq(0)]
    if ends and random.random() < 0.15:
        return random.choice(ends)
    is_round = random.random() < 0.15
    if span.finite_ends == 2:
        return (
            fmpq(random.randint(1, 3), 4)
            if is_round
            else (30 * _mantissa(random) - 29) / 32
        )
    size = (
        random.choice(_ROUND)
        if is_round
        else _mantissa(random) * 2 ** random.randrange(6) / 8
    )
    return size if span.finite_ends else random.choice((-1, 1)) * size


def _extreme(span: Range, random: Random) -> fmpq:
    size: fmpq = _mantissa(random) * 2 ** random.randint(1, random.choice(_OCTAVES))
    if span.finite_ends == 2:
        return random.choice((1 / size, 1 - 1 / size))
    if not span.integer:
        size = random.choice((size, 1 / size))
    return size if span.finite_ends else random.choice((-1, 1)) * size
