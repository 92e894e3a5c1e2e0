"""Streams that remember, drift or lie."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from css.assumptions import Assumptions
from css.coverage.streams.base import Block, Stream, laid_out, noise
from css.coverage.streams.bounded import bernoulli_proxy, diagonal
from css.data.columns import Layout
from css.data.vectors import as_point
from css.numerics.arrays import Floats, norms, squared_norms
from css.numerics.checks import count, number


def _directions(errors: Floats, fallback: Floats) -> Floats:
    """Return the unit vector along each error, or `fallback` where the error is zero."""
    lengths = norms(errors)[..., None]
    return np.where(lengths > 0, errors / np.where(lengths > 0, lengths, 1), fallback)


class Steered(Stream):
    """A martingale of mean zero, whose rows watch the error of the plain average so far.

    Each row has a part along that error, which points outward with the given `chance` and is
    sized to have mean zero. It also has a part at a right angle, in a random direction.

    Parameters
    ----------
    dim : int
    chance : float
        Above ½ the error creeps out and now and then jumps back; below, the reverse.
    across : float
        The length of the part at a right angle, as a share of `norm`, in [0, 1].
    norm : float
        The length of the longest row.
    """

    def __init__(
        self, dim: int, chance: float = 0.8, *, across: float = 0.0, norm: float = 1.0
    ) -> None:
        across = number("across", across, 0, 1, low_allowed=True, high_allowed=True)
        dim, norm = count("dim", dim, 2 if across else 1), number("norm", norm)
        self.chance, self._across = number("chance", chance, 0, 1), norm * across
        self._gap = norm * (1 - across**2) ** 0.5 / max(self.chance, 1 - self.chance)
        along = self._gap**2 * self.chance * (1 - self.chance)
        sideways = self._across**2 / max(dim - 1, 1)
        super().__init__(
            np.zeros(dim),
            iid=False,
            symmetric=self.chance == 0.5 or across == 1,
            norm=norm,
            sigma=max(self._gap**2 * bernoulli_proxy(self.chance), sideways) ** 0.5,
            covariance=max(along, sideways) * np.eye(dim),
            total_variance=along + self._across**2,
        )

    def blocks(self, rng: np.random.Generator, n: int, paths: int) -> Iterator[Block]:
        """Yield rows, each made from the sum of the earlier ones."""
        shape, first = (n, paths, self.dim), diagonal(self.dim)
        total = laid_out(np.zeros((1, paths, self.dim)))[0]
        while True:
            steps = self._gap * ((rng.random((n, paths, 1)) < self.chance) - self.chance)
            rows = noise(rng.standard_normal, shape) if self._across else laid_out(np.zeros(shape))
            for row, step in zip(rows, steps, strict=True):
                outward = _directions(total, first)
                if self._across:
                    row -= np.einsum("pi,pi->p", row, outward)[:, None] * outward
                    row *= (self._across / np.sqrt(squared_norms(row)))[:, None]
                row += step * outward
                total += row
            yield rows, self.mean


class _Altered(Stream):
    """A stream made from another, whose facts about X − μ it keeps."""

    def __init__(self, stream: Stream, **facts: Any) -> None:
        self.stream = stream
        super().__init__(
            stream.mean,
            columns=stream.columns,
            symmetric=stream.symmetric,
            deviation=stream.deviation,
            sigma=stream.sigma,
            proxy=stream.proxy,
            covariance=stream.covariance,
            total_variance=stream.total_variance,
            **facts,
        )

    def log_mgf(self, lam: Floats) -> Floats:
        """Return the bound of the stream before it was altered."""
        return self.stream.log_mgf(lam)

    def unmet(self, assumptions: Assumptions) -> list[str]:
        """Return also what the stream broke before it was altered."""
        return list(dict.fromkeys(super().unmet(assumptions) + self.stream.unmet(assumptions)))


class Drifting(_Altered):
    """A `stream` whose mean moves. The target is the average of the means so far.

    Parameters
    ----------
    stream : Stream
    drift : callable, optional
        Maps the times 1, 2, …, shape (n,), to what is added to the mean, shape (n, d).
    amplitude, period : float
        Without `drift`, the mean swings along one line as a sine wave.

    Examples
    --------
    >>> from css.coverage.streams import Gaussian
    >>> Drifting(Gaussian(1), lambda t: t[:, None]).targets(3).ravel()
    array([1. , 1.5, 2. ])
    """

    def __init__(
        self,
        stream: Stream,
        drift: Callable[[Floats], ArrayLike] | None = None,
        *,
        amplitude: float = 1.0,
        period: float = 1000.0,
    ) -> None:
        self._drift = drift
        self._amplitude = number("amplitude", amplitude) * diagonal(stream.dim)
        self._frequency = 2 * np.pi / number("period", period)
        super().__init__(
            stream,
            iid=False,
            constant_mean=False,
            norm=stream.norm + amplitude if drift is None else np.inf,
            contamination=stream.contamination,
        )

    def __repr__(self) -> str:
        return f"Drifting({self.stream!r})"

    def targets(self, n: int) -> Floats:
        """Return the average of the means after each of the first `n` rows, shape (n, d)."""
        _, targets = next(self.blocks(np.random.default_rng(0), count("n", n), 1))
        return targets[:, 0]

    def blocks(self, rng: np.random.Generator, n: int, paths: int) -> Iterator[Block]:
        """Yield the shifted rows, and the average of their means."""
        t, total = np.arange(1.0, n + 1), np.zeros(self.dim)
        for rows, target in self.stream.blocks(rng, n, paths):
            shifts = self._shifts(t)
            totals = total + np.cumsum(shifts, axis=0)
            yield rows + shifts[:, None], target + (totals / t[:, None])[:, None]
            t, total = t + n, totals[-1]

    def _shifts(self, t: Floats) -> Floats:
        if self._drift is None:
            return np.outer(np.sin(self._frequency * t), self._amplitude)
        shifts = np.asarray(self._drift(t), dtype=float)
        if shifts.shape != (len(t), self.dim):
            raise ValueError(f"drift must return shape {len(t), self.dim}, got {shifts.shape}")
        return shifts


class _Contaminated(_Altered):
    """A `stream` with each row replaced by chance. The mean and the facts are the clean ones."""

    def __init__(self, stream: Stream, contamination: float, *, iid: bool) -> None:
        self._chance = number("contamination", contamination, 0, 1)
        super().__init__(
            stream,
            iid=iid,
            constant_mean=stream.constant_mean,
            norm=stream.norm,
            lower=stream.lower,
            upper=stream.upper,
            contamination=self._chance + stream.contamination * (1 - self._chance),
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.stream!r}, {self._chance:g})"

    def moment(self, p: float = 2.0) -> float:
        """Return the clean stream's bound."""
        return self.stream.moment(p)


