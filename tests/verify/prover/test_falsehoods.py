"""Random false statements get no verdict, while many of their true twins do."""

import pytest

from css.verify.prover.intervals import enclose
from scripts import fuzz

SEEDS = range(12)


@pytest.mark.parametrize("family", fuzz.FAMILIES, ids=lambda family: family.__name__)
def test_no_false_statement_passes(family, monkeypatch):
    monkeypatch.setattr(fuzz.engine, "MAX_SUMS", 15)  # a hopeless search is most of the cost
    tally = fuzz.fuzz(family, SEEDS, seconds=0.4)
    assert tally.unsound == []
    assert tally.false["refused"]
    assert 2 * tally.true["passed"] >= tally.true.total()


def test_a_prover_that_trusts_rounded_signs_is_caught(monkeypatch):
    def rounded_sign(constant):
        value = enclose(constant).mid if constant.is_finite else 1
        return int(value > 1e-9) - int(value < -1e-9)

    monkeypatch.setattr(fuzz.engine, "constant_sign", rounded_sign)
    assert fuzz.fuzz(fuzz.identity, SEEDS, seconds=5).unsound
