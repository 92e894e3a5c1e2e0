"""Refutations, numerical evidence and the badge."""

import math
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
import sympy as sp
from IPython.core.formatters import DisplayFormatter
from scipy import stats

from css.verify import CheckFailed, Claim, Disproved, Undecided, assert_agrees

x = sp.Symbol("x", real=True)
a = sp.Symbol("a", positive=True)


@pytest.fixture
def claim():
    return Claim("c")


def badge(claim):
    formats, _ = DisplayFormatter().format(claim.verdicts["s"])
    return ElementTree.fromstring(formats["text/html"])


def report(misses, paths=1000):
    return SimpleNamespace(misses=misses, paths=paths, alpha=0.05)


def test_a_refutation_names_its_repair(claim):
    claim.refuted("s", x**2, x, {x: 2}, domain={}, repair="fixed", wrong=2 * x)
    assert badge(claim).get("data-repair") == "c/fixed"
    claim.refuted("s", sp.log(2), sp.Rational("0.69"), domain={}, repair="other/fixed", wrong=1)
    assert badge(claim).get("data-repair") == "other/fixed"


@pytest.mark.parametrize(
    ("lhs", "at", "wrong", "error", "message"),
    [
        (x**2, {x: 1}, 9, CheckFailed, "holds at"),
        (x**2, {x: 2}, 3, CheckFailed, "also refutes"),
        (2 + 1 / (1 + 1 / x), {x: 0}, 9, Undecided, "could not compare"),
        (sp.log(x), {x: -1}, 9, Undecided, "could not compare"),
        (sp.Derivative(sp.Abs(x), x) + 2, {x: 0}, 9, Undecided, "kink"),
        (-2 * sp.Derivative(sp.log(x), x), {x: -1}, 9, Undecided, "could not compare"),
        (sp.Sum(x**a, (a, 1, sp.oo)), {x: 2}, 9, Undecided, "could not compare"),
        (x**2, {x: a}, 9, ValueError, "real numbers"),
        (x**2, {x: 2.5}, 9, ValueError, "float"),
        (x**2, {}, 9, ValueError, "no value"),
        (a**2, {a: -2}, 9, CheckFailed, "domain"),
    ],
)
def test_bad_refutations(claim, lhs, at, wrong, error, message):
    with pytest.raises(error, match=message):
        claim.refuted("s", lhs, 1, at, domain={}, repair="fixed", wrong=wrong)


def test_a_counterexample_must_meet_the_hypotheses(claim):
    u, lam = sp.symbols("u lambda", real=True)
    fan = sp.exp(lam * u + (sp.log(1 - lam) + lam) * u**2), 1 + lam * u
    at, options = {lam: sp.S.Half, u: -sp.Rational(3, 2)}, {"repair": "fixed", "wrong": 1}
    with pytest.raises(TypeError, match="domain"):
        claim.refuted("s", *fan, at, **options)
    with pytest.raises(CheckFailed, match="not shown to lie in the statement's domain"):
        claim.refuted("s", *fan, at, domain={lam: "[0, 1)", u: "[-1, oo)"}, **options)
    with pytest.raises(CheckFailed, match="does not meet the hypothesis"):
        claim.refuted("s", *fan, at, domain={}, given=[lam * u > -lam], **options)
    with pytest.raises(ValueError, match="inequalities in the symbols"):
        claim.refuted("s", *fan, at, domain={}, given=[True], **options)
    k = sp.Symbol("k", integer=True)
    with pytest.raises(CheckFailed, match="domain"):
        claim.refuted("s", k, k**2, {k: sp.S.Half}, domain={}, **options)
    assert not claim.verdicts

    claim.refuted("s", *fan, at, domain={u: "[-2, 0]"}, given=[lam * u < 0], **options)
    assert claim.verdicts["s"].conditions[:2] == (
        r"for $\lambda \in \mathbb{R},\;\; u \in \left[-2, 0\right]$",
        r"with $\lambda u < 0$",
    )


