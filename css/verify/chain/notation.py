"""Vectors, means and sums as sympy expressions.

Each operator is linear as soon as it is built: it splits sums, and whatever does not vary under it
moves outside. For the conditional mean, that is the principle of conditioning.
"""

from itertools import cycle
from typing import Any, ClassVar

import sympy as sp

from css.verify.prover.domain import Expr, subscripts, symbol_latex

#: What a quantity can depend on: the row's index, the row's own value, the rows up to time t, the
#: direction θ of a bet, and the posterior's centre.
INDEX, ROW, TIME, DIRECTION, POSTERIOR = "index", "row", "time", "direction", "posterior"


class Vector(sp.Symbol):  # type: ignore[misc]
    """A vector, whose name is its LaTeX."""


def _vectors(*names: str) -> list[Expr]:
    return [Vector(name, real=True) for name in names]


X, U, forecast, mu_i = _vectors("X_i", "U_i", r"\bar X_{i-1}", r"\mu_i")
mu, mu_hat, v = _vectors(r"\mu", r"\hat\mu_t", "v")
theta, vartheta, vartheta_0 = _vectors(r"\theta", r"\vartheta", r"\vartheta_0")
weight, psi_i, sigma_i = sp.symbols("lambda_i psi_i sigma_i", nonnegative=True)
t, L = sp.symbols("t L", positive=True)
KL = sp.Symbol(r"\operatorname{KL}", nonnegative=True)

_DEPENDS = {
    **{symbol_latex(x): {INDEX} for x in (forecast, mu_i, weight, psi_i, sigma_i)},
    **{symbol_latex(x): {POSTERIOR} for x in (vartheta, KL)},
    symbol_latex(theta): {DIRECTION},
    symbol_latex(t): {TIME},
    symbol_latex(v): {INDEX, ROW, TIME},
}


def _by_subscript(symbol: Expr) -> set[str]:
    """Any other symbol is fixed before the first row, unless its subscript has i or t."""
    meanings = {"i": {INDEX, ROW}, "t": {TIME}}
    return set().union(*(meanings.get(letter, ()) for letter in subscripts(symbol)))


def dependence(expr: Expr) -> set[str]:
    """What an expression depends on. It is predictable if that is at most `INDEX`."""
    if expr.is_Symbol:
        return set(_DEPENDS.get(symbol_latex(expr)) or _by_subscript(expr))
    inner = set().union(*map(dependence, expr.args))
    return inner - expr.removes | expr.adds if isinstance(expr, Operator) else inner


class Term(sp.Function):  # type: ignore[misc]
    """A function that prints through a template, in which each # is the next argument."""

    template: ClassVar[str]
    is_real = True

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        first, *rest = self.template.split("#")
        text = first + "".join(printer._print(a) + s for a, s in zip(cycle(self.args), rest))
        if exp is not None and isinstance(self, Operator):
            text = rf"\left({text}\right)"
        return text if exp is None else f"{{{text}}}^{{{exp}}}"

    def _eval_evalf(self, prec: int) -> None:
        return None  # or sympy would look the class's name up in mpmath


class Defined(Term):
    """A real function with a name of its own and a formula."""

    def formula(self) -> Expr:
        raise NotImplementedError

    def solved(self) -> dict[Expr, Expr]:
        """The formula, solved for a function in it, so that substituting brings the name in."""
        return {}


class PsiE(Defined):
    """ψ_E(λ)."""

    template = r"\psi_E\left(#\right)"

    def formula(self) -> Expr:
        return -self.args[0] - sp.log(1 - self.args[0])

    def solved(self) -> dict[Expr, Expr]:
        return {sp.log(1 - self.args[0]): -self.args[0] - self} if self.free_symbols else {}


class MeanLength(Defined):
    """A_d(κ), the length of a von Mises-Fisher mean."""

    template = r"A_{#}\left(#\right)"

    def formula(self) -> Expr:
        d, kappa = self.args
        return sp.besseli(d / 2, kappa) / sp.besseli(d / 2 - 1, kappa)

    def solved(self) -> dict[Expr, Expr]:
        d, kappa = self.args
        return {sp.besseli(d / 2, kappa): self * sp.besseli(d / 2 - 1, kappa)}


class EpochLevel(Defined):
    """What log(1/α) becomes in epoch m of a stitched bound."""

    template = r"r_{#}\left(#\right)"

    def formula(self) -> Expr:
        m, level = self.args
        return sp.log(sp.pi**2 * (m + 1) ** 2 / 6) + level


def written_out(expr: Expr) -> Expr:
    """`expr` with the formula of each named function."""
    return expr.replace(lambda e: isinstance(e, Defined), lambda e: e.formula())


class Influence(Term):
    """φ(x), of which only what a step assumes is known."""

    template = r"\varphi\left(#\right)"


class EpochWeight(Term):
    """The constant weight of epoch m."""

    template = r"\lambda_{#}"


class Wealth(Term):
    """Q_t(θ), of which only what a step assumes is known."""

    template = r"Q_{#}\left(#\right)"


class Threshold(Term):
    """The vector x, cut to length 1/λ."""

    template = r"\operatorname{th}\left(#, #\right)"


def is_vector(expr: Expr) -> bool:
    if isinstance(expr, sp.Add | sp.Mul | Operator):
        return any(map(is_vector, expr.args))
    return isinstance(expr, Vector | Threshold)


