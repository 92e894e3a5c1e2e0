"""Rows may overshoot the bound B for rounding, and the radii for B must hold all the same.

Theorem 1 is true for the wider ball, at the same weights and any κ. From a uniform prior the
divergence is κA − log E exp(κθ₁) ≤ κA, by Jensen's inequality, and the paper pays 2κA. So each
radius is held to be at least the one that this sharper theorem gives for the wider ball.
"""

import math

import numpy as np
import pytest

from css import paper
from css.data.support import ROUNDING
from css.special import mean_length, psi_e

WIDER = 1 + ROUNDING
# The largest forecast error that passes, at the second row.
ROWS = WIDER * np.array([[1.0], [-1.0]])
SQUARES = WIDER**2 * (1 + 4)

each_level = pytest.mark.parametrize("alpha", [0.999, 0.05, 5e-324])
each_dim = pytest.mark.parametrize("d", [2, 1000])
each_weight = pytest.mark.parametrize("lam", [1e-9, 0.5, 1 - 2**-53])


def radius(sequence, d):
    return sequence.update(ROWS * np.eye(1, d)).sphere().radius


def proved(lam, log_level, d, kappa):
    length = mean_length(d, kappa)
    cost = psi_e(lam) * SQUARES / (2 * WIDER) + 2 * WIDER * (kappa * length + log_level)
    return cost / (length * 2 * lam)


@each_level
@each_dim
@each_weight
@pytest.mark.parametrize("kappa", [1e-9, 0.01, 0.1, 1, 30, 1e9])
def test_theorem_1_holds_for_the_wider_ball(alpha, d, lam, kappa):
    sequence = paper.EmpiricalBernstein(1, kappa=kappa, lambdas=lam, alpha=alpha)
    # At a tiny κ there is little divergence to save, but a larger κ costs no more than 2κA did.
    best = min(proved(lam, -math.log(alpha), d, k) for k in (kappa, 2 * kappa / WIDER))
    assert radius(sequence, d) > best


@each_level
@each_dim
@each_weight
def test_corollary_1_holds_for_the_wider_ball(alpha, d, lam):
    sequence = paper.SimpleEmpiricalBernstein(1, lambdas=lam, alpha=alpha)
    assert radius(sequence, d) > proved(lam, -math.log(alpha), d, d**0.5)


@each_level
@each_dim
def test_the_stitched_sphere_holds_for_the_wider_ball(alpha, d):
    log_level = math.log(4 * math.pi**2 / 6) - math.log(alpha)  # of the epoch [2, 4)
    s = math.sqrt(2 * (2 * d**0.5 * mean_length(d, d**0.5) + log_level) / 2**1.5)
    sequence = paper.StitchedEmpiricalBernstein(1, alpha=alpha)
    assert radius(sequence, d) > proved(s / (1 + s), log_level, d, d**0.5)


@pytest.mark.parametrize(
    "cls",
    [paper.EmpiricalBernstein, paper.StitchedEmpiricalBernstein, paper.MartinezTaboadaRamdas],
)
def test_rounded_unit_vectors_pass_and_nothing_beyond_the_wider_ball_does(cls):
    rows = np.random.default_rng(0).normal(size=(100, 50))
    rows = (rows / np.linalg.norm(rows, axis=1, keepdims=True)).round(6)
    assert np.linalg.norm(rows, axis=1).max() > 1
    monitor = cls(1).update(rows)
    with pytest.raises(ValueError, match="above the declared bound"):
        monitor.update(np.nextafter(WIDER, 2) * np.eye(1, 50))
