"""The principles that a derivation takes on trust. Each turns its inputs into a `Fact`.

Three more are built in. Means and sums are linear, and predictable factors pass outside them
(`notation`). They keep order (`monotone`). And a bound for every unit vector ϑ holds for the one
along the error (`Derivation.solve`). Every mean that is written down is taken to exist.
"""

from dataclasses import replace

import sympy as sp

from css.verify import lemmas
from css.verify.chain.facts import UNIT, Fact, Ranges, require_checked
from css.verify.chain.hypotheses import (
    AtMost,
    Contaminated,
    Equal,
    EveryEpoch,
    ForEveryReal,
    InDimension,
    SubGamma,
    SubGaussian,
)
from css.verify.chain.notation import (
    DIRECTION,
    INDEX,
    POSTERIOR,
    ROW,
    TIME,
    Average,
    CleanMean,
    EpochLevel,
    Inner,
    L,
    Mean,
    Norm,
    Total,
    Wealth,
    X,
    along,
    dependence,
    mu,
    t,
    theta,
)
from css.verify.errors import CheckFailed
from css.verify.prover import guarded
from css.verify.prover.domain import NONNEGATIVE, POSITIVE, REALS, Expr, Range, exact


def _principle(name: str, lhs: Expr, relation: str, rhs: Expr, ranges: Ranges = ()) -> Fact:
    ranges = (*ranges, (lhs, REALS), (rhs, REALS))  # so that both sides are shown defined
    return Fact(lhs, relation, rhs, ranges, principles=frozenset({name}))


@guarded
def assume(lhs: Expr, relation: str, rhs: Expr) -> Fact:
    """A hypothesis about every row. Each fact that comes of it carries it."""
    if relation not in ("<=", "=="):
        raise ValueError(f'relation must be "<=" or "=="; received {relation!r}')
    lhs, rhs = exact(lhs), exact(rhs)
    if dependence(lhs - rhs) & {TIME, POSTERIOR}:
        raise ValueError(f"a hypothesis speaks of one row; received {lhs} {relation} {rhs}")
    hypothesis = (Equal if relation == "==" else AtMost)(lhs, rhs)
    fact = _principle("the hypotheses", lhs, relation, rhs)
    return replace(fact, assuming=frozenset({hypothesis}))


@guarded
def sub_gaussian(weight: Expr, sigma: Expr) -> Fact:
    """What it means, at one predictable weight, for the rows to be σ-sub-Gaussian."""
    return _tails(SubGaussian(X - mu, sigma), weight, (weight * sigma * Norm(theta)) ** 2 / 2, ())


@guarded
def sub_gamma(weight: Expr, c: Expr, sigma: Expr) -> Fact:
    """What it means, at one predictable weight below 1/c, for the rows to be sub-gamma."""
    ranges = (Norm(theta), UNIT), (weight, NONNEGATIVE), (1 - c * weight, POSITIVE)
    psi = (sigma * weight) ** 2 / (2 * (1 - c * weight))
    return _tails(SubGamma(X - mu, c, sigma), weight, psi, ranges)


def _tails(hypothesis: Expr, weight: Expr, psi: Expr, ranges: Ranges) -> Fact:
    if dependence(sp.Tuple(weight, *hypothesis.args[1:])) - {INDEX}:
        raise ValueError(f"the weight and the scales must be predictable; received {weight}")
    sides = Mean(sp.exp(weight * along(X - mu))), "<=", sp.exp(psi)
    return replace(_principle("the hypotheses", *sides, ranges), assuming=frozenset({hypothesis}))


@guarded
def cauchy_schwarz(u: Expr, v: Expr) -> Fact:
    """⟨u, v⟩² ≤ ‖u‖²‖v‖²."""
    return _principle("Cauchy–Schwarz", Inner(u, v) ** 2, "<=", Norm(u) ** 2 * Norm(v) ** 2)


