"""Establish the sign of an expression on a whole box, and that it is defined there."""

from collections.abc import Iterator, Mapping

import sympy as sp

from css.verify.errors import Undecided
from css.verify.prover.algebra import cancels, elementary, factor, reduce_sines
from css.verify.prover.continuity import ALWAYS_POSITIVE, SAME_SIGN_AS_ARGUMENT, needs
from css.verify.prover.domain import (
    ASSUMED_RANGES,
    NONNEGATIVE,
    POSITIVE,
    REALS,
    Box,
    Expr,
    Range,
    latex,
)
from css.verify.prover.guard import guarded
from css.verify.prover.intervals import constant_sign
from css.verify.prover.limits import one_sided_limit
from css.verify.prover.rules import RULES, STRUCTURAL_RULES
from css.verify.prover.sample import changes_sign
from css.verify.prover.signs import (
    ANY,
    MINUS,
    NOT_MINUS,
    NOT_PLUS,
    NOT_ZERO,
    PLUS,
    ZERO,
    Signs,
    add,
    multiply,
    union,
)

MAX_DERIVATIVES = 4
SIDE_DERIVATIVES = 2  # for side conditions, such as a denominator's sign
MAX_NESTING = 40
MAX_SUMS = 1500  # a count, not a time limit, so that every machine gives the same verdict


def _real(x: Expr) -> Expr:
    kind = next(kind for kind in ASSUMED_RANGES if x.assumptions0.get(kind))
    return sp.Symbol(x.name, **{kind: True})


