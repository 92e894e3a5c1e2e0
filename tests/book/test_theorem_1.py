"""Theorem 1 is computed from its lemmas, so a changed constant in one of them breaks its check."""

from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
import sympy as sp

from css.verify import CheckFailed, lemmas

CHAPTER = Path(__file__).parents[2] / "book/light/empirical-bernstein.ipynb"


def run_proof(names, old="", new=""):
    """Run the chapter to the end of Theorem 1's proof, with one change to its code."""
    cells = nbformat.read(CHAPTER, as_version=4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    last = next(k for k, source in enumerate(code) if '"at-most"' in source)
    source = "\n".join(code[: last + 1])
    assert old in source
    exec(source.replace(old, new), names)


def test_the_proof_passes_as_written():
    run_proof(names := {})
    uses = {key for verdict in names["theorem"].verdicts.values() for key in verdict.uses}
    assert {"lemma-1/supermartingale", "lemma-8/two-thirds", "lemma-9/bound"} <= uses


@pytest.mark.parametrize("factor", [sp.Rational(9, 10), sp.Rational(11, 10)])
@pytest.mark.parametrize(
    ("name", "side", "step"),
    [
        ("LEMMA_9", "rhs", "sphere"),
        ("LEMMA_8_UPPER", "rhs", "at-least"),
        ("LEMMA_8_LOWER", "lhs", "at-most"),
    ],
)
def test_a_constant_of_lemma_8_or_9_reaches_theorem_1(monkeypatch, name, side, step, factor):
    lemma = getattr(lemmas, name)
    monkeypatch.setattr(lemmas, name, replace(lemma, **{side: factor * getattr(lemma, side)}))
    with pytest.raises(CheckFailed):
        run_proof(names := {})
    steps = ["pac-bayes", "sphere", "radius", "at-least", "at-most"]
    assert list(names["theorem"].verdicts) == steps[: steps.index(step)]


def test_a_weaker_lemma_1_breaks_theorem_1():
    """With 3B for 2B the lemma is still true, and gives another radius."""
    weaker = lemmas.LEMMA_1.at({lemmas.B: 3 * lemmas.B / 2})
    names = {"weaker": replace(weaker, ranges=lemmas.LEMMA_1.ranges)}
    with pytest.raises(CheckFailed, match="theorem-1/sphere establishes"):
        run_proof(names, 'pac_bayes(lemma["supermartingale"])', "pac_bayes(weaker)")


def test_a_false_lemma_1_is_not_derived():
    with pytest.raises(CheckFailed):
        run_proof(names := {}, "F -= PsiE(weight)", "F -= PsiE(weight) / 2")
    assert list(names["lemma"].verdicts) == ["split"]