def combination(vector: Expr) -> dict[Expr, Expr]:
    """A vector as coefficients of vectors that are not sums or multiples."""
    found: dict[Expr, Expr] = {}
    for term in sp.Add.make_args(vector) if vector != 0 else ():
        vectors, scalars = sp.sift(sp.Mul.make_args(term), is_vector, binary=True)
        if len(vectors) != 1:
            raise ValueError(f"{vector} is not a sum of multiples of vectors")
        for base, c in (combination(*vectors) if vectors[0].is_Add else {vectors[0]: 1}).items():
            found[base] = found.get(base, 0) + c * sp.Mul(*scalars)
    ordered = sorted(found, key=lambda base: (ROW not in dependence(base), str(base)))
    return {base: c for base in ordered if (c := sp.expand(found[base])) != 0}


def _scaled(vector: Expr) -> tuple[Expr, Expr]:
    """A scalar and a vector in standard form, whose product is `vector`."""
    parts = combination(vector)
    if not parts:
        return sp.S.Zero, sp.S.Zero
    marks = {base: sp.Dummy() for base in parts}
    product = sp.factor_terms(sp.Add(*(c * marks[base] for base, c in parts.items())))
    scale, rest = product.as_independent(*marks.values(), as_Add=False)
    rest = sp.expand(rest)
    if rest.coeff(next(iter(marks.values()))).could_extract_minus_sign():
        scale, rest = -scale, -rest
    return scale, rest.xreplace({mark: base for base, mark in marks.items()})


class Norm(Term):
    """The length of a vector. The centres of priors and posteriors are unit vectors."""

    template = r"\left\|#\right\|"
    is_nonnegative = True

    @classmethod
    def eval(cls, vector: Expr) -> Expr:
        if vector in (vartheta, vartheta_0):
            return sp.S.One
        scale, rest = _scaled(vector)
        return scale if scale == 0 else sp.Abs(scale) * cls(rest, evaluate=rest == vartheta)


class Inner(Term):
    """The inner product of two vectors."""

    template = r"\left\langle #, #\right\rangle"

    @classmethod
    def eval(cls, first: Expr, second: Expr) -> Expr:
        scales, rest = zip(_scaled(first), _scaled(second), strict=True)
        if 0 in scales:
            return sp.S.Zero
        pair = sorted(rest, key=lambda x: (not dependence(x) & {DIRECTION, POSTERIOR}, str(x)))
        product = Norm(pair[0]) ** 2 if pair[0] == pair[1] else cls(*pair, evaluate=False)
        return sp.Mul(*scales) * product


class Operator(Term):
    """A linear map that keeps order. It averages or sums away what it `removes`."""

    removes: ClassVar[set[str]]
    adds: ClassVar[set[str]]
    of_one: ClassVar[Expr] = sp.S.One

    @classmethod
    def _varies(cls, expr: Expr) -> bool:
        return bool(dependence(expr) & cls.removes)

    @classmethod
    def eval(cls, expr: Expr) -> Expr:
        if INDEX in cls.adds and TIME in dependence(expr):
            raise ValueError(f"{expr} depends on later rows, so it has no mean given the past")
        if expr.is_Add:
            return sp.Add(*map(cls, expr.args))
        varying, fixed = sp.sift(sp.Mul.make_args(expr), cls._varies, binary=True)
        return sp.Mul(*fixed) * cls._of_product(varying)

    @classmethod
    def _of_product(cls, factors: list[Expr]) -> Expr:
        if not factors:
            return cls.of_one
        if DIRECTION in cls.removes and len(factors) == 1 and isinstance(factors[0], Total):
            return Total(cls(factors[0].args[0]))
        for k, factor in enumerate(factors):
            others = sp.Mul(*factors[:k], *factors[k + 1 :])
            if factor.is_Add:
                return sp.Add(*(cls(term * others) for term in factor.args))
            if isinstance(factor, Inner) and not others.has(Inner) and not is_vector(others):
                for fixed, varying in (factor.args, factor.args[::-1]):
                    if not cls._varies(fixed):
                        return Inner(fixed, cls(others * varying))
        return cls(sp.Mul(*factors), evaluate=False)


class Mean(Operator):
    """The mean over row i, given the rows before it."""

    template = r"\mathbb E_{i-1}\left[#\right]"
    removes, adds = {ROW}, {INDEX}


class CleanMean(Operator):
    """That mean under the clean law, where the rows are contaminated."""

    template = r"\mathbb E^{P}_{i-1}\left[#\right]"
    removes, adds = {ROW}, {INDEX}


class Average(Operator):
    """The mean over θ, drawn from the posterior."""

    template = r"\mathbb E_\theta\left[#\right]"
    removes, adds = {DIRECTION}, {POSTERIOR}


class PriorAverage(Operator):
    """The mean over θ, drawn from the prior."""

    template = r"\mathbb E_\nu\left[#\right]"
    removes, adds = {DIRECTION}, set()


class Total(Operator):
    """The sum over the first t rows."""

    template = r"\sum_{i \le t}\left[#\right]"
    removes, adds = {INDEX, ROW}, {TIME}
    of_one = t


def along(vector: Expr) -> Expr:
    """The component of a vector along the direction θ."""
    return Inner(theta, vector)


def weighted_error(rows: Expr = X, weights: Expr = weight) -> Expr:
    """The distance from the weighted mean of the first t `rows` to μ."""
    return Norm(Total(weights * (rows - mu))) / Total(weights)
