"""The prover: exact algebra and enclosures that establish a statement on a whole domain."""

from css.verify.prover.guard import guarded

__all__ = ["guarded"]
