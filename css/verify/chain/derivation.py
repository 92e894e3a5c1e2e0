"""One step of a chained proof: apply facts in turn, each only where its hypotheses are met."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from css.verify.chain.context import Context
from css.verify.chain.facts import (
    Fact,
    declared,
    parse_ranges,
    require_checked,
    restricts_directions,
    whole_symbols,
)
from css.verify.chain.hypotheses import AtMost, Equal, EveryEpoch, Posterior
from css.verify.chain.monotone import DOWN, UP, applied
from css.verify.chain.notation import (
    DIRECTION,
    INDEX,
    KL,
    POSTERIOR,
    TIME,
    Average,
    Inner,
    Norm,
    Operator,
    PriorAverage,
    Term,
    dependence,
    is_vector,
    theta,
    vartheta,
)
from css.verify.errors import CheckFailed, Undecided
from css.verify.prover.domain import Domain, Expr, exact


class Derivation:
    """`fact`, as far as it has been carried. `given` facts serve only to meet hypotheses."""

    def __init__(
        self,
        start: Any,
        domain: Domain | None,
        using: Sequence[Fact] = (),
        given: Sequence[Fact] = (),
        others: Iterable[Expr] = (),
    ) -> None:
        self._both_sides = isinstance(start, Fact)
        facts = [*[start][: self._both_sides], *using, *given]
        own = [*others] if self._both_sides else [exact(start), *others]
        require_checked(*facts)
        self._stated = set(domain or {})
        cited = [e for fact in facts for e in fact.expressions()]
        self._symbols = _by_name([*(domain or {}), *own, *cited])
        ranges = parse_ranges(domain, [*own, *self._symbols.values()])
        self.context = Context(ranges)
        self._given = [self.renamed(fact) for fact in given]
        self._admitted: list[Fact] = []
        if self._both_sides:
            start = self._admit(self.renamed(start), self._given)
            relation = "==" if start.relation == "==" else "<="
            self.fact = Fact(start.lhs, relation, start.rhs, ranges)
        else:
            self.context.require_defined(own[0])
            self.fact = Fact(own[0], "==", own[0], ranges)
        for fact in using:
            self._apply(self._admit(self.renamed(fact), self._given))
        for fact in self._given:
            if not any((fact.lhs, fact.rhs) == (met.lhs, met.rhs) for met in self._admitted):
                raise CheckFailed(f"{_name(fact)} is given, but meets no hypothesis")

    def renamed(self, fact: Fact) -> Fact:
        old = {x for e in fact.expressions() for x in e.free_symbols}
        names = {x: self._symbols.get(x.name, x) for x in old if not is_vector(x)}
        replaced = sorted((x for x in names if names[x] != x), key=str)
        fact = replace(
            fact,
            ranges=(*fact.ranges, *((x, declared(x)) for x in replaced)),
            whole=(*fact.whole, *(x for x in replaced if x.is_integer)),
        )
        return fact.mapped(lambda e: sp.S(e.xreplace(names)))

    def _admit(self, fact: Fact, given: list[Fact]) -> Fact:
        """Show that the fact's ranges hold here, and take on the rest of its hypotheses."""
        if fact.every_direction and Norm(theta) in self.context.points:
            raise CheckFailed(f"{_name(fact)} needs its hypotheses for θ of every length")
        for value, span in fact.ranges:
            self.context.require_defined(value)
            for end, way, closed in (
                (span.low, 1, span.low_closed),
                (span.high, -1, span.high_closed),
            ):
                if end != -way * sp.oo:
                    self.context.require_defined(end)
                    self._require(way * (value - end), "<=" if closed else "<", given, fact)
        for value in fact.whole:
            if not _is_whole(value):
                raise Undecided(f"could not show that {value} is an integer")
        left = {h for h in fact.assuming if not self._discharged(h, given)}
        self._admitted.append(replace(fact, assuming=frozenset(left)))
        return fact

    def _discharged(self, hypothesis: Expr, given: list[Fact]) -> bool:
        if isinstance(hypothesis, Equal):
            return bool(hypothesis.args[0] == hypothesis.args[1])
        return isinstance(hypothesis, AtMost) and self._restated(
            hypothesis.args[1] - hypothesis.args[0], "<=", given
        )

    def _restated(self, gap: Expr, relation: str, given: list[Fact]) -> bool:
        """Whether a given fact says just that ``0 relation gap``."""
        for fact in given:
            strong = relation == "<=" or fact.relation == "<"
            if strong and not is_vector(fact.lhs) and self.context.same(gap, fact.rhs - fact.lhs):
                self._admit_sure(fact, given)
                return True
        return False

    def _admit_sure(self, fact: Fact, given: list[Fact]) -> None:
        if fact.failure != 0 or TIME in dependence(sp.Tuple(*fact.expressions())):
            raise ValueError("a hypothesis holds surely, so given= takes no fact about one event")
        self._admit(fact, [other for other in given if other is not fact])

    def _require(self, gap: Expr, relation: str, given: list[Fact], user: Fact) -> None:
        if self._restated(gap, relation, given):
            return
        for fact in given:
            moved = applied(fact, {DOWN: gap}, self.context)
            if moved and self.context.shows(moved[DOWN], relation):
                self._admit_sure(fact, given)
                return
        self.context.require(gap, relation, f"which {_name(user)} needs")

    def _apply(self, fact: Fact) -> None:
        sides = {UP: self.fact.rhs} | ({DOWN: self.fact.lhs} if self._both_sides else {})
        moved = applied(fact, sides, self.context)
        if moved is None:
            raise CheckFailed(
                f"{_name(fact)}, {fact.lhs} {fact.relation} {fact.rhs}, does not apply to "
                + " <= ".join(map(str, list(sides.values())[::-1]))
            )
        relation = self.fact.relation if fact.relation == "==" else "<="
        self.fact = replace(
            self.fact, lhs=moved.get(DOWN, self.fact.lhs), relation=relation, rhs=moved[UP]
        )

    def solve(self, error: Expr) -> None:
        """Rearrange into a bound on `error`. If that is free of ϑ, point ϑ along it first."""
        gap = self.fact.rhs - self.fact.lhs
        self.context.require_defined(error)
        factors = [f for term in sp.Add.make_args(error) for f in sp.Mul.make_args(term)]
        for pointed in [gap] if POSTERIOR in dependence(error) else _pointed(gap):
            for unknown in (f for f in factors if _may_be_unknown(f) and pointed.has(f)):
                # A guess, from two values of the unknown. It is checked below.
                (start, rest), (end, rise) = (
                    [e.xreplace({unknown: sp.S(k)}) for e in (pointed, error)] for k in (0, 1)
                )
                slope = sp.factor((start - end) / (rise - rest))
                bound = (start + slope * rest) / slope
                if self._rearranges(pointed, slope, bound - error):
                    self.fact = replace(self.fact, lhs=error, relation="<=", rhs=bound)
                    return
        raise CheckFailed(f"0 <= {gap} could not be rearranged into a bound on {error}")

    def _rearranges(self, gap: Expr, slope: Expr, margin: Expr) -> bool:
        return self.context.shows(slope, "<") and self.context.same(gap, slope * margin)

    def relax(self, target: Expr) -> None:
        """Replace the right side by `target`, which must be shown to be no smaller."""
        self.context.require_defined(target)
        if not self.context.same(target, self.fact.rhs):
            self.context.require(target - self.fact.rhs, "<=", "the last step of the derivation")
            self.fact = replace(self.fact, relation="<=")
        self.fact = replace(self.fact, rhs=target)

    def result(self, also_shown: Iterable[Expr] = ()) -> Fact:
        """The fact, with the hypotheses and the chances of failure of all that it rests on."""
        used = self._admitted
        assuming = frozenset().union(*(fact.assuming for fact in used))
        posteriors = {h for h in assuming if isinstance(h, Posterior)}
        off_sphere = self._averages_off_the_sphere(posteriors)
        self._require_one_event(assuming)
        failure = sp.Add(*(fact.failure for fact in used))
        ends = [e for x, r in self.fact.ranges if x in self._stated for e in (x, r.low, r.high)]
        shown = sp.Tuple(self.fact.lhs, self.fact.rhs, failure, *ends)
        hypotheses = sp.Tuple(*assuming, *ends)
        every_theta = DIRECTION in dependence(hypotheses) and Norm(theta) not in self.context.points
        has_prior = sp.Tuple(shown, hypotheses).has(PriorAverage)
        if not (POSTERIOR in dependence(shown) or every_theta or has_prior):
            assuming -= posteriors
        everything = sp.Tuple(shown, hypotheses, *also_shown)
        ranges = tuple((x, r) for x, r in self.fact.ranges if everything.has(x))
        fact = replace(self.fact, ranges=ranges, whole=whole_symbols(ranges), assuming=assuming)
        return replace(
            fact,
            failure=failure,
            steps=frozenset().union(*(each.steps for each in used)),
            principles=frozenset().union(*(each.principles for each in used)),
            proved=all(each.proved for each in used),
            every_direction=restricts_directions(fact)
            and (off_sphere or any(each.every_direction for each in used)),
        )

    def _averages_off_the_sphere(self, posteriors: set[Expr]) -> bool:
        if len(posteriors) > 1:
            raise CheckFailed(f"the facts speak of different posteriors: {posteriors}")
        averages = any(e.has(Average, PriorAverage, KL) for e in self._sides())
        off_sphere = averages and not any(posterior.on_sphere for posterior in posteriors)
        if off_sphere and Norm(theta) in self.context.points:
            raise CheckFailed("θ is averaged, and its posterior is not held to that length")
        return off_sphere

    def _require_one_event(self, assuming: frozenset[Expr]) -> None:
        """One event must serve every posterior, every time and, if stitched, every epoch."""
        for x, span in self.fact.ranges:
            depends = dependence(sp.Tuple(x, span.low, span.high))
            if x in self._stated and (POSTERIOR in depends or {INDEX, TIME} <= depends):
                raise ValueError(f"the range of {x} may not use the posterior, or later rows")
            if TIME in depends - dependence(x) and any(f.failure != 0 for f in self._admitted):
                raise ValueError(f"{x} is fixed before the first row, so its range may not use t")
        for epochs in (h for h in assuming if isinstance(h, EveryEpoch)):
            for fact in (f for f in self._admitted if f.failure != 0 and epochs not in f.assuming):
                if any(e.has(*epochs.args) for e in fact.expressions()):
                    raise CheckFailed(f"{_name(fact)} holds for one epoch, not for all at once")

    def _sides(self) -> list[Expr]:
        return [e for fact in (self.fact, *self._admitted) for e in (fact.lhs, fact.rhs)]


def _is_whole(value: Expr) -> bool:
    if value.is_Add or value.is_Mul:
        return all(map(_is_whole, value.args))
    return bool(value.is_Atom and value.is_integer)


def _may_be_unknown(factor: Expr) -> bool:
    base, power = factor.as_base_exp()
    return isinstance(base, Term) and power in (1, 2)


def _pointed(gap: Expr) -> Iterator[Expr]:
    """`gap` when ϑ points along, and then against, the one vector that it meets."""
    for product in [p for p in gap.atoms(Inner) if vartheta in p.args][:1]:
        if not any(product in operator.atoms(Inner) for operator in gap.atoms(Operator)):
            for way in (1, -1):
                pointed = gap.xreplace({product: way * Norm(sum(product.args) - vartheta)})
                if POSTERIOR not in dependence(pointed):
                    yield pointed


def _by_name(expressions: list[Expr]) -> dict[str, Expr]:
    """One real symbol for each name: the first to bear it."""
    symbols = (x for e in reversed(expressions) for x in sorted(e.free_symbols, key=str))
    return {x.name: x for x in symbols if not is_vector(x)}


def _name(fact: Fact) -> str:
    return " and ".join(sorted(fact.steps | fact.principles))
