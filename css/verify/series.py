"""Identities between Bessel functions, from the terms of their series."""

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.domain import Expr
from css.verify.prover.engine import Prover
from css.verify.prover.rewriting import defined
from css.verify.prover.statement import Statement
from css.verify.prover.symbolic import prove


def bessel_term(m: Expr, order: Expr, x: Expr) -> Expr:
    """Term m of the series for the modified Bessel function of this order at x."""
    return (x / 2) ** (2 * m + order) / (sp.factorial(m) * sp.gamma(m + order + 1))


def prove_termwise(statement: Statement) -> str:
    """Prove an identity that is linear in Bessel functions of one variable, or raise.

    Each series is shifted until like powers meet. Any shift would be sound, as every series
    converges and each of its terms is used once.
    """
    box, (pair,) = statement.box(), statement.pairs()
    statement.require_no_counterexample()
    lhs, rhs = (defined(side, box, Prover()) for side in pair)
    calls = sorted((lhs - rhs).atoms(sp.besseli), key=sp.default_sort_key)
    marks = [sp.Dummy() for _ in calls]
    line = (
        (lhs - rhs).xreplace(dict(zip(calls, marks, strict=True))).as_poly(*marks or [sp.Dummy()])
    )
    if line is None or any(sum(powers) != 1 for powers in line.monoms()):
        raise Undecided(f"{lhs - rhs} is not a sum of multiples of Bessel functions")
    x = calls[0].argument
    parts = [
        (c, call)
        for mark, call in zip(marks, calls, strict=True)
        for c in sp.Add.make_args(sp.expand(line.coeff_monomial(mark)))
    ]
    powers = [sp.expand(call.order + x * c.diff(x) / c) if x.is_Symbol else x for c, call in parts]
    delays = [(power - powers[0]) / 2 for power in powers]
    if not all(delay.is_Integer for delay in delays):
        raise Undecided(f"the powers of {x} in these series do not meet")
    delays = [delay - min(delays) for delay in delays]
    m = sp.Symbol("[m]", integer=True, nonnegative=True)
    for index in [*range(max(delays)), m + max(delays)]:
        terms = [
            c * bessel_term(index - delay, *call.args)
            for (c, call), delay in zip(parts, delays, strict=True)
            if not isinstance(index, int) or index >= delay
        ]
        prove(Statement(sp.Add(*terms), "==", 0, dict(box)))
    return f"the series' terms cancel at each power of ${sp.latex(x)}$"
