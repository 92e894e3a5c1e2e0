"""`css.Bounded` transcribed from the book's formulas, in mpmath, starting from raw rows."""

import mpmath
import sympy as sp

from css.verify.formulas import bounded as f

mp = mpmath.MPContext()
mp.dps = 30
ROUND_UP = 1 + mp.mpf("1e-9")
PAD = 1 + mp.mpf("1e-5")
WIDENING = mp.mpf("1e-5")


def _function(expression, *symbols):
    names = {"log": mp.log, "exp": mp.exp, "cosh": mp.cosh, "sqrt": mp.sqrt, "pi": mp.pi}
    return sp.lambdify(symbols, expression, [{**names, "mpf": mp.mpf}, "mpmath"])


def _numbers(grid):
    return [[mp.mpf(str(sp.N(entry, 40))) for entry in component] for component in grid]


exact_curvature = _function(f.curvature(f.lam), f.lam)
trace_exponent = _function(f.TRACE_EXPONENT, f.lam, f.c, f.S, f.Q)
half_exponent = _function(f.ONE_SIDED_EXPONENT, f.lam, f.c, f.S, f.Q)
smoothed = _function(f.SPECTRAL_CURVATURE, f.c0, f.rho, f.lam, f.s)
spectral_exponent = _function(f.SPECTRAL_EXPONENT, f.s, f.c, f.a, f.P, f.W, f.D)
trace_line = _function(f.TRACE_LINE, f.x, f.lam, f.c, f.t, f.T, f.r)
spectral_line = _function(f.SPECTRAL_LINE, f.x, f.s, f.c, f.t, f.a, f.v, f.b, f.r, f.D_M)
TRACE, SPECTRAL, TRACE_ONLY = map(_numbers, (f.TRACE_GRID, f.SPECTRAL_GRID, f.TRACE_ONLY_GRID))


def curvature(level):
    return exact_curvature(max(level, mp.mpf("0.001")))


def vector(values):
    return [mp.mpf(float(value)) for value in values]


def times(us, vs):
    return [u * v for u, v in zip(us, vs, strict=True)]


def over(us, vs):
    return [u / v for u, v in zip(us, vs, strict=True)]


def minus(us, vs):
    return [u - v for u, v in zip(us, vs, strict=True)]


