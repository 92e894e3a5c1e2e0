"""The prover: exact algebra and enclosures that establish a statement on a whole domain."""
