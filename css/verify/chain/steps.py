"""What `Claim` asks of a derivation: to run it, to show it, and to hold it to a stated lemma."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from css.verify import lemmas
from css.verify.chain.context import Context
from css.verify.chain.derivation import Derivation
from css.verify.chain.facts import UNIT, Fact, declared
from css.verify.chain.notation import (
    DIRECTION,
    INDEX,
    POSTERIOR,
    TIME,
    Defined,
    Term,
    dependence,
    is_vector,
    mu,
    vartheta_0,
    written_out,
)
from css.verify.errors import CheckFailed
from css.verify.prover.domain import REALS, Domain, Expr, exact, latex, require_distinct
from css.verify.prover.engine import Prover
from css.verify.prover.rewriting import defined
from css.verify.prover.statement import Statement
from css.verify.record import Record

Names = Mapping[Expr, Any]
_RELATIONS = {"<=": r"\le", "<": "<", "==": "="}


def remainder(statement: Statement, using: Sequence[Fact]) -> tuple[Statement, frozenset[str]]:
    """What is left for the prover once the facts are applied, and the steps that they cite."""
    if not using:
        return statement, frozenset()
    box, (pair,) = statement.box(), statement.pairs()
    statement.require_no_counterexample()
    lhs, rhs = (defined(side, box, Prover(), statement.meanings) for side in pair)
    sides = sp.Tuple(*(side for fact in using for side in (fact.lhs, fact.rhs)))
    own = {x.name: x for x, _ in box}
    for named in sides.xreplace({x: own.get(x.name, x) for x in sides.free_symbols}).atoms(Defined):
        lhs, rhs = (side.xreplace(named.solved()) for side in (lhs, rhs))
    # Backwards, the right side may only fall and the left only rise.
    goal = Fact(rhs, "==", lhs, principles=frozenset({"the goal"}), proved=True)
    left = Derivation(goal, dict(box), using).result()
    if not (left.proved and left.is_scalar):
        raise CheckFailed("a proved step may use only proved facts about numbers; use derive")
    if statement.relation == "==" and left.relation != "==":
        raise CheckFailed("an identity may use only equalities")
    if not {x for x, _ in left.ranges} <= {x for x, _ in box}:
        raise ValueError("a fact has symbols that the statement lacks; give them values with at")
    lhs, rhs = written_out(left.rhs), written_out(left.lhs)
    return replace(statement, lhs=lhs, rhs=rhs, domain=dict(box)), left.steps


def derive(
    start: Any,
    domain: Domain | None,
    using: Sequence[Fact],
    given: Sequence[Fact],
    solve: Any,
    at_most: Any,
    where: Names | None,
) -> tuple[Fact, tuple[str, tuple[str, ...], str], tuple[Record, ...]]:
    """Run a derivation. Returns its fact, its badge's text, and all that the prover proved."""
    ends = [exact(e) for e in (solve, at_most, *(where or {}).values()) if e is not None]
    derivation = Derivation(start, domain, using, given, ends)
    if solve is not None:
        derivation.solve(exact(solve))
    if at_most is not None:
        derivation.relax(exact(at_most))
    fact, context = derivation.result((where or {}).values()), derivation.context
    if not fact.steps | fact.principles:
        raise ValueError("a derivation needs a fact to start from or to use")
    require_distinct([*fact.expressions(), *(e for pair in (where or {}).items() for e in pair)])
    for name, meaning in (where or {}).items():
        _require_abbreviation(name, meaning, fact, context)
    bound = written_out(fact.rhs.xreplace(_abbreviations(where or {})))
    method = "; ".join([*sorted(fact.principles), "linearity and order of means and sums"])
    records = tuple({str(each): each for each in context.records}.values())
    return replace(fact, bound=bound), (*describe(fact, where or {}), method), records


