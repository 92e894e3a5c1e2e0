"""Checks for the steps of a proof. Each raises on failure and otherwise displays a verdict."""

from css.verify.claim import Claim
from css.verify.errors import CheckFailed, Disproved, Undecided
from css.verify.evidence import assert_agrees
from css.verify.verdict import Verdict

__all__ = ["CheckFailed", "Claim", "Disproved", "Undecided", "Verdict", "assert_agrees"]
