"""Evaluates a badge's statement again, in Arb's balls, through code that the prover never uses.

It reads only the plain data of a record, and imports neither css nor sympy nor mpmath.
"""

from recheck.finding import Finding, recheck

__all__ = ["Finding", "recheck"]
