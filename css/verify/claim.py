"""The checks that a chapter calls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from IPython.display import display

from css.coverage.report import FALSE_ALARM
from css.verify import evidence, series, variants
from css.verify.chain import steps
from css.verify.chain.facts import Fact, stated
from css.verify.errors import CheckFailed, Disproved
from css.verify.prover import calculus, guarded
from css.verify.prover.bisection import certify
from css.verify.prover.domain import Domain, Expr, exact, latex, parse_box
from css.verify.prover.statement import Statement
from css.verify.prover.symbolic import prove
from css.verify.record import Record, record
from css.verify.refutation import refute
from css.verify.verdict import Verdict

Values = Mapping[Expr, Any] | None


class Claim:
    """One lemma or theorem, whose steps are checked one at a time.

    Each method raises `CheckFailed` unless it establishes its statement and rejects its `wrong`
    variant. Otherwise it displays a badge and records it in `verdicts`, under the step's id.

    A `domain` maps symbols to ranges such as ``"[0, 1)"`` or ``"(0, 1/x]"``; a symbol that it
    omits ranges over all that its sympy assumptions allow. `where` maps symbols to the
    expressions that they abbreviate. For a symbolic statement, `wrong` is another right side, a
    pair of sides of which one is kept, or a dict of wider ranges, and a counterexample to it
    must be found.

    ``claim["step"]`` is the step's result, a `Fact`. A later step applies the facts in its `using`
    list in turn, once it has shown their hypotheses. With `gives`, a step must establish that
    statement of `css.verify.lemmas`, which other chapters may then use.

    Parameters
    ----------
    name : str
        The claim's id in ``book/claims.yml``.

    Examples
    --------
    >>> import sympy as sp
    >>> x = sp.Symbol("x", real=True)
    >>> Claim("exp-tangent").at_most("bound", 1 + x, sp.exp(x), wrong=sp.exp(x / 2))
    [proved] exp-tangent/bound
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.verdicts: dict[str, Verdict] = {}
        self._facts: dict[str, Fact] = {}

    def __getitem__(self, step: str) -> Fact:
        if step not in self._facts:
            raise KeyError(f"{self.name}/{step} has no result to use; these do: {[*self._facts]}")
        return self._facts[step]

    @guarded
    def identity(
        self,
        step: str,
        lhs: Any,
        rhs: Any,
        domain: Domain | None = None,
        *,
        wrong: Any,
        where: Values = None,
        split: Values = None,
        using: Sequence[Fact] = (),
        gives: Fact | None = None,
    ) -> None:
        """Prove that both sides are defined and equal on the domain; matrices entry by entry."""
        statement = Statement(lhs, "==", rhs, domain, where)
        rest, uses = steps.remainder(statement, using)
        self._conclude(step, "proved", statement, prove(rest, split), wrong, uses, gives)

    @guarded
    def termwise(
        self, step: str, lhs: Any, rhs: Any, domain: Domain | None = None, *, wrong: Any
    ) -> None:
        """Prove an identity that is linear in Bessel functions, from the terms of their series."""
        statement = Statement(lhs, "==", rhs, domain)
        self._conclude(step, "proved", statement, series.prove_termwise(statement), wrong)

    @guarded
    def at_most(
        self,
        step: str,
        lhs: Any,
        rhs: Any,
        domain: Domain | None = None,
        *,
        wrong: Any,
        strict: bool = False,
        where: Values = None,
        equals: Any = None,
        split: Values = None,
        anchor: Values = None,
        using: Sequence[Fact] = (),
        gives: Fact | None = None,
    ) -> None:
        """Prove `lhs` ≤ `rhs` on the whole domain, or `lhs` < `rhs` if `strict`.

        Three hints can guide the proof, and each is checked: `equals`, a form of ``rhs - lhs``
        whose sign is plain; `split`, points at which to cut a symbol's range into cases; and
        `anchor`, a point from which the derivative's sign carries the bound.
        """
        statement = Statement(lhs, "<" if strict else "<=", rhs, domain, where)
        rest, uses = steps.remainder(statement, using)
        method = prove(rest, split, anchor, equals)
        self._conclude(step, "proved", statement, method, wrong, uses, gives)

    def nonnegative(
        self, step: str, expr: Any, domain: Domain | None = None, *, wrong: Any, **options: Any
    ) -> None:
        """Prove `expr` ≥ 0 on the whole domain, with the options of `at_most`."""
        self.at_most(step, 0, expr, domain, wrong=wrong, **options)

    def positive(
        self, step: str, expr: Any, domain: Domain | None = None, *, wrong: Any, **options: Any
    ) -> None:
        """Prove `expr` > 0 on the whole domain, with the options of `at_most`."""
        self.at_most(step, 0, expr, domain, wrong=wrong, strict=True, **options)

    @guarded
    def limit(
        self,
        step: str,
        expr: Any,
        to: tuple[Expr, Any],
        value: Any,
        domain: Domain | None = None,
        *,
        wrong: Any,
        side: str = "+",
    ) -> None:
        """Prove that `expr` tends to `value` as ``to = (x, point)``, from above by default."""
        found = calculus.limit(expr, *to, side, domain)
        shown = sp.Limit(expr, *to, side)
        self._evaluated(step, shown, found, value, domain, wrong, "a symbolic limit")

    @guarded
    def integral(
        self,
        step: str,
        integrand: Any,
        limits: tuple[Expr, Any, Any],
        value: Any,
        domain: Domain | None = None,
        *,
        wrong: Any,
        antiderivative: Any = None,
    ) -> None:
        """Prove the value of an integral over ``limits = (x, low, high)``.

        The antiderivative, given or found by sympy, is checked to be smooth and differentiated.
        """
        found, primitive = calculus.integral(integrand, limits, domain, antiderivative)
        method = f"the antiderivative ${latex(primitive)}$, checked and evaluated at both ends"
        self._evaluated(step, sp.Integral(integrand, limits), found, value, domain, wrong, method)

    @guarded
    def certify(
        self,
        step: str,
        lhs: Any,
        rhs: Any,
        domain: Domain | None = None,
        *,
        wrong: Any,
        strict: bool = False,
        where: Values = None,
    ) -> None:
        """Certify `lhs` ≤ `rhs` in interval arithmetic, for constants or on a whole domain."""
        statement = Statement(lhs, "<" if strict else "<=", rhs, domain, where)
        self._conclude(step, "certified", statement, certify(statement), wrong)

    @guarded
    def derive(
        self,
        step: str,
        start: Any,
        domain: Domain | None = None,
        *,
        using: Sequence[Fact] = (),
        given: Sequence[Fact] = (),
        solve: Any = None,
        at_most: Any = None,
        where: Values = None,
        gives: Fact | None = None,
    ) -> None:
        """Compute a bound on the expression `start`, or carry the fact `start` further.

        Each fact in `using` replaces one of its sides by the other, wherever that is shown to
        weaken the bound. Its hypotheses must follow from the domain and the `given` facts. The
        result is then rearranged into a bound on `solve`, and compared with `at_most`. Its right
        side, with the abbreviations in `where`, is ``claim[step].bound``.
        """
        fact, shown, records = steps.derive(start, domain, using, given, solve, at_most, where)
        self._show(step, "derived", *shown, records=records, fact=fact, gives=gives)

    @guarded
    def refuted(
        self,
        step: str,
        lhs: Any,
        rhs: Any,
        at: Values = None,
        *,
        domain: Domain,
        repair: str,
        wrong: Any,
        relation: str = "<=",
        given: Sequence[Any] = (),
        where: Values = None,
    ) -> None:
        """Show that the printed `lhs relation rhs` is false at a point that meets its hypotheses.

        Those are the ranges in `domain` and the inequalities in `given`.
        `repair` is the step, or ``"claim/step"``, that replaces it. Here `wrong` is a wrong
        refutation: a right side, or pair of sides, that holds at the point, usually the repair.
        """
        statement = Statement(lhs, relation, rhs, domain, where)
        conditions, method, rejected = refute(statement, at or {}, given, wrong)
        repair = repair if "/" in repair else f"{self.name}/{repair}"
        if repair == f"{self.name}/{step}":
            raise ValueError(f"repair must name another step; received {repair!r}")
        self._show(step, "refuted", f"${statement.latex()}$", conditions, method, rejected, repair)

    def agrees(
        self,
        step: str,
        function: Callable[..., Any],
        formula: Any,
        points: evidence.Points,
        *,
        wrong: Any,
        name: str = "the library's value",
        rtol: float = evidence.RTOL,
    ) -> None:
        """Test a function against a formula, as `assert_agrees` does. `wrong` is a formula."""
        rows = evidence.grid(points)
        values = evidence.evaluate(function, rows)
        evidence.compare(values, formula, rows, rtol)
        try:
            evidence.compare(values, wrong, rows, rtol)
        except Disproved:
            method = f"{len(rows)} points at {evidence.DIGITS} digits, relative tolerance {rtol:g}"
            text = f"{name} matches ${latex(formula)}$"
            self._show(step, "tested", text, (), method, f"${latex(wrong)}$")
        else:
            raise CheckFailed(f"the function also agrees with the wrong variant {wrong}")

    def close(
        self,
        step: str,
        text: str,
        values: Any,
        expected: Any,
        *,
        wrong: Any,
        rtol: float = 1e-9,
        atol: float = 0.0,
    ) -> None:
        """Test that numbers match. `text` says what they are; `wrong` replaces `expected`."""
        rule = f"relative tolerance {rtol:g}" + (f", absolute tolerance {atol:g}" if atol else "")
        evidence.require_tolerances(rtol, atol)
        holds = partial(np.isclose, rtol=rtol, atol=atol)
        findings = evidence.entrywise(text, values, expected, wrong, rule, holds)
        self._show(step, "tested", text, (), *findings)

    def below(self, step: str, text: str, values: Any, bounds: Any, *, wrong: Any) -> None:
        """Test that `values` ≤ `bounds`. `text` says what they are; `wrong` replaces `bounds`."""
        rule = "each at most its bound"
        findings = evidence.entrywise(text, values, bounds, wrong, rule, np.less_equal)
        self._show(step, "tested", text, (), *findings)

    def covers(
        self, step: str, report: evidence.Report, *, wrong: evidence.Report, text: str = ""
    ) -> None:
        """Test that alpha explains a simulation's misses and alarms, and not `wrong`'s misses."""
        count = evidence.coverage(report, wrong)
        method = f"a one-sided binomial test with false-alarm rate {FALSE_ALARM:g}"
        rejected = f"a broken variant, which missed on {wrong.misses} of {wrong.paths} paths"
        self._show(step, "tested", text or count, (count,) if text else (), method, rejected)

    @guarded
    def argued(
        self,
        step: str,
        reason: str,
        states: Fact | None = None,
        *,
        using: Sequence[Fact | str] = (),
        gives: Fact | None = None,
    ) -> None:
        """Record a step that rests on prose. Nothing is checked.

        `using` lists what the prose relies on, as facts or as ``"claim/step"``. Later steps may
        use what it `states`, or else what it `gives`, and are then derived, never proved.
        """
        uses = frozenset().union(*({u} if isinstance(u, str) else u.steps for u in using))
        if (states := states or gives) is None:
            self._show(step, "argued", reason, uses=uses)
            return
        fact = replace(states, steps=uses, proved=False)
        text, conditions = steps.describe(fact, {})
        self._show(step, "argued", reason, (text, *conditions), fact=fact, gives=gives)

    def open(self, step: str, question: str) -> None:
        """Record a question that is not settled."""
        self._show(step, "open", question)

    def _conclude(
        self,
        step: str,
        verdict: str,
        statement: Statement,
        method: str,
        wrong: Any,
        uses: frozenset[str] = frozenset(),
        gives: Fact | None = None,
    ) -> None:
        shown = f"${statement.latex()}$", statement.conditions(), method
        rejected, box = variants.reject(statement, wrong), statement.box()
        data = record(statement.relation, statement.pairs(), box, statement.meanings)
        fact = None
        if len(statement.pairs()) == 1:
            lhs, rhs = map(statement.expand, *statement.pairs())
            fact = replace(stated(lhs, statement.relation, rhs, dict(box)), steps=uses, proved=True)
        self._show(
            step, verdict, *shown, rejected, records=(data,), uses=uses, fact=fact, gives=gives
        )

    def _evaluated(
        self,
        step: str,
        shown: Expr,
        found: Expr,
        value: Any,
        domain: Domain | None,
        wrong: Any,
        method: str,
    ) -> None:
        value, wrong = exact(value), exact(wrong)
        box = parse_box(domain, [shown, value])
        if found.is_infinite or value.is_infinite:
            if found != value:
                raise Disproved(f"{shown} is {found}, not {value}")
            if wrong == found:
                raise CheckFailed(f"the wrong variant {wrong} is the true value")
        else:
            prove(Statement(found, "==", value, domain))
            if not wrong.is_infinite:
                variants.rejection(Statement(found, "==", wrong, domain), wrong)
        self._show(
            step,
            "proved",
            f"${latex(shown)} = {latex(value)}$",
            calculus.conditions(shown, value, domain),
            method,
            f"the value ${latex(wrong)}$",
            records=(record("==", [(shown, value)], box, {}),),
            fact=replace(stated(shown, "==", value, dict(box)), proved=True),
        )

    def _show(
        self,
        step: str,
        verdict: str,
        statement: str,
        *details: Any,
        records: tuple[Record, ...] = (),
        uses: frozenset[str] = frozenset(),
        fact: Fact | None = None,
        gives: Fact | None = None,
    ) -> None:
        if not statement.strip():
            raise ValueError(f"step {step!r} needs text that says what it states")
        key, uses = f"{self.name}/{step}", uses | (fact.steps if fact else set())
        if key in uses:
            raise ValueError(f"{key} cannot use its own result")
        if gives is not None:
            steps.confirm(fact, gives, key)
        self._facts.pop(step, None)
        if fact is not None:
            self._facts[step] = replace(fact, steps=frozenset({key}), principles=frozenset())
        self.verdicts[step] = replace(
            Verdict(self.name, step, verdict, statement, *details),
            records=records,
            uses=tuple(sorted(uses)),
            gives_lemma=gives is not None,
        )
        display(self.verdicts[step])  # type: ignore[no-untyped-call]