class Huber(_Contaminated):
    """Each row of `stream` is replaced, with chance `contamination`, by the point `outlier`.

    A single number stands for every column. The mean and the facts are the clean stream's.
    """

    def __init__(self, stream: Stream, contamination: float, outlier: ArrayLike = 100.0) -> None:
        super().__init__(stream, contamination, iid=stream.iid)
        self.outlier = as_point("outlier", outlier, Layout(self.dim, self.columns))

    def blocks(self, rng: np.random.Generator, n: int, paths: int) -> Iterator[Block]:
        """Yield the rows, some of them replaced."""
        for clean, target in self.stream.blocks(rng, n, paths):
            rows = np.array(clean, dtype=float)
            rows[rng.random((n, paths)) < self._chance] = self.outlier
            yield rows, target


class AdaptiveContamination(_Contaminated):
    """Each row of `stream` is replaced, with chance `contamination`, by one that adds to the error.

    The bad row lies at `distance` from the clean mean, along the error of the plain average so
    far. The mean and the facts are the clean stream's.
    """

    def __init__(self, stream: Stream, contamination: float, distance: float = 100.0) -> None:
        super().__init__(stream, contamination, iid=False)
        self.distance = number("distance", distance)

    def blocks(self, rng: np.random.Generator, n: int, paths: int) -> Iterator[Block]:
        """Yield the rows, some of them replaced."""
        error, first = np.zeros((paths, self.dim)), diagonal(self.dim)
        for clean, target in self.stream.blocks(rng, n, paths):
            rows = np.array(clean, dtype=float)
            for row, bad in zip(rows, rng.random((n, paths)) < self._chance, strict=True):
                if bad.any():
                    row[bad] = self.mean + self.distance * _directions(error[bad], first)
                error += row - self.mean
            yield rows, target
