"""A checked statement as a value, which keeps its hypotheses wherever it goes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from css.verify.chain.hypotheses import EveryEpoch, ForEveryReal
from css.verify.chain.notation import (
    DIRECTION,
    POSTERIOR,
    TIME,
    Defined,
    Norm,
    Term,
    Vector,
    combination,
    dependence,
    is_vector,
    theta,
    vartheta_0,
)
from css.verify.prover import guarded
from css.verify.prover.domain import (
    Domain,
    Expr,
    Range,
    bound_symbols,
    exact,
    parse_box,
    symbol_latex,
)
from css.verify.prover.statement import validated

Ranges = tuple[tuple[Expr, Range], ...]
UNIT = Range.point(sp.S.One)


@dataclass(frozen=True)
class Fact:
    """`lhs relation rhs`, wherever `ranges` and `assuming` hold.

    A step's fact is ``claim["step"]``, and those of other chapters are in `css.verify.lemmas`.
    """

    lhs: Expr
    relation: str
    rhs: Expr
    ranges: Ranges = ()
    assuming: frozenset[Expr] = frozenset()
    #: A bound on the chance that it fails at some time, for some posterior.
    failure: Expr = sp.S.Zero
    #: What must be an integer.
    whole: tuple[Expr, ...] = ()
    #: The steps that it cites, as "claim/step", and the principles that were applied to them.
    steps: frozenset[str] = frozenset()
    principles: frozenset[str] = frozenset()
    #: Whether it rests on the prover alone.
    proved: bool = False
    #: Whether a posterior off the sphere has used its hypotheses, so that unit θ cannot meet them.
    every_direction: bool = False
    #: The right side as its badge shows it, with the abbreviations.
    bound: Expr = None

    def expressions(self) -> list[Expr]:
        ends = [e for x, span in self.ranges for e in (x, span.low, span.high)]
        return [self.lhs, self.rhs, self.failure, *sorted(self.assuming, key=str), *ends]

    @property
    def is_scalar(self) -> bool:
        """Whether it speaks of real numbers alone, so that any may replace its symbols."""
        return self.failure == 0 and not any(map(has_notation, self.expressions()))

    def at(self, values: Mapping[Expr, Any]) -> "Fact":
        """The instance with these values for its symbols, which are matched by name.

        The step that uses it must show that the values lie in the symbols' ranges.
        """
        if len(names := {x.name: exact(value) for x, value in values.items()}) < len(values):
            raise ValueError(f"two of the symbols {list(values)} share a name")
        free = {x for x, _ in self.ranges if x.is_Symbol}.union(
            *(e.atoms(Vector) for e in self.expressions()),
            *(e.free_symbols for x, span in self.ranges for e in (x, span.low, span.high)),
        )
        chosen = {x: names[x.name] for x in free if x.name in names}
        if unknown := set(names) - {x.name for x in chosen}:
            raise ValueError(f"the fact has no symbol {unknown.pop()}")
        bound = {symbol_latex(x) for e in self.expressions() for x in _bound_symbols(e)}
        written = {symbol_latex(x) for e in (*chosen, *names.values()) for x in e.free_symbols}
        if caught := bound & written:
            raise ValueError(f"{caught.pop()} is bound in this fact, as an index or a variable")
        if bound & {"i", "t"} and any(map(dependence, names.values())):
            raise ValueError(f"i or t is bound in this fact, so {names} would be misread")
        if not self.is_scalar:
            for x, value in chosen.items():
                _require_same_role(x, value)
        return self.mapped(lambda e: sp.S(e.xreplace(chosen)))

    @guarded
    def mapped(self, change: Callable[[Expr], Expr]) -> "Fact":
        ranges = tuple(
            (change(x), replace(span, low=change(span.low), high=change(span.high)))
            for x, span in self.ranges
        )
        sides = {name: change(getattr(self, name)) for name in ("lhs", "rhs", "failure")}
        assuming, whole = frozenset(map(change, self.assuming)), tuple(map(change, self.whole))
        return replace(self, **sides, ranges=ranges, assuming=assuming, whole=whole, bound=None)

    def reversed(self) -> "Fact":
        """An equality, to be applied from right to left."""
        if self.relation != "==":
            raise ValueError(f"only an equality can be reversed; received {self.relation!r}")
        return replace(self, lhs=self.rhs, rhs=self.lhs, bound=None)


def require_checked(*facts: Fact) -> None:
    for fact in facts:
        if not isinstance(fact, Fact) or not (fact.steps or fact.principles):
            raise ValueError(f"only a step's fact, a lemma or a principle can be used, not {fact}")


def has_notation(expr: Expr) -> bool:
    return expr.has(Vector) or any(not isinstance(e, Defined) for e in expr.atoms(Term))


def _bound_symbols(expr: Expr) -> set[Expr]:
    return bound_symbols(expr) | {e.args[0] for e in expr.atoms(EveryEpoch, ForEveryReal)}


def _require_same_role(symbol: Expr, value: Expr) -> None:
    """A constant has been moved outside means and sums, so only a constant may replace it."""
    if symbol == vartheta_0 or dependence(symbol) in ({DIRECTION}, {POSTERIOR}, {TIME}):
        raise ValueError(f"{symbol} has a fixed meaning, and cannot be given a value")
    if extra := dependence(value) - dependence(symbol):
        raise ValueError(f"{symbol} may not depend on the {min(extra)}; received {value}")
    if is_vector(symbol):
        combination(value)
    elif is_vector(value):
        raise ValueError(f"{symbol} is a number; received the vector {value}")


def parse_ranges(domain: Domain | None, expressions: Iterable[Expr]) -> Ranges:
    """Read a domain whose keys may be terms such as ‖X‖. ``{Norm(theta): 1}`` is a unit θ."""
    domain = dict(domain or {})
    if reserved := [x for x in domain if x.is_Symbol and x.name.startswith("[")]:
        raise ValueError(f"names in brackets are the checker's own; received {reserved[0]}")
    unit = [(x, UNIT) for x, span in domain.items() if isinstance(x, Norm) and span in (1, UNIT)]
    marks = {x: sp.Symbol(f"[{k}]") for k, x in enumerate(domain) if isinstance(x, Term)}
    scalars = {x for e in (*expressions, *marks) for x in e.free_symbols if not is_vector(x)}
    spans = {marks.get(x, x): span for x, span in domain.items() if (x, UNIT) not in unit}
    terms = {mark: x for x, mark in marks.items()}
    parsed = [(terms.get(x, x), span) for x, span in parse_box(spans, scalars)]
    return (*parsed, *unit)


def restricts_directions(fact: Fact) -> bool:
    """Whether the fact has a hypothesis that must hold for θ of every length."""
    hypotheses = [*fact.assuming, *(e for x, r in fact.ranges for e in (x, r.low, r.high))]
    return DIRECTION in dependence(sp.Tuple(*hypotheses)) and (Norm(theta), UNIT) not in fact.ranges


def declared(symbol: Expr) -> Range:
    """The range that sympy took for granted when it simplified with this symbol."""
    ((_, span),) = validated(parse_box(None, [symbol]))
    return span


def whole_symbols(ranges: Ranges) -> tuple[Expr, ...]:
    return tuple(x for x, _ in ranges if x.is_integer)


def stated(
    lhs: Any,
    relation: str,
    rhs: Any,
    domain: Domain | None = None,
    *,
    assuming: Iterable[Expr] = (),
    failure: Any = 0,
) -> Fact:
    """A statement for `Claim.argued`. It can be used only once a step has put its name to it."""
    if relation not in ("<=", "<", "=="):
        raise ValueError(f'relation must be "<=", "<" or "=="; received {relation!r}')
    lhs, rhs, failure, assuming = exact(lhs), exact(rhs), exact(failure), frozenset(assuming)
    ranges = parse_ranges(domain, [lhs, rhs, failure, *assuming])
    fact = Fact(lhs, relation, rhs, ranges, assuming, failure, whole_symbols(ranges), bound=rhs)
    return replace(fact, every_direction=restricts_directions(fact))
