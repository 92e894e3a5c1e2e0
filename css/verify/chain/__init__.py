"""Chained proofs: a checked step is a `Fact`, and code carries facts through means and sums."""
