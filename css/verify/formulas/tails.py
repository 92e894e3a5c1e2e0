"""The recommended spheres for sub-Gaussian and heavy-tailed rows, and their alarms.

`H` stands for Σσ_i², `S` for the length of the summed error, and `ell` for the logarithm of the
level that a process must reach. `v` bounds the variance or the second moment, and `R` is the
radius of the pilot's ball. `A` stands for Σa_i and `B` for Σb_i.
"""

import sympy as sp

A, C, H, R, d, ell, gamma, n, s, sigma_1, t, v = sp.symbols(
    "A C H R d ell gamma n s sigma_1 t v", positive=True
)
lam = sp.Symbol("lambda", positive=True)
B, S, Y, epsilon, eta, omega, z = sp.symbols("B S Y varepsilon eta omega z", nonnegative=True)

#: The mean of exp(⟨θ, S⟩ − ‖θ‖²H/2) over θ ~ N(0, s²I).
ONE_SCALE = (1 + s**2 * H) ** (-d / 2) * sp.exp(s**2 * S**2 / (2 * (1 + s**2 * H)))
#: The S at which it reaches exp(ell).
ONE_SCALE_ROOT = sp.sqrt((H + 1 / s**2) * (d * sp.log(1 + s**2 * H) + 2 * ell))
_SHARES = [sp.Rational(1, (k + 6) ** 2) for k in range(24)]
SCALE_WEIGHTS = [share / sum(_SHARES) for share in _SHARES]
NORMAL_MIXTURE = sp.Add(
    *(w * ONE_SCALE.subs(s, 1 / (2**k * sigma_1)) for k, w in enumerate(SCALE_WEIGHTS))
)

#: One factor of an alarm, for a stake Y of clean mean at most η, capped at C.
ALARM_FACTOR = (1 + sp.Min(Y, C)) / (1 + eta + epsilon * C)
#: Both in units of σ, when the mean moves by at most ωσ a row.
GAP_ALLOWANCE = d + (sp.sqrt(d) + omega) ** 2
JUMP_LIMIT = 2 * (sp.sqrt(d) + sp.sqrt(2 * (ell + sp.log(t * (t + 1))))) + omega

KNEE = 1 - sp.sqrt(1 - 2 * gamma)
INFLUENCE = -sp.log(1 - sp.Min(z, KNEE) + sp.Min(z, KNEE) ** 2 / 2)
FACTOR_RANGE = 1 / (1 - gamma) - (1 - gamma)
#: q, a and b: what a row is charged, its weight, and the price of the pilot's squared error.
CHARGE = lam**2 * v / (4 * gamma) + epsilon * FACTOR_RANGE
WEIGHT = lam / (1 + CHARGE)
BEND = (1 + sp.sqrt(gamma)) * lam**2 / (4 * gamma)

#: The schedule, for an epoch that starts after n − 150 rows. Without contamination γ = ½.
NOISE = 2 * ell / (n * sp.log(n))
DEPTH = sp.Min(sp.S.Half, sp.sqrt(NOISE / epsilon), 1 / (50 * epsilon))
TUNED_LAMBDA = sp.sqrt(4 * gamma * (eta + epsilon * FACTOR_RANGE) / v)
CAUTIOUS_LAMBDA = 2 * gamma * R / (v + (1 + sp.sqrt(gamma)) * R**2)

#: The smaller x with A·x − B·x² = C.
LOWER_ROOT = 2 * C / (A + sp.sqrt(A**2 - 4 * B * C))
