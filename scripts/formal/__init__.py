"""Have Coq prove the book's proved and certified steps a second time.

`chapters` gathers the badges, `statements` and `terms` turn their records into Coq, `kernel`
checks the proofs in tests/formal/proofs against those, and `rules` says which must have one.
"""