def _require_abbreviation(name: Expr, meaning: Expr, fact: Fact, context: Context) -> None:
    """The name is a constant to sympy, which also believes its sign."""
    taken = name in (mu, vartheta_0) or any(e.has(name) for e in fact.expressions())
    if (
        taken
        or name.is_integer
        or dependence(name) - {TIME}
        or is_vector(name) != is_vector(meaning)
    ):
        raise ValueError(f"where= takes new real symbols, or vectors; received {name}")
    if dependence(meaning) & {INDEX, DIRECTION}:
        raise ValueError(f"{name} may not stand for a term of one row or of one θ")
    context.require_defined(meaning)
    for factor in sp.Mul.make_args(meaning):
        if not isinstance(factor, Term):
            context.require(factor**2, "<", f"so that {name} can stand for a multiple")
    if (span := declared(name)) != REALS:
        way, closed = (1, span.low_closed) if span.low == 0 else (-1, span.high_closed)
        context.require(way * meaning, "<=" if closed else "<", f"as {name} is declared")


def _abbreviations(names: Names) -> dict[Expr, Expr]:
    """The one new term in each name's meaning, written through that name."""
    done: dict[Expr, Expr] = {}
    for name, meaning in names.items():
        terms, scale = sp.sift(
            sp.Mul.make_args(meaning.xreplace(done)), lambda e: isinstance(e, Term), binary=True
        )
        if len(terms) != 1:
            raise ValueError(f"{name} must stand for a multiple of one sum; received {meaning}")
        done[terms[0]] = name / sp.Mul(*scale)
    return done


def describe(fact: Fact, names: Names) -> tuple[str, tuple[str, ...]]:
    """A fact's statement and the lines that qualify it, as text with $LaTeX$."""
    lhs, rhs = (latex(side.xreplace(_abbreviations(names))) for side in (fact.lhs, fact.rhs))
    depends = dependence(sp.Tuple(fact.lhs, fact.rhs))
    scope = [
        text for kind, text in ((TIME, "$t$"), (POSTERIOR, r"unit $\vartheta$")) if kind in depends
    ]
    lines = []
    if fact.failure != 0:
        chance = (
            rf"\left({latex(fact.failure)}\right)" if fact.failure.is_Add else latex(fact.failure)
        )
        at_once = f", for all {' and all '.join(scope)} at once" if scope else ""
        lines.append(f"with probability at least $1 - {chance}${at_once}")
    lines += _listed("where", [f"{latex(x)} = {latex(meaning)}" for x, meaning in names.items()])
    if fact.every_direction:
        lines.append(r"if the hypotheses hold for every $\theta$")
    lines += _listed("assuming", [*map(latex, sorted(fact.assuming, key=sp.default_sort_key))])
    groups = itertools.groupby(fact.ranges, lambda pair: (pair[1], bool(pair[0].is_integer)))
    parts = [
        ", ".join(latex(x) for x, _ in group)
        + (" = 1" if span == UNIT else rf" \in {span.latex()}" + r" \cap \mathbb{Z}" * whole)
        for (span, whole), group in groups
    ]
    # In two formulas, so that a narrow page can break the line between them.
    return f"${lhs}$ ${{}}{_RELATIONS[fact.relation]} {rhs}$", (*lines, *_listed("for", parts))


def _listed(word: str, formulas: list[str]) -> list[str]:
    return [f"{word} " + ", ".join(f"${each}$" for each in formulas)] if formulas else []


def confirm(fact: Fact | None, lemma: Fact, key: str) -> None:
    """Raise unless a step's fact implies the lemma that other chapters cite under its name."""
    if lemma.steps != {key} or not any(lemma is stated for stated in vars(lemmas).values()):
        raise ValueError(f"{key} cannot give any but its own lemma, as stated")
    if fact is None:
        raise ValueError(f"{key} has several entries, so it cannot give a lemma")
    own = replace(fact, steps=lemma.steps)
    derivation = Derivation(own, dict(lemma.ranges), others=lemma.expressions())
    own, lemma, context = derivation.renamed(own), derivation.renamed(lemma), derivation.context
    if not (
        context.same(own.lhs, lemma.lhs)
        and context.same(own.rhs, lemma.rhs)
        and context.same(own.failure, lemma.failure)
        and lemma.relation in (own.relation, "<=")
        and own.assuming <= lemma.assuming
        and own.proved >= lemma.proved
    ):
        found, wanted = (
            f"{f.lhs} {f.relation} {f.rhs}, assuming {[*f.assuming]}" for f in (own, lemma)
        )
        raise CheckFailed(f"{key} establishes {found}, but css.verify.lemmas states {wanted}")
