"""Section 4.2 and Appendix C: bounded influence functions, and their Gaussian smoothing."""

import math
from abc import ABC, abstractmethod
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from css.numerics.arrays import Floats

# Beyond this many standard deviations a normal tail is below 10⁻¹⁸.
_TAIL = 9.0
_NODES = 40
# Above this standard deviation the cubic's closed form starts to cancel, like s³.
_CLOSED_FORM_UP_TO = 1.0
_TINY = np.finfo(float).tiny


class Influence(ABC):
    """An odd φ with −log(1 − x + x²/2) ≤ φ(x) ≤ log(1 + x + x²/2), concave for x ≥ 0.

    Attributes
    ----------
    knee : float
        φ is constant beyond ±`knee`.
    cap : float
        C = φ(`knee`), the most that one row can add to a sum.

    Examples
    --------
    >>> cubic = CubicInfluence()
    >>> cubic([0.3, 1e300]).round(4), cubic.smoothed(0.3, [0.0, 1.0]).round(4)
    (array([0.2955, 0.9428]), array([0.2955, 0.1868]))
    """

    knee: float
    cap: float

    @abstractmethod
    def _rise(self, x: Floats) -> Floats:
        """Return φ(x) for x in [0, knee]."""

    @abstractmethod
    def _rise_slope(self, x: Floats) -> Floats:
        """Return φ′(x) for x in [0, knee]."""

    @property
    def swing(self) -> float:
        """e^C − e^−C, the length of the range of e^φ."""
        return 2 * math.sinh(self.cap)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __call__(self, x: ArrayLike) -> Floats:
        """Return φ(x)."""
        given = np.asarray(x, dtype=float)
        values: Floats = np.copysign(self._rise(np.minimum(np.abs(given), self.knee)), given)
        return values

    def smoothed(self, mean: ArrayLike, deviation: ArrayLike) -> Floats:
        """Return f(m, s) = Eφ(m + sN) for a standard normal N, to within about 10⁻¹⁵.

        `mean` is m and `deviation` is s ≥ 0. Both may be as large as 10³⁰⁰.
        """
        m, s = np.broadcast_arrays(np.asarray(mean, dtype=float), _deviation(deviation))
        values = self._smoothed(np.abs(m).ravel(), s.ravel()).reshape(m.shape)
        signed: Floats = np.sign(m) * values
        return signed

    def smoothed_slope(self, deviation: ArrayLike) -> Floats:
        """Return Eφ′(sN), the slope of f(m, s) at m = 0, where it is steepest."""
        s = _deviation(deviation)
        return self._smoothed_slope(s.ravel()).reshape(s.shape)

    def _smoothed(self, m: Floats, s: Floats) -> Floats:
        """Integrate φ′(x)·[P(m + sN > x) − P(m + sN < −x)] over [0, knee]: no term is large."""
        from scipy.special import ndtr

        low, high = (np.clip(m + side * _TAIL * s, 0, self.knee) for side in (-1, 1))
        nodes, weights = _unit_quadrature()
        x = low + (high - low) * nodes[:, None]
        with np.errstate(over="ignore"):
            chance = ndtr((m - x) / s) - ndtr(-(m + x) / s)
        return self._rise(low) + (high - low) * (weights @ (self._rise_slope(x) * chance))

    def _smoothed_slope(self, s: Floats) -> Floats:
        end = np.minimum(_TAIL, self.knee / s)
        nodes, weights = _unit_quadrature()
        z = end * nodes[:, None]
        values: Floats = 2 * end * (weights @ (self._rise_slope(s * z) * _density(z)))
        return values


class CubicInfluence(Influence):
    """Catoni and Giulini's φ(x) = x − x³/6 on [−√2, √2], and ±2√2/3 beyond.

    Examples
    --------
    >>> CubicInfluence()([-2.0, 0.0, 1.0]).round(4)
    array([-0.9428,  0.    ,  0.8333])
    """

    knee = math.sqrt(2)
    cap = 2 * math.sqrt(2) / 3

    def _rise(self, x: Floats) -> Floats:
        return x - x * x * x / 6

    def _rise_slope(self, x: Floats) -> Floats:
        return 1 - x * x / 2

    def _smoothed(self, m: Floats, s: Floats) -> Floats:
        values = self._closed_form(m, np.minimum(s, _CLOSED_FORM_UP_TO))
        wide = s > _CLOSED_FORM_UP_TO
        values[wide] = super()._smoothed(m[wide], s[wide])
        return values

    def _smoothed_slope(self, s: Floats) -> Floats:
        from scipy.special import erf

        narrow = np.minimum(s, _CLOSED_FORM_UP_TO)
        b = self.knee / np.maximum(narrow, self.knee / _TAIL)
        half_variance = narrow * narrow / 2
        values: Floats = (1 - half_variance) * erf(b / math.sqrt(2))
        values += 2 * half_variance * b * _density(b)
        wide = s > _CLOSED_FORM_UP_TO
        values[wide] = super()._smoothed_slope(s[wide])
        return values

    def _closed_form(self, m: Floats, s: Floats) -> Floats:
        """Expand the cubic in the moments of N cut to [a, b], where m + sN is inside the knees."""
        from scipy.special import ndtr

        m = np.minimum(m, self.knee + 2 * _TAIL)
        with np.errstate(over="ignore"):
            a, b = (np.clip((side * self.knee - m) / s, -40, 40) for side in (-1, 1))
        below, inside_or_below = ndtr(a), ndtr(b)
        at_a, at_b = _density(a), _density(b)
        moment0 = inside_or_below - below
        moment1 = at_a - at_b
        moment2 = moment0 + a * at_a - b * at_b
        moment3 = (a * a + 2) * at_a - (b * b + 2) * at_b
        return (
            self.cap * (ndtr(-b) - below)
            + self._rise(m) * moment0
            + s * (self._rise_slope(m) * moment1 - s * (m * moment2 / 2 + s * moment3 / 6))
        )


class LogInfluence(Influence):
    """Appendix C's φ(x) = −log(1 − x + x²/2) on [0, 1] and log 2 beyond, made odd.

    Its cap is the smallest that any influence function can have. Smoothing it takes a
    quadrature for every row, so it is several times slower than the cubic.

    Examples
    --------
    >>> LogInfluence()([-2.0, 0.5]).round(4), round(LogInfluence().swing, 12)
    (array([-0.6931,  0.47  ]), 1.5)
    """

    knee = 1.0
    cap = math.log(2)

    def _rise(self, x: Floats) -> Floats:
        return -np.log1p(x * (x / 2 - 1))

    def _rise_slope(self, x: Floats) -> Floats:
        return (1 - x) / (1 - x + x * x / 2)


def _deviation(deviation: ArrayLike) -> Floats:
    s = np.asarray(deviation, dtype=float)
    if not s.min(initial=0.0) >= 0:
        raise ValueError(f"deviation must be at least 0, got {s.min()}")
    return np.asarray(np.maximum(s, _TINY))


def _density(z: Floats) -> Floats:
    return np.exp(z * z * -0.5) / math.sqrt(2 * math.pi)


@cache
def _unit_quadrature() -> tuple[Floats, Floats]:
    """Return Gauss-Legendre nodes and weights on [0, 1]."""
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    return (nodes + 1) / 2, weights / 2