class Reference:
    """The results for `rows`, each seen `repeats` times. Bounds are given for every column."""

    def __init__(self, rows, repeats, alpha, lower=None, upper=None, norm=None, rescale=False):
        dim = len(rows[0])
        self.repeats, self.t, self.alpha = repeats, mp.mpf(len(rows) * repeats), mp.mpf(alpha)
        self.traces, self.spectrals = (TRACE, SPECTRAL) if 2 <= dim <= 1024 else (TRACE_ONLY, [])
        self.ball = norm is not None
        if self.ball:
            self.middle, self.diameter = [0] * dim, 2 * norm * (1 + WIDENING)
            self.units = [self.diameter] * dim
        else:
            ranges = minus(vector(upper), vector(lower))
            sides = [side * (1 + 2 * WIDENING) for side in ranges]
            scales = ranges if rescale else [1] * dim
            self.middle = [low + side / 2 for low, side in zip(vector(lower), ranges, strict=True)]
            self.diameter = mp.norm(over(sides, scales))
            self.units = [scale * self.diameter for scale in scales]
            self.half_sides = [side / 2 for side in over(sides, self.units)]
        self.rows = [self.place(row) for row in rows]
        self.mean = [mp.fsum(column) / len(rows) for column in zip(*self.rows, strict=True)]
        self.trace, self.spectrum, _ = self.squares(self.mean)

    def place(self, point):
        """Return the point in diameters, from the middle of the support."""
        return over(minus(vector(point), self.middle), self.units)

    def farthest(self, point):
        if self.ball:
            return mp.norm(point) + 0.5
        return mp.norm([abs(p) + half for p, half in zip(point, self.half_sides, strict=True)])

    def squares(self, about):
        """Return the trace, eigenvalues and eigenvectors of Σ(X − about)(X − about)ᵀ."""
        deviations = [minus(row, about) for row in self.rows]
        trace = self.repeats * mp.fsum(mp.fdot(y, y) for y in deviations)
        if not self.spectrals:
            return trace, [], []
        matrix = mp.matrix(deviations)
        values, vectors = mp.eigsy(self.repeats * matrix.T * matrix)
        return trace, list(values), vectors.T.tolist()

    def margin(self, point, side):
        """Return the distance to the lower (side = −1) or upper (side = 1) end of one column."""
        return max(0.5 - side * point[0], WIDENING)

    def first_radius(self, ceiling):
        best = ceiling
        for weight, lam in self.traces:
            psi = curvature(lam) * lam**2
            need = (mp.log(2 / (weight * self.alpha)) + psi * self.trace) / self.t
            if lam * ceiling - psi * ceiling**2 > need:
                best = min(best, (lam - mp.sqrt(lam**2 - 4 * psi * need)) / (2 * psi))
        return best

    def lines(self, farthest, whole, along, scatter):
        """Yield the slope in x and the intercept of each lower bound on log(α·weight·E_k)."""
        t, rho = self.t, min(1, farthest + whole * (len(self.mean) > 1))
        for weight, lam in self.traces:
            c = curvature(rho * lam)
            at_0, at_1 = (trace_line(x, lam, c, t, self.trace, whole) for x in (0, 1))
            yield at_1 - at_0, at_0 + mp.log(self.alpha * weight)
        for weight, lam, s in self.spectrals:
            c = smoothed(curvature(rho * lam), rho, lam, s)
            log_det = mp.log(mp.fprod(1 + 2 * c * s**2 * value for value in self.spectrum))
            need = (log_det + mp.log(1 + 2 * c * s**2 * t * whole**2)) / 2
            need -= mp.log(self.alpha * weight)
            quadratic = c * (scatter + t * along**2) + 1 / (2 * s**2)
            a = min(mp.sqrt(need / quadratic), t * along / (2 * quadratic), lam)
            given = (s, c, t, a, scatter, along, whole, log_det)
            at_0, at_1 = (spectral_line(x, *given) for x in (0, 1))
            yield at_1 - at_0, at_0 + mp.log(self.alpha * weight)

    def tightened(self, farthest, whole, along, scatter):
        lines = list(self.lines(farthest, whole, along, scatter))
        x = min(-intercept / slope for slope, intercept in lines)
        for _ in range(2):
            terms = [mp.exp(slope * x + intercept) for slope, intercept in lines]
            derivative = mp.fdot(terms, [slope for slope, _ in lines]) / mp.fsum(terms)
            x -= mp.log(mp.fsum(terms)) / derivative
        return min(along, x)

    def error_bound(self, farthest):
        r = self.first_radius(farthest)
        for _ in range(2):
            r = self.tightened(farthest, r, r, max(self.spectrum, default=None))
        return r * ROUND_UP

    def radius(self):
        return float(self.error_bound(self.farthest(self.mean)) * self.diameter * PAD)

    def contrast_radius(self, dual):
        """Return a bound on ⟨dual, μ − X̄⟩."""
        length, farthest = mp.norm(dual), self.farthest(self.mean)
        if len(dual) == 1:
            return length * PAD * self.error_bound(self.margin(self.mean, mp.sign(dual[0])))
        scatter = mp.fsum(mp.fdot(dual, minus(row, self.mean)) ** 2 for row in self.rows)
        whole = along = self.error_bound(farthest)
        for _ in range(2):
            along = self.tightened(farthest, whole, along, self.repeats * scatter / length**2)
        return along * ROUND_UP * length

    def interval(self, direction):
        """Return the two ends, before the allowance for rounding in them."""
        dual = times(vector(direction), self.units)
        extent = mp.norm(dual) / 2 if self.ball else mp.fdot(map(abs, dual), self.half_sides)
        estimate = mp.fdot(dual, self.mean)
        below, above = self.contrast_radius([-entry for entry in dual]), self.contrast_radius(dual)
        ends = max(estimate - below, -extent), min(estimate + above, extent)
        return [float(end + mp.fdot(vector(direction), self.middle)) for end in ends]

    def log_e_value(self, mean):
        """Return log E at `mean`, with the best posterior means on two rays."""
        point = self.place(mean)
        t, rho = self.t, self.farthest(point)
        total = [t * error for error in minus(self.mean, point)]
        trace, values, vectors = self.squares(point)
        if len(point) == 1:
            halves = (
                weight / 2 * mp.exp(half_exponent(lam, c, -side * total[0], trace))
                for side in (-1, 1)
                for weight, lam in self.traces
                for c in [curvature(self.margin(point, side) * lam)]
            )
            return float(mp.log(mp.fsum(halves)))
        terms = [
            weight * mp.exp(trace_exponent(lam, curvature(rho * lam), mp.norm(total), trace))
            for weight, lam in self.traces
        ]
        rotated = [mp.fdot(total, axis) for axis in vectors]
        for weight, lam, s in self.spectrals:
            c = smoothed(curvature(rho * lam), rho, lam, s)
            precision = [2 * c * value + 1 / s**2 for value in values]
            log_det = mp.log(mp.fprod(s**2 * entry for entry in precision))
            gains = []
            for ray in (over(rotated, precision), rotated):
                unit = [entry / mp.norm(ray) for entry in ray]
                linear, spread = mp.fdot(unit, rotated), mp.fdot(times(unit, unit), values)
                a = min(lam, linear / (2 * c * spread + 1 / s**2))
                gains.append(spectral_exponent(s, c, a, a * linear, a**2 * spread, log_det))
            terms.append(weight * mp.exp(max(gains)))
        return float(mp.log(mp.fsum(terms)))
