"""Random false statements get no verdict, while many of their true twins do."""

import pytest

from css.verify.prover import engine
from scripts import fuzz

SEEDS = range(12)


@pytest.mark.parametrize("family", fuzz.FAMILIES, ids=lambda family: family.__name__)
def test_no_false_statement_passes(family, monkeypatch):
    monkeypatch.setattr(engine, "MAX_SUMS", 40)  # a hopeless search is most of the cost
    tally = fuzz.fuzz(family, SEEDS, seconds=0.5)
    assert tally.unsound == []
    assert tally.false["refused"] >= len(SEEDS)
    assert 2 * tally.true["passed"] >= tally.true.total()


def test_a_prover_that_trusts_rounded_signs_is_caught(monkeypatch):
    def rounded_sign(constant):
        value = complex(constant.evalf(2)).real if constant.is_Rational else 0
        return int(value > 1e-9) - int(value < -1e-9)

    monkeypatch.setattr(engine, "constant_sign", rounded_sign)
    assert fuzz.fuzz(fuzz.near_tie, SEEDS, seconds=0.5).unsound