@guarded
def cosine(u: Expr, v: Expr) -> Fact:
    """⟨u, v⟩ ≤ ‖u‖‖v‖."""
    return _principle("Cauchy–Schwarz", Inner(u, v), "<=", Norm(u) * Norm(v))


@guarded
def triangle(u: Expr, v: Expr) -> Fact:
    """‖u + v‖ ≤ ‖u‖ + ‖v‖."""
    return _principle("the triangle inequality", Norm(u + v), "<=", Norm(u) + Norm(v))


@guarded
def norm_inside(operator: type, v: Expr) -> Fact:
    """The length of a mean or a sum is at most the mean or the sum of the lengths."""
    if operator not in (Mean, CleanMean, Average, Total):
        raise ValueError(f"operator must be a mean or a sum; received {operator!r}")
    return _principle("the triangle inequality", Norm(operator(v)), "<=", operator(Norm(v)))


@guarded
def jensen(f: Expr) -> Fact:
    """The posterior mean of log f is at most the logarithm of that of f."""
    sides = Average(sp.log(f)), "<=", sp.log(Average(f))
    return _principle("Jensen's inequality", *sides, ((f, POSITIVE),))


@guarded
def tonelli(f: Expr) -> Fact:
    """The means of f ≥ 0 over θ and over the row can be taken in either order."""
    sides = Average(Mean(f)), "==", Mean(Average(f))
    return _principle("Tonelli's theorem", *sides, ((f, NONNEGATIVE),))


@guarded
def total_variation(f: Expr, low: Expr, high: Expr, epsilon: Expr) -> Fact:
    """Contamination raises the mean of f by at most ε times the length of its range."""
    f, low, high, epsilon = map(exact, (f, low, high, epsilon))
    if dependence(sp.Tuple(low, high)) - {INDEX, DIRECTION} or dependence(epsilon):
        raise ValueError(f"ε must be constant, and the range predictable; received {low}, {high}")
    return Fact(
        Mean(f),
        "<=",
        CleanMean(f) + epsilon * (high - low),
        ((f, Range(low, high, True, True)), (epsilon, NONNEGATIVE)),
        frozenset({Contaminated(epsilon)}),
        steps=frozenset({"total-variation/integrate"}),
    )


@guarded
def clean(fact: Fact) -> Fact:
    """A fact about one row of any law, for the clean law."""
    named = any(not isinstance(h, AtMost | Equal | InDimension) for h in fact.assuming)
    if named or fact.failure != 0 or any(e.has(CleanMean) for e in fact.expressions()):
        raise ValueError("the fact must be sure, and speak of a single law through its means")
    return fact.mapped(lambda e: e.replace(Mean, CleanMean))


def _log_wealth(factor: Fact) -> Expr:
    """Conditioning: if E exp F ≤ G, the product of the ratios exp F / G is a supermartingale."""
    scales, means = sp.sift(
        sp.Mul.make_args(factor.lhs), lambda e: not isinstance(e, Mean), binary=True
    )
    parts = [*scales, *(f for mean in means for f in sp.Mul.make_args(mean.args[0]))]
    if len(means) != 1 or not all(isinstance(f, sp.exp) for f in parts):
        raise CheckFailed(f"a factor's bound has the form E exp F ≤ G; received {factor.lhs}")
    if factor.failure != 0 or dependence(sp.Tuple(*factor.expressions())) & {TIME, POSTERIOR}:
        raise CheckFailed("a factor's bound holds surely, and uses no posterior or later row")
    if ROW in dependence(sp.Tuple(factor.rhs, *scales)):
        raise CheckFailed(f"the bound {factor.rhs} on a factor's mean must be predictable")
    return Total(sp.Add(*(f.exp for f in parts))) - Total(sp.log(factor.rhs))


