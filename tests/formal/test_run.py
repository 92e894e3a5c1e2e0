"""What a run reads and what it insists on. None of this needs Coq."""

import re
from pathlib import Path

import pytest

from css.verify import Verdict
from scripts.formal.axioms import read_axioms
from scripts.formal.chapters import find_chapters, read_badges, select
from scripts.formal.errors import Refused
from scripts.formal.kernel import culprit
from scripts.formal.rules import REQUIRED, shortfalls

HERE = Path(__file__).parent
CHAPTERS = find_chapters(HERE.parents[1] / "book")
CLASSIC = "Axioms:\nClassical_Prop.classic\n  : forall P : Prop, P \\/ ~ P\n"


def badge(step, verdict):
    return Verdict("c", step, verdict, "$x$", records=({"relation": "<"},))._repr_html_()


def test_only_proved_and_certified_badges_are_read():
    html = badge("a", "proved") + badge("b", "tested") + badge("c", "certified")
    assert read_badges(html) == {"c/a": [{"relation": "<"}], "c/c": [{"relation": "<"}]}


def test_a_step_has_one_badge():
    with pytest.raises(Refused, match="c/a has two badges"):
        read_badges(2 * badge("a", "proved"))


@pytest.mark.parametrize("name", ["foundations/inequalities", "inequalities", "delyon"])
def test_a_chapter_is_found_by_its_name_or_a_claim(name):
    assert list(select(CHAPTERS, [name])) == ["foundations/inequalities"]


def test_an_unknown_name_is_refused():
    with pytest.raises(Refused, match="fermat"):
        select(CHAPTERS, ["fermat"])


def test_a_standard_axiom_is_allowed():
    assert read_axioms(CLASSIC) == ["Classical_Prop.classic"]


@pytest.mark.parametrize(
    "printed",
    [CLASSIC + "mine.classic : False", CLASSIC + "mine.loop is assumed to be guarded.", ""],
)
def test_any_other_assumption_is_refused(printed):
    with pytest.raises(Refused):
        read_axioms(printed)


@pytest.mark.parametrize(("line", "step"), [(1, None), (3, "a-b/c"), (4, None)])
def test_an_error_is_traced_to_its_step(line, step):
    text = "Require X.\nTheorem a_b__c : S.\nProof. Qed.\nLemma helper : T."
    assert culprit(text, f'File "./x.v", line {line}, characters 0-1:\nError') == step


def test_the_named_steps_are_required():
    assert shortfalls({}, REQUIRED) == []
    assert shortfalls({}, REQUIRED[1:]) == ["fan/bound needs a Coq proof"]


def test_our_own_inequalities_are_required():
    ours = {"a/bound": [{"relation": "<="}], "a/identity": [{"relation": "=="}]}
    assert shortfalls({"light/a": ours}, REQUIRED) == []
    assert shortfalls({"sharper/a": ours}, REQUIRED) == ["a/bound needs a Coq proof"]


@pytest.mark.parametrize(("total", "short"), [(12, False), (13, True)])
def test_two_thirds_are_required(total, short):
    steps = {f"a/{i}": [] for i in range(total)}
    assert bool(shortfalls({"light/a": steps}, [*REQUIRED, "a/0"])) == short


@pytest.mark.parametrize("source", sorted(HERE.glob("*/*.v")), ids=lambda path: path.name)
def test_nothing_is_assumed_even_where_no_step_uses_it(source):
    assumed = r"\b(Admitted|admit|Axioms?|Parameters?|Hypothes[ie]s|Conjectures?|Variables?)\b"
    assert not re.findall(assumed, source.read_text(encoding="utf-8"))