@pytest.mark.parametrize(
    ("lhs", "rhs", "wrong"),
    [
        (1 + x, sp.exp(x), (1, 0)),
        (1 + x, sp.exp(x), (x + 2, x)),
        (-(x**2), 0, (1, 0)),
        (0, x**2, -1),
        (0, x**2, -a),
        (1 + x, sp.exp(x), {a: "(0, 1)"}),
    ],
)
def test_a_wrong_variant_must_be_a_variant(claim, lhs, rhs, wrong):
    for check in (claim.at_most, claim.certify):
        with pytest.raises(ValueError, match="a wrong variant changes"):
            check("s", lhs, rhs, {x: "[1, 2]"}, wrong=wrong)


@pytest.mark.parametrize("wrong", [x, (x + 9, sp.exp(x)), (sp.exp(x), 1 + x)])
def test_a_variant_changes_one_side_or_exchanges_the_two(claim, wrong):
    claim.at_most("s", 1 + x, sp.exp(x), wrong=wrong)
    assert "false at" in claim.verdicts["s"].rejected


def test_a_sampled_variant_keeps_one_side(claim):
    for wrong in [(1, 0), ([3, 3], [2, 2])]:
        with pytest.raises(ValueError, match="a wrong variant changes"):
            claim.below("s", "text", [-1, -2], 0, wrong=wrong)
    for wrong in [([3, 3], 0), (0, [-1, -2])]:
        claim.below("s", "text", [-1, -2], 0, wrong=wrong)
    assert claim.verdicts["s"].rejected == "a wrong variant, which fails at 2 of 2"


def test_a_refutation_checks_its_abbreviations(claim):
    y, options = sp.Symbol("y", real=True), {"domain": {}, "repair": "fixed", "wrong": 9}
    with pytest.raises(Undecided, match="could not compare"):
        claim.refuted("s", 0, sp.exp(y), {x: -1}, where={y: sp.log(x)}, **options)
    with pytest.raises(ValueError, match="no range"):
        claim.refuted("s", 0, y, {y: 5}, where={y: -1}, **options)
    with pytest.raises(ValueError, match="declared positive"):
        claim.refuted("s", 0, a, where={a: -1}, **options)
    claim.refuted("s", sp.Derivative(y, x), 1, {x: 1}, where={y: x**2}, **options)
    assert "left side is 2.0" in claim.verdicts["s"].conditions[-1]


def test_agreement_sees_lost_digits_and_nan():
    points = {x: [1e-8, 0.5]}
    assert assert_agrees(math.log1p, sp.log(1 + x), points) < 1e-15
    for function in (lambda v: math.log(1 + v), lambda v: math.nan, lambda v: math.inf):
        with pytest.raises(Disproved):
            assert_agrees(function, sp.log(1 + x), points)
    with pytest.raises(ValueError, match="at least one"):
        assert_agrees(math.log1p, sp.log(1 + x), {x: []})


def test_agreement_passes_integers_as_integers():
    assert assert_agrees(lambda n: len(range(n)), a, [{a: 3}, {a: np.int64(5)}]) == 0


def test_agreement_needs_points_that_tell_the_variant_apart(claim):
    with pytest.raises(CheckFailed, match="also agrees"):
        claim.agrees("s", abs, a, {a: [1]}, wrong=a**2)
    claim.agrees("s", abs, a, {a: [1, 2]}, wrong=a**2)
    assert claim.verdicts["s"].verdict == "tested"


@pytest.mark.parametrize("check", ["close", "below"])
def test_sampled_checks(claim, check):
    run = getattr(claim, check)
    with pytest.raises(Disproved, match="entry 1"):
        run("s", "text", [1, 2], 1, wrong=0)
    with pytest.raises(CheckFailed, match="passes too"):
        run("s", "text", [1, 1], 1, wrong=1)
    for vacuous in ([], [np.nan]):
        with pytest.raises(ValueError, match="nonempty and free of NaN"):
            run("s", "text", vacuous, 1, wrong=0)
    run("s", "text", [1, 1], 1, wrong=0)
    assert claim.verdicts["s"].verdict == "tested"


