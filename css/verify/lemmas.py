"""The results that one chapter checks and others use, each with its hypotheses.

Nothing is proved here. The step that a lemma names must establish it, through ``gives=``, and the
build fails if a chapter uses a lemma that no step gave.
"""

from dataclasses import replace
from typing import Any

import sympy as sp
from sympy import exp, log, sqrt

from css.verify.chain import hypotheses as law
from css.verify.chain.facts import Fact, stated
from css.verify.chain.notation import (
    KL,
    Average,
    Inner,
    L,
    Mean,
    MeanLength,
    Norm,
    PsiE,
    Threshold,
    Total,
    U,
    Wealth,
    X,
    along,
    forecast,
    mu,
    psi_i,
    t,
    theta,
    v,
    vartheta,
    weight,
    weighted_error,
)

B, beta, d, kappa, p, sigma, w = sp.symbols("B beta d kappa p sigma w", positive=True)
lam, u, x = sp.symbols("lambda u x", real=True)


def _derived(step: str, *statement: Any, **options: Any) -> Fact:
    return replace(stated(*statement, **options), steps=frozenset({step}))


def _proved(step: str, *statement: Any) -> Fact:
    return replace(_derived(step, *statement), proved=True)


# Scalar inequalities.
TANGENT = _proved("exp-tangent/bound", 1 + x, "<=", exp(x))
LOG_TANGENT = _proved("exp-tangent/logarithm", log(x), "<=", x - 1, {x: "(0, oo)"})
FAN = _proved(
    "fan/bound", exp(lam * u - PsiE(lam) * u**2), "<=", 1 + lam * u, {lam: "[0, 1)", u: "[-1, oo)"}
)
PSI_E_SUB_GAMMA = _proved(
    "psi-e-bounds/sub-gamma", PsiE(lam), "<=", lam**2 / (2 * (1 - lam)), {lam: "[0, 1)"}
)

# Posteriors.
_wealth = Wealth(t, theta)
PROPOSITION_1 = _derived(
    "proposition-1/bound",
    *(Average(log(_wealth)), "<=", KL + L, {_wealth: "(0, oo)"}),
    assuming=[law.Supermartingale(_wealth)],
    failure=exp(-L),
)

_normal = [law.Gaussian(beta), law.InDimension(d)]
GAUSSIAN_MEAN = _derived(
    "gaussian-posterior/vector-mean", Average(theta), "==", vartheta, assuming=_normal[:1]
)
GAUSSIAN_LENGTH = _derived(
    "gaussian-posterior/vector-square",
    Average(Norm(theta) ** 2),
    "==",
    1 + d / beta,
    assuming=_normal,
)
GAUSSIAN_KL = _derived(
    "gaussian-posterior/vector-divergence", KL, "==", beta / 2, assuming=_normal[:1]
)
GAUSSIAN_MGF = _derived(
    "gaussian-posterior/vector-mgf",
    *(Average(exp(along(v))), "==", exp(Inner(vartheta, v) + Norm(v) ** 2 / (2 * beta))),
    assuming=_normal[:1],
)

_A, _plane = MeanLength(d, kappa), {d: "[2, oo)"}
_vmf = [law.VonMisesFisher(kappa), law.InDimension(d)]
VMF_MEAN = _derived("vmf-mean/mean", Average(theta), "==", _A * vartheta, _plane, assuming=_vmf)
LEMMA_9 = _derived("lemma-9/bound", KL, "<=", 2 * kappa * _A, _plane, assuming=_vmf)
_scaled = sqrt(d) * MeanLength(d, sqrt(d))
LEMMA_8_LOWER = _proved("lemma-8/two-thirds", sp.Rational(2, 3), "<", _scaled)
LEMMA_8_UPPER = _proved("lemma-8/upper", _scaled, "<", 1)

# One row.
_constant_mean, _y = law.Equal(Mean(X), mu), weight * along(X - mu)
_ball = {Norm(theta): 1, B: "(0, oo)"} | dict.fromkeys(map(Norm, (X, mu, forecast)), "[0, B]")
LEMMA_1 = _derived(
    "lemma-1/supermartingale",
    Mean(exp(_y / (2 * B) - PsiE(weight) * along(X - forecast) ** 2 / (2 * B) ** 2)),
    *("<=", 1, _ball | {weight: "[0, 1)"}),
    assuming=[_constant_mean],
)
DELYON_MEAN = _derived(
    "delyon/mean", Mean(exp(_y - _y**2 / 6)), "<=", exp(Mean(_y**2) / 3), assuming=[_constant_mean]
)
DE_LA_PENA = _derived(
    "de-la-pena/mean", Mean(exp(_y - _y**2 / 2)), "<=", 1, assuming=[law.Symmetric(X - mu)]
)

_moment = {"domain": {p: "[2, oo)"}, "assuming": [law.AtMost(Mean(Norm(X) ** p), w ** (p / 2))]}
SECOND_MOMENT = _derived("moment-bound/second", Mean(Norm(X) ** 2), "<=", w, **_moment)
MEAN_LENGTH = _derived(
    "moment-bound/mean",
    *(Norm(mu), "<=", sqrt(w), _moment["domain"]),
    assuming=[*_moment["assuming"], _constant_mean],
)

_positive, _cut = {weight: "(0, oo)"}, Threshold(X, weight)
_noise = weight * (_cut - Mean(_cut))
THRESHOLD_MOVE = _derived(
    "threshold/move", Norm(_cut - X), "==", sp.Max(Norm(X) - 1 / weight, 0), _positive
)
THRESHOLD_LENGTH = _derived("threshold/length", Norm(_noise), "<=", 2, _positive)
THRESHOLD_VARIANCE = _derived(
    "threshold/variance", Mean(Norm(_noise) ** 2), "<=", weight**2 * Mean(Norm(X) ** 2), _positive
)
CUT_MGF = _derived(
    "threshold-mgf/bound",
    Average(log(Mean(exp(along(U))))),
    *("<=", (exp(2 / beta + 2) - 3) / 4 * Mean(Norm(U) ** 2), {Norm(U): "[0, 2]"}),
    assuming=[law.Gaussian(beta), law.Equal(Mean(U), 0)],
)

# Spheres, before any Bessel function is bounded.
_on_sphere = {"failure": exp(-L), "assuming": [_constant_mean, law.InDimension(d)]}
THEOREM_1 = _derived(
    "theorem-1/sphere",
    weighted_error(),
    "<=",
    (Total(PsiE(weight) * Norm(X - forecast) ** 2) / (2 * B) + 4 * B * kappa * _A + 2 * B * L)
    / (_A * Total(weight)),
    _ball | _plane | {weight: "(0, 1)"},
    **_on_sphere,
)
THEOREM_2 = _derived(
    "theorem-2/sphere",
    weighted_error(),
    "<=",
    (Total(psi_i) + 2 * kappa * _A + L) / (_A * Total(weight)),
    _plane | _positive | {Norm(theta): 1},
    assuming=[law.AtMost(Mean(exp(_y)), exp(psi_i)), law.InDimension(d)],
    failure=exp(-L),
)
THEOREM_3 = _derived(
    "theorem-3/sphere",
    weighted_error(),
    "<=",
    ((d / beta + 1) * sigma**2 * Total(weight**2) / 2 + beta / 2 + L) / Total(weight),
    _positive,
    assuming=[law.SubGaussian(X - mu, sigma), law.InDimension(d)],
    failure=exp(-L),
)