class Prover:
    """One proof attempt. `anchors` suggests points from which to integrate a derivative's sign."""

    def __init__(self, anchors: Mapping[Expr, Expr] | None = None) -> None:
        self.anchors = anchors or {}
        self.methods: list[str] = []
        self._known: dict[tuple[Expr, Box, int, bool], tuple[Signs, list[str]]] = {}
        self._sums = self._nesting = 0

    @guarded
    def shows(self, expr: Expr, box: Box, wanted: Signs, derivatives: int = 0) -> bool:
        """Whether `expr` can be shown to take only the `wanted` signs where it is defined."""
        mark = len(self.methods)
        for depth in range(derivatives + 1):
            if self.sign(expr, box, depth, strict=0 not in wanted) <= wanted:
                return True
            del self.methods[mark:]
        return False

    @guarded
    def sign(self, expr: Expr, box: Box, depth: int = 0, strict: bool = True) -> Signs:
        """A set holding every sign of `expr`, using up to `depth` derivatives.

        The search stops at "≥ 0" or "≤ 0" unless `strict` asks it to try to exclude zero too.
        """
        expr, box = box.pinned(sp.S(expr))
        box = box.around(expr)
        if whole := {x: _real(x) for x, _ in box if x.is_integer}:
            # The rules move through the reals between two integers.
            expr, box = expr.xreplace(whole), box.rename(whole)
        key = (expr, box, depth, strict)
        mark = len(self.methods)
        if key not in self._known:
            self._known[key] = ANY, []  # a question that leads back to itself has no answer
            self._nesting += 1
            deep = self._nesting > MAX_NESTING
            found = ANY if deep else self._by_structure(expr, box, depth, strict)
            self._nesting -= 1
            self._known[key] = found, self.methods[mark:]
        found, methods = self._known[key]
        self.methods[mark:] = methods
        return found

    def _by_structure(self, expr: Expr, box: Box, depth: int, strict: bool) -> Signs:
        def sign(part: Expr) -> Signs:
            return self.sign(part, box, depth, strict)

        if not expr.free_symbols:
            return self._of_constant(expr)
        if expr.is_Symbol and box[expr] in (POSITIVE, NONNEGATIVE, REALS):
            return {POSITIVE: PLUS, NONNEGATIVE: NOT_MINUS, REALS: ANY}[box[expr]]
        if expr.is_Add or expr.is_Symbol:
            return self._of_sum(expr, box, depth, strict)
        if expr.is_Mul:
            return multiply(*map(sign, expr.args))
        if expr.is_Pow:
            if expr.exp.is_Integer and expr.exp > 0:
                if expr.exp % 2:
                    return sign(expr.base)
                return PLUS if strict and 0 not in self.sign(expr.base, box) else NOT_MINUS
            base = self.sign(expr.base, box, depth)
            if expr.exp.is_Integer:
                return ANY if 0 in base else base if expr.exp % 2 else PLUS
            if base == PLUS or (base <= NOT_MINUS and self.sign(expr.exp, box) == PLUS):
                return base
            return ANY
        if isinstance(expr, ALWAYS_POSITIVE):
            return PLUS
        if isinstance(expr, SAME_SIGN_AS_ARGUMENT):
            return sign(expr.args[0])
        if isinstance(expr, sp.log):
            return sign(expr.args[0] - 1)
        if isinstance(expr, sp.Abs):
            return frozenset(abs(s) for s in sign(expr.args[0]))
        if isinstance(expr, sp.Max | sp.Min):
            pick, parts = max if isinstance(expr, sp.Max) else min, list(map(sign, expr.args))
            return frozenset(range(pick(map(min, parts)), pick(map(max, parts)) + 1))
        if isinstance(expr, sp.gamma | sp.factorial | sp.besseli):
            return PLUS if self.obstacle(expr, box) is None else ANY
        return ANY

    def _of_constant(self, expr: Expr) -> Signs:
        if (sign := constant_sign(expr)) is not None:
            if expr.is_Add:
                self.methods.append("a constant's sign in interval arithmetic")
            return frozenset({sign})
        simpler = sp.expand_log(reduce_sines(elementary(expr)), factor=True)
        return ZERO if cancels(simpler) else ANY

    def _of_sum(self, expr: Expr, box: Box, depth: int, strict: bool) -> Signs:
        if changes_sign(expr, box):  # saves a hopeless search
            return ANY
        self._sums += 1
        if self._sums > MAX_SUMS:
            raise Undecided(
                "the search for a proof ran out of steps; split the step or give a hint"
            )
        found, mark = ANY, len(self.methods)
        for method, signs in self._attempts(expr, box, depth, strict):
            if found <= signs:
                del self.methods[mark:]
                continue
            found &= signs
            self.methods.append(method)
            mark = len(self.methods)
            if len(found) == 1 or (not strict and not found >= NOT_ZERO):
                break
        return found

    def _attempts(
        self, expr: Expr, box: Box, depth: int, strict: bool
    ) -> Iterator[tuple[str, Signs]]:
        def sign(part: Expr, where: Box) -> Signs:
            return self.sign(part, where, depth, strict)

        if depth:
            yield "", self.sign(expr, box, 0, strict)
        for rule in RULES:
            if depth == 0 or rule in STRUCTURAL_RULES:
                for signs in rule(expr, box, sign):
                    yield str(rule.__doc__), signs
        if depth:
            for x in sorted(box.leaves(), key=lambda x: x not in self.anchors):
                yield from self._by_derivative(expr, box, x, depth, strict)

    def _by_derivative(
        self, expr: Expr, box: Box, x: Expr, depth: int, strict: bool
    ) -> Iterator[tuple[str, Signs]]:
        """The mean value theorem, from an anchor to each side of it."""
        span = box[x]
        box = Box((*box.fix(x, x).ranges, (x, span)))  # last, as its anchor may use any other
        inside = box.replace(x, Range(span.low, span.high))
        if self.obstacle(expr, box) is not None or self.obstacle(expr, inside, x) is not None:
            return
        slope = sp.diff(expr, x)
        for anchor in self._anchors(x, box, slope):
            if anchor.is_infinite and self.sign(slope, inside, depth - 1, strict) >= NOT_ZERO:
                continue  # spare the limit, which is slow
            start = self._at_anchor(expr, box, x, anchor, depth - 1, strict)
            if start >= NOT_ZERO:
                yield "", ANY
                continue
            sides = [(MINUS, Range(span.low, anchor)), (PLUS, Range(anchor, span.high))]
            # At a closed far end the slope may vanish, but the theorem needs it only inside.
            signs = union(
                add(
                    [
                        start,
                        multiply(way, self.sign(slope, box.replace(x, side), depth - 1, strict)),
                    ]
                )
                for way, side in sides
                if side.low != side.high
            )
            open_ends = [span.low][span.low_closed :] + [span.high][span.high_closed :]
            name, place = latex(sp.Symbol(x.name.rstrip("\0"))), latex(anchor)
            yield (
                f"the value at ${name} = {place}$ and the sign of the derivative",
                signs if anchor in open_ends else signs | start,
            )
        for peak in self._anchors(x, box, slope):
            if peak not in (span.low, span.high) and slope.xreplace({x: peak}) == 0:
                rise = Range(span.low, peak, span.low_closed, True)
                fall = Range(peak, span.high, True, span.high_closed)
                cases = (self.sign(expr, box.replace(x, r), depth, strict) for r in (rise, fall))
                yield "cases on each side of a turning point", union(cases)

    def _anchors(self, x: Expr, box: Box, slope: Expr) -> Iterator[Expr]:
        span = box[x]
        factors = [f.as_base_exp()[0].as_poly(x) for f in sp.Mul.make_args(factor(slope))]
        turning = [-f.TC() / f.LC() for f in factors if f is not None and f.degree() == 1]
        hinted = [self.anchors[x]] if x in self.anchors else []
        others = {s for s, _ in box} - {x}
        for point in dict.fromkeys([*hinted, *turning, span.low, span.high, sp.S.Zero, sp.S.One]):
            if point in (span.low, span.high) or (
                point.free_symbols <= others
                and self.obstacle(point, box) is None
                and self._within(point, box, x)
            ):
                yield point

    def _at_anchor(
        self, expr: Expr, box: Box, x: Expr, anchor: Expr, depth: int, strict: bool
    ) -> Signs:
        """The sign of the value at an anchor, or of the limit there if it is an open end."""
        span = box[x]
        if not anchor.is_infinite and self.extends_to(expr, box, x, anchor):
            return self.sign(expr.xreplace({x: anchor}), box.fix(x, anchor), depth, strict)
        if expr.free_symbols | anchor.free_symbols != {x}:
            return ANY
        mark = len(self.methods)
        try:
            value = one_sided_limit(
                expr,
                x,
                anchor,
                "+" if anchor == span.low else "-",
                self._of_constant,
                lambda part: self.obstacle(part, Box()),
            )
        except Undecided:
            return ANY
        finally:
            del self.methods[mark:]
        return self._of_constant(value)

    @guarded
    def extends_to(self, expr: Expr, box: Box, x: Expr, point: Expr) -> bool:
        """Whether `expr`, continuous on the box, stays so when an end of x at `point` is closed."""
        span = box[x]
        closed = (span.low_closed or point == span.low, span.high_closed or point == span.high)
        closure = Range(span.low, span.high, *closed)
        free = {x: sp.Dummy(real=True)}  # x's own assumptions may exclude the point
        return closure == span or not self.obstacle(
            expr.xreplace(free), box.replace(x, closure).rename(free)
        )

    def _within(self, point: Expr, box: Box, x: Expr) -> bool:
        return all(
            self.shows(margin, box, NOT_MINUS if closed else PLUS)
            for margin, closed in box[x].margins(point)
        )

    @guarded
    def obstacle(self, expr: Expr, box: Box, smooth_in: Expr = None) -> str | None:
        """Why `expr` may not be real and continuous on the box, or None if it is.

        With `smooth_in`, it must also be differentiable in that symbol.
        """
        mark = len(self.methods)
        try:
            for node in dict.fromkeys(sp.postorder_traversal(expr)):
                signs = needs(node, lambda power: self.shows(power, box, PLUS), smooth_in)
                if signs is None:
                    kind = "real and continuous" if smooth_in is None else "smooth"
                    return f"{node} is not known to be {kind}"
                for part, wanted in signs:
                    if not self.shows(part, box, wanted, SIDE_DERIVATIVES):
                        word = {PLUS: "> 0", NOT_MINUS: "≥ 0", NOT_ZERO: "≠ 0"}[wanted]
                        return f"{node} needs {part} {word}"
            return None
        finally:
            del self.methods[mark:]

    def require_defined(self, expr: Expr, box: Box, smooth_in: Expr = None) -> None:
        if reason := self.obstacle(expr, box, smooth_in):
            raise Undecided(f"could not show the expression defined on the whole domain: {reason}")

    def one_signed(self, expr: Expr, box: Box) -> int:
        """1 if `expr` is shown to be ≥ 0, −1 if ≤ 0, and otherwise 0."""
        mark = len(self.methods)
        signs = self.sign(expr, box, strict=False)
        del self.methods[mark:]
        return 1 if signs <= NOT_MINUS else -1 if signs <= NOT_PLUS else 0
