"""Each way in which claims and verdicts can disagree is reported, and nothing else is."""

from dataclasses import replace
from pathlib import Path

import pytest
from verdicts.claims import PAPER_STATEMENTS, Claim, Verdict, load_claims
from verdicts.rules import ERRATA_PAGE, LEMMA_STEPS, find_problems

PAPER = [Claim(name, "Title", "Place", {"only": "A step"}) for name in PAPER_STATEMENTS]
PAPER_VERDICTS = [Verdict(name, "only", "tested", "page") for name in PAPER_STATEMENTS]
FAN = Claim("fan", "Fan", "Place", {"a": "First", "b": "Second"})
A, B = Verdict("fan", "a", "tested", "page"), Verdict("fan", "b", "argued", "page")
REFUTED = replace(A, kind="refuted", repair="lemma-1/only")
ONE, TWO = (["Rational", number, "1"] for number in "12")
TRUE = {"relation": "<", "pairs": [[ONE, TWO]], "domain": [], "where": []}
FALSE = TRUE | {"pairs": [[TWO, ONE]]}


def problems(claims, verdicts):
    return find_problems([*PAPER, *claims], [*PAPER_VERDICTS, *verdicts])


@pytest.mark.parametrize(
    "first",
    [
        A,
        REFUTED,
        replace(A, kind="proved", records=(TRUE,)),
        replace(A, kind="open", page=ERRATA_PAGE),
    ],
)
def test_a_consistent_book_has_no_problem(first):
    assert problems([FAN], [first, B]) == []


@pytest.mark.parametrize(
    ("verdicts", "message"),
    [
        ([A], "step fan/b has no verdict"),
        ([A, B, replace(A, page="other")], "step fan/a has 2 verdicts, on page, other"),
        ([A, B, A], "step fan/a has 2 verdicts"),
        ([A, B, replace(A, step="c")], "fan/c on page matches no listed step"),
        ([A, B, replace(A, claim="fen")], "fen/a on page matches no listed step"),
        ([replace(A, kind="argued"), B], "claim fan is only argued"),
        ([replace(A, kind="obvious"), B], "is 'obvious', not one of"),
        ([replace(A, kind="open"), B], f"allowed only on {ERRATA_PAGE}"),
        ([replace(A, code_is_visible=False), B], "whose code is hidden"),
        ([replace(REFUTED, repair=None), B], "names no repair"),
        ([replace(REFUTED, repair="fan/c"), B], "repair fan/c, which has no verdict"),
        ([replace(REFUTED, repair="fan/a"), B], "repair fan/a, itself refuted"),
        ([A, replace(B, uses=("lemma-13/only",))], "uses lemma-13/only, which has no verdict"),
        ([REFUTED, replace(B, uses=("fan/a",))], "uses fan/a, which is refuted"),
        ([replace(A, uses=("fan/b",)), replace(B, uses=("fan/a",))], "cycle: fan/a, fan/b"),
        ([replace(A, kind="proved"), B], "with no statement for Arb"),
        ([replace(A, kind="proved", records=(FALSE,)), B], "Arb does not confirm fan/a"),
        ([replace(A, kind="derived", records=(TRUE, FALSE)), B], "Arb does not confirm fan/a"),
    ],
)
def test_a_wrong_verdict_is_the_one_problem(verdicts, message):
    (problem,) = problems([FAN], verdicts)
    assert message in problem


def test_a_claim_is_listed_once():
    assert problems([FAN, FAN], [A, B]) == ["claim fan is listed 2 times"]


def test_claims_may_not_use_each_other():
    other = Verdict("x", "a", "tested", "page", uses=("fan/a",))
    found = problems([FAN, Claim("x", "", "", {"a": ""})], [A, replace(B, uses=("x/a",)), other])
    assert found == ["claims use each other in a cycle: fan, x"]


def test_a_stated_lemma_must_be_given_by_its_step():
    claim, verdict = replace(FAN, steps={"bound": ""}), replace(A, step="bound")
    (problem,) = problems([claim], [verdict])
    assert "fan/bound does not give its statement" in problem
    assert problems([claim], [replace(verdict, gives_lemma=True)]) == []


def test_every_stated_lemma_is_a_step_of_the_book():
    claims = load_claims(Path(__file__).parents[2] / "book/claims.yml")
    assert {"fan/bound"} < LEMMA_STEPS <= {key for claim in claims for key in claim.keys}


def test_every_numbered_statement_of_the_paper_is_required():
    assert set(find_problems([], [])) == {
        f"the paper's {noun}-{number + 1} is not listed"
        for noun, count in [("proposition", 5), ("lemma", 12), ("theorem", 8), ("corollary", 4)]
        for number in range(count)
    }


def test_step_names_stay_text(tmp_path):
    path = tmp_path / "claims.yml"
    path.write_text("- {id: x, title: κ, place: P, steps: {null: a, 1: b}}", encoding="utf-8")
    assert load_claims(path) == [Claim("x", "κ", "P", {"null": "a", "1": "b"})]


@pytest.mark.parametrize(
    "fields",
    [
        "steps: {}",
        "steps: [a]",
        "steps: {a: {b: c}}",
        "steps: {a: b}, uses: [fan]",
        "steps: {a: b}, status: proved",
    ],
)
def test_a_malformed_claim_is_refused(tmp_path, fields):
    path = tmp_path / "claims.yml"
    path.write_text(f"- {{id: x, title: T, place: P, {fields}}}")
    with pytest.raises(ValueError, match=r"claims\.yml: a claim has .* got \{'id': 'x'"):
        load_claims(path)