@pytest.mark.parametrize("check", ["close", "below"])
@pytest.mark.parametrize(
    ("values", "targets", "wrong", "message"),
    [
        ([1, np.inf], [1, np.inf], 0, "overflow"),
        (np.array([1 + 5j]), 1, 0, "must be real"),
        (np.ma.array([1, 1], mask=[0, 1]), 1, 0, "free of NaN"),
        ([1, 2], [1, 2], [[1], [2]], "pair every entry"),
    ],
)
def test_values_that_would_pass_by_accident(claim, check, values, targets, wrong, message):
    with pytest.raises(ValueError, match=message):
        getattr(claim, check)("s", "text", values, targets, wrong=wrong)


def test_a_check_that_nothing_could_fail_is_refused(claim):
    with pytest.raises(ValueError, match="finite values"):
        claim.below("s", "text", [1, 2], np.inf, wrong=0)
    with pytest.raises(ValueError, match="atol"):
        claim.close("s", "text", 1, 5, atol=np.inf, wrong=np.inf)
    with pytest.raises(ValueError, match="rtol"):
        assert_agrees(lambda v: 0, x, {x: [1]}, rtol=1)
    with pytest.raises(ValueError, match="not real"):
        claim.agrees("s", abs, x, {x: [1]}, wrong=sp.sqrt(-x))
    with pytest.raises(CheckFailed, match="too few paths"):
        claim.covers("s", report(4, paths=4), wrong=report(1000))
    with pytest.raises(ValueError, match="whole number"):
        claim.covers("s", report(0.9), wrong=report(1000))


def test_alarms_cannot_stand_in_for_coverage(claim):
    silent = SimpleNamespace(misses=0, alarms=900, paths=1000, alpha=0.05)
    with pytest.raises(Disproved, match="too many alarms"):
        claim.covers("s", silent, wrong=report(1000))


def test_coverage_turns_at_the_binomial_quantile(claim):
    most = int(stats.binom.isf(1e-6, 1000, 0.05))
    for misses in (0, most):
        claim.covers("s", report(misses), wrong=report(most + 1))
    with pytest.raises(Disproved):
        claim.covers("s", report(most + 1), wrong=report(1000))
    with pytest.raises(CheckFailed, match="not significantly"):
        claim.covers("s", report(0), wrong=report(most))
    with pytest.raises(ValueError, match="paths > 0"):
        claim.covers("s", report(0, paths=0), wrong=report(1000))


def test_the_badge_carries_its_data_and_the_checked_statement(claim):
    claim.at_most("s", x**2, x, {x: "(0, 1)"}, strict=True, wrong=x**3)
    root = badge(claim)
    data = [root.get(k) for k in ("class", "data-claim", "data-step", "data-verdict")]
    assert data == ["css-verdict", "c", "s", "proved"]
    maths = [span.text for span in root.iter("span") if span.get("class") == "math"]
    assert maths[:2] == [
        r"\(\displaystyle x^{2} < x\)",
        r"\(\displaystyle x \in \left(0, 1\right)\)",
    ]


def test_text_stays_text():
    claim = Claim('"><b>')
    claim.argued("s", "<script>x & y</script> and $a<b$")
    root = badge(claim)
    assert root.get("data-claim") == '"><b>'
    assert "<script>x & y</script>" in "".join(root.itertext())
    assert {element.tag for element in root.iter()} == {"div", "span"}


def test_every_call_is_shown_outside_ipython(claim, capsys):
    claim.argued("first", "Fubini.")
    claim.open("second", "Is it sharp?")
    assert capsys.readouterr().out == "[argued] c/first\n[open] c/second\n"