def _proposition_1(log_wealth: Expr, *facts: Fact, name: str) -> Fact:
    rule = lemmas.PROPOSITION_1
    return Fact(
        rule.lhs.xreplace({sp.log(Wealth(t, theta)): log_wealth}),
        "<=",
        rule.rhs,
        ((L, POSITIVE), *(pair for fact in facts for pair in fact.ranges)),
        frozenset().union(*(fact.assuming for fact in facts)),
        rule.failure,
        tuple(x for fact in facts for x in fact.whole),
        rule.steps.union(*(fact.steps for fact in facts)),
        frozenset({name}).union(*(fact.principles for fact in facts)),
        every_direction=any(fact.every_direction for fact in facts),
    )


@guarded
def pac_bayes(factor: Fact) -> Fact:
    """Proposition 1 for the supermartingale that a bound E exp F ≤ G on each row gives."""
    require_checked(factor)
    return _proposition_1(_log_wealth(factor), factor, name="conditioning")


@guarded
def lemma_6(exponent: Expr) -> Fact:
    """`pac_bayes` with no bound: each factor is divided by its own mean."""
    mean = Mean(sp.exp(exponent))
    itself = Fact(mean, "<=", mean, ((exponent, REALS),), steps=frozenset({"lemma-6/martingale"}))
    return pac_bayes(itself)


@guarded
def mixture_pac_bayes(factor: Fact, density: Fact, mixture: Fact) -> Fact:
    """`pac_bayes` for an average of supermartingales over a real constant, by Tonelli's theorem.

    `density` says that a function integrates to 1 over the line, and `mixture` gives the integral
    of the wealth times that function.
    """
    require_checked(factor, density, mixture)
    if not all(isinstance(f.lhs, sp.Integral) and f.relation == "==" for f in (density, mixture)):
        raise CheckFailed("density and mixture must each give the value of an integral")
    weights, (line,) = density.lhs.function, density.lhs.limits
    x = line[0]
    whole_line = line[1:] == (-sp.oo, sp.oo) and mixture.lhs.limits == (line,)
    if not whole_line or density.rhs != 1 or dependence(density.lhs) - {DIRECTION}:
        raise CheckFailed("the density must be fixed in advance, and integrate to 1 over the line")
    ratio = mixture.lhs.function / weights / sp.exp(_log_wealth(factor))
    if sp.expand(sp.powsimp(sp.expand(ratio))) != 1:
        raise CheckFailed(f"{mixture.lhs.function} is not the wealth times the density")
    # The ranges must be met, and the density be nonnegative, at a symbol that no domain restricts.
    anywhere = {x: sp.Symbol("[mixed]", real=True)}
    factor = replace(factor, ranges=(*factor.ranges, (weights, NONNEGATIVE)))
    assuming = frozenset(ForEveryReal(x, h) if h.has(x) else h for h in factor.assuming)
    factor = replace(factor.mapped(lambda e: sp.S(e.xreplace(anywhere))), assuming=assuming)
    return _proposition_1(sp.log(mixture.rhs), factor, density, mixture, name="Tonelli's theorem")


@guarded
def stitched(fact: Fact, epoch: Expr) -> Fact:
    """A union bound over the epochs m = 0, 1, …, each with its own level in place of L."""
    require_checked(fact)
    if fact.failure != sp.exp(-L):
        raise CheckFailed(f"each epoch's bound must fail with chance exp(−L), not {fact.failure}")
    if dependence(epoch) or not (epoch.is_Symbol and epoch.is_integer and epoch.is_nonnegative):
        raise ValueError(f"the epoch must be a nonnegative integer symbol; received {epoch}")
    fact = fact.at({L: EpochLevel(epoch, L)})
    return replace(
        fact,
        failure=sp.exp(-L),
        ranges=(*fact.ranges, (L, POSITIVE), (epoch, NONNEGATIVE)),
        whole=(*fact.whole, epoch),
        assuming=frozenset({*fact.assuming, EveryEpoch(epoch)}),
        steps=fact.steps | {"stitching/union"},
    )
