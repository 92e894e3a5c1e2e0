"""A relation between two expressions on a domain, validated and ready to be checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import mpmath
import sympy as sp

from css.verify.errors import Disproved
from css.verify.prover.domain import (
    ASSUMED_RANGES,
    Box,
    Domain,
    Expr,
    exact,
    latex,
    parse_box,
    require_distinct,
    require_plain,
)
from css.verify.prover.engine import SIDE_DERIVATIVES, Prover
from css.verify.prover.guard import guarded
from css.verify.prover.intervals import NoEnclosure, enclose
from css.verify.prover.rewriting import substitute
from css.verify.prover.sample import Sample
from css.verify.prover.search import contains, counterexample
from css.verify.prover.signs import MINUS, NOT_MINUS, NOT_PLUS, PLUS

_LATEX = {"<=": r"\le", "<": "<", "==": "="}
_FLIPPED = {"<=": r"\ge", "<": ">", "==": "="}


def side(value: Any) -> Expr:
    """One side of a statement: an exact scalar, or a matrix (which a list becomes)."""
    if isinstance(value, list | sp.MatrixBase):
        value = sp.ImmutableMatrix(value)
    expr = exact(value)
    if not isinstance(expr, sp.Expr):
        raise ValueError(f"each side must be an expression, not a relation; received {value!r}")
    if isinstance(expr, sp.MatrixExpr) and not isinstance(expr, sp.MatrixBase):
        raise ValueError(f"a matrix must be written out entry by entry; received {value!r}")
    return expr


def point_latex(point: Mapping[Expr, Expr]) -> str:
    """LaTeX for an assignment of values."""
    return r",\; ".join(f"{latex(x)} = {latex(value)}" for x, value in point.items())


def _rounded(constant: Expr) -> str:
    try:
        value = enclose(constant)
    except NoEnclosure:
        return str(constant)
    low, high = (mpmath.nstr(mpmath.mpf(end), 8) for end in (value.a, value.b))
    return str(low) if low == high else f"between {low} and {high}"


def sizes(lhs: Expr, rhs: Expr) -> str:
    """Two constants' values, rounded, in words."""
    left, right = map(_rounded, (lhs, rhs))
    return f"the left side is {left} and the right side {right}"


@dataclass(frozen=True)
class Statement:
    """`lhs relation rhs` on `domain`, with the abbreviations in `where`."""

    lhs: Any
    relation: str
    rhs: Any
    domain: Domain | None = None
    where: Mapping[Expr, Any] | None = None

    @property
    def meanings(self) -> dict[Expr, Expr]:
        """The abbreviations, each of which may use those before it."""
        return {name: side(meaning) for name, meaning in (self.where or {}).items()}

    @guarded
    def expand(self, value: Any) -> Expr:
        """`value` with the abbreviations written out, which may cancel an undefined part."""
        expr = side(value)
        for name, meaning in reversed(self.meanings.items()):
            expr = expr.xreplace({name: meaning})
        return sp.S(expr)

    def pairs(self) -> list[tuple[Expr, Expr]]:
        """The two sides, entry by entry, still abbreviated."""
        lhs, rhs = side(self.lhs), side(self.rhs)
        shapes = [getattr(e, "shape", ()) for e in (lhs, rhs)]
        if shapes == [(), ()]:
            return [(lhs, rhs)]
        if shapes[0] != shapes[1] or 0 in shapes[0]:
            raise ValueError(f"the sides must have one nonempty shape; received {shapes}")
        return list(zip(lhs, rhs, strict=True))

    def symbols(self) -> set[Expr]:
        """The symbols that need a range or a value, even those that cancel out of both sides."""
        named = [e for pair in (*self.pairs(), *self.meanings.items()) for e in pair]
        require_distinct([*named, *(self.domain or {})])
        sums = (total for e in named for total in e.atoms(sp.Sum))
        if indices := {x for total in sums for x in total.variables} & set(self.meanings):
            raise ValueError(f"where= gives a value to {indices.pop()}, the index of a sum")
        needed = {x for pair in self.pairs() for e in pair for x in e.free_symbols}
        for name, meaning in reversed(self.meanings.items()):
            needed = needed - {name} | meaning.free_symbols
        return needed

    def _unchecked_box(self) -> Box:
        return parse_box(self.domain, self.symbols())

    @guarded
    def box(self) -> Box:
        """The domain, refused if it is empty or disagrees with its symbols' assumptions."""
        box = self._unchecked_box()
        self.require_abbreviations(box)
        return validated(box)

    @guarded
    def require_abbreviations(self, box: Box) -> None:
        """Raise unless each abbreviation is a symbol of its own, with the sign that it claims."""
        for name, meaning in self.meanings.items():
            if name in dict(box.ranges) or not name.is_Symbol or name.is_integer:
                raise ValueError(f"where= takes real symbols with no range; received {name}")
            _require_assumptions(name, self.expand(meaning), _plain(box), box)

    def latex(self) -> str:
        lhs, rhs = side(self.lhs), side(self.rhs)
        text = f"{latex(lhs)} {_LATEX[self.relation]} {latex(rhs)}"
        if lhs == 0:
            text = f"{latex(rhs)} {_FLIPPED[self.relation]} 0"
        return text

    def abbreviations(self) -> tuple[str, ...]:
        return tuple(f"where ${point_latex({x: e})}$" for x, e in self.meanings.items())

    def conditions(self) -> tuple[str, ...]:
        """The lines that qualify the statement, as text with $LaTeX$."""
        domain = self._unchecked_box().latex()
        return self.abbreviations() + ((f"for ${domain}$",) if domain else ())

    @guarded
    def counterexample(self) -> dict[Expr, Expr] | None:
        box = self._unchecked_box()
        for pair in self.pairs():
            sides = map(self.expand, pair)
            lhs, rhs = map(_carried_out, sides)
            if (point := counterexample(lhs, self.relation, rhs, box)) is not None:
                return point
        return None

    def require_no_counterexample(self) -> None:
        if (point := self.counterexample()) is not None:
            raise Disproved(f"{self.lhs} {self.relation} {self.rhs} is false at {point}")


def _carried_out(expr: Expr) -> Expr:
    """`expr` with its derivatives taken, and its sums of a fixed number of terms written out."""

    def carry_out(node: Expr) -> Expr:
        if isinstance(node, sp.Derivative):
            return sp.diff(node.expr, *node.variable_count)
        total = node.function
        for index, low, high in node.limits:
            if not ((high - low).is_Integer and high - low >= 0):
                return node
            total = sp.Add(*(substitute(total, {index: low + k}) for k in range(high - low + 1)))
        return total

    return expr.replace(lambda node: isinstance(node, sp.Derivative | sp.Sum), carry_out)


def _plain(box: Box) -> dict[Expr, Expr]:
    """Stand-ins with no sign, so that an assumption is never used to justify itself."""
    return {x: sp.Symbol(x.name, real=True) for x, _ in box}


def _require_assumptions(symbol: Expr, value: Expr, plain: dict[Expr, Expr], box: Box) -> None:
    """Sympy has already simplified under the symbol's assumptions, so they must be true."""
    kinds = {"positive": PLUS, "negative": MINUS, "nonnegative": NOT_MINUS, "nonpositive": NOT_PLUS}
    kind = next((k for k in ASSUMED_RANGES if symbol.assumptions0.get(k)), None)
    require_plain(symbol)
    if kind in kinds and not Prover().shows(
        sp.S(value.xreplace(plain)), box.rename(plain), kinds[kind], SIDE_DERIVATIVES
    ):
        raise ValueError(f"{symbol} is declared {kind}, which the domain is not shown to imply")


@guarded
def validated(box: Box) -> Box:
    """The box itself, once its ends are shown defined and in order and its assumptions true."""
    plain, prover = _plain(box), Prover()
    bare = box.rename(plain)
    for x, span in bare:
        if span.low == sp.oo or span.high == -sp.oo:
            raise ValueError(f"the range of {x} is empty")
        ends = [end for end in (span.low, span.high) if end not in (sp.oo, -sp.oo)]
        for end in ends:
            prover.require_defined(end, bare)
        wanted = NOT_MINUS if span.low_closed and span.high_closed else PLUS
        if len(ends) == 2 and (
            span.low == span.high
            or not prover.shows(span.high - span.low, bare, wanted, SIDE_DERIVATIVES)
        ):
            raise ValueError(f"the range of {x}, from {span.low} to {span.high}, may be empty")
    for x, _ in box:
        _require_assumptions(x, x, plain, box)
    if any(x.is_integer for x, _ in box) and not any(
        contains(box, point) for point in Sample(box).points()
    ):
        raise ValueError("the domain may be empty: no point with integer values was found")
    return box


@guarded
def signed(box: Box) -> dict[Expr, Expr]:
    """Real stand-ins that carry the sign which the box gives each symbol."""
    prover, plain = Prover(), _plain(box)
    kinds = {PLUS: "positive", NOT_MINUS: "nonnegative", MINUS: "negative", NOT_PLUS: "nonpositive"}
    return {
        x: sp.Symbol(x.name, **{kinds.get(prover.sign(y, box.rename(plain)), "real"): True})
        for x, y in plain.items()
    }
