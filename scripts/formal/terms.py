"""An expression as a Coq term, with the conditions under which the term means the same.

Coq's functions are total: x / 0, ln (-1) and Rpower 0 y all have values. So each partial operation
adds a condition, which the statement asserts. A derivative, limit, integral or series is never a
term: the statement asserts that a number exists which is its value.
"""

from dataclasses import dataclass, field
from fractions import Fraction

from css.verify.record import Tree
from scripts.formal.errors import Untranslatable
from scripts.formal.names import variable_name

INFINITIES = {"Infinity": "p_infty", "NegativeInfinity": "m_infty"}
BINDERS = ("Derivative", "Limit", "Integral", "Sum")

_CONSTANTS = {"Pi": "PI", "Exp1": "(exp 1)"}
_TOTAL = {name: name for name in ("exp", "sin", "cos", "sinh", "cosh", "tanh", "erf")}
_TOTAL["Abs"] = "Rabs"
# Each comparison's test, its sign, and whether the sides change places.
_COMPARISONS = {
    "StrictLessThan": ("Rlt_dec", "<", False),
    "LessThan": ("Rle_dec", "<=", False),
    "StrictGreaterThan": ("Rlt_dec", "<", True),
    "GreaterThan": ("Rle_dec", "<=", True),
}


@dataclass
class Scope:
    """Translates expressions in some variables, and collects what must be asserted of them."""

    variables: frozenset[str]
    #: Under a derivative every condition is strict and every operation continuous, so an
    #: expression that is defined at the point is defined near it.
    differentiated: bool = False
    #: Each is the start of a proposition, to be followed by the next.
    clauses: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)

    def require(self, condition: str) -> None:
        if (clause := f"{condition} /\\") not in self.clauses:
            self.clauses.append(clause)

    def conditions(self) -> str:
        """All that was collected, as one proposition, or nothing."""
        if self.values:
            raise Untranslatable("a derivative, limit, integral or series is nested")
        return " ".join(self.clauses).removesuffix(" /\\")

    def term(self, tree: Tree) -> str:
        """The term, in brackets unless it is an atom."""
        match tree:
            case ["Symbol", name] if name in self.variables:
                return variable_name(name)
            case ["Symbol", name]:
                raise Untranslatable(f"the symbol {name} has no range")
            case ["Rational", p, q]:
                number = Fraction(int(p), int(q))
                return str(number) if str(number).isdigit() else f"({number})"
            case [name] if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ["Add" | "Mul" as name, *parts]:
                return f"({(' + ' if name == 'Add' else ' * ').join(map(self.term, parts))})"
            case ["Max" | "Min" as name, first, *rest]:
                other = self.term([name, *rest] if rest[1:] else rest[0])
                return f"(R{name.lower()} {self.term(first)} {other})"
            case ["Pow", base, exponent]:
                return self._power(base, exponent)
            case [name, argument] if name in _TOTAL:
                return f"({_TOTAL[name]} {self.term(argument)})"
            case ["log", argument]:
                return f"(ln {self._positive(argument)})"
            case ["gamma", argument]:
                return f"(Gamma {self._positive(argument)})"
            case ["factorial", argument]:
                return self.term(["gamma", ["Add", argument, ["Rational", "1", "1"]]])
            case ["besseli", order, argument]:
                self.require(f"-1 < {self.term(order)}")
                return f"(besseli {self.term(order)} {self._positive(argument)})"
            case ["Piecewise", *pieces] if not self.differentiated:
                return self._piecewise(pieces)
            case [name, *_] if name in BINDERS:
                return self._value(tree)
        raise Untranslatable(f"{tree[0]} has no translation here")

    def has_value(self, tree: Tree, value: str) -> str:
        """The proposition that a derivative, limit, integral or series exists and is `value`."""
        match tree:
            case ["Derivative", body, ["Tuple", ["Symbol", x], ["Rational", "1" | "2" as n, "1"]]]:
                inner = Scope(self.variables, differentiated=True)
                point = inner.term(["Symbol", x])
                function = f"(fun {point} : R => {inner.term(body)})"
                if conditions := inner.conditions():
                    self.require(f"({conditions})")
                return f"is_derive{n.strip('1')} {function} {point} {value}"
            case ["Limit", body, ["Symbol", x], point, "+" | "-" as side]:
                near = self._filter(point, "at_right" if side == "+" else "at_left")
                function, conditions = self._function(x, body)
                if conditions:
                    self.require(f"{near} (fun {variable_name(x)} : R => {conditions})")
                limit = value if value in INFINITIES.values() else f"(Finite {value})"
                return f"tends {function} {near} {limit}"
            case ["Integral", body, ["Tuple", ["Symbol", x], low, high]]:
                return f"{self._integral(body, x, low, high)} {value}"
            case ["Sum", body, ["Tuple", ["Symbol", x], ["Rational", first, "1"], ["Infinity"]]]:
                function, conditions = self._function(x, body)
                bind = f"let {variable_name(x)} := INR index + ({int(first)}) in"
                if conditions:
                    self.require(f"(forall index : nat, {bind} {conditions})")
                terms = f"(fun index : nat => {function} (INR index + ({int(first)})))"
                return f"is_series {terms} {value}"
        raise Untranslatable(f"this form of {tree[0]} has no translation")

    def _positive(self, tree: Tree) -> str:
        term = self.term(tree)
        self.require(f"0 < {term}")
        return term

    def _power(self, base: Tree, exponent: Tree) -> str:
        if exponent[0] != "Rational" or exponent[2] not in ("1", "2"):
            return f"(Rpower {self._positive(base)} {self.term(exponent)})"
        term, power = self.term(base), int(exponent[1])
        if exponent[2] == "2":
            self.require(f"0 {'<' if power < 0 or self.differentiated else '<='} {term}")
            term = f"(sqrt {term})"
        elif power < 0:
            self.require(f"{term} <> 0")
        term = term if abs(power) == 1 else f"({term} ^ {abs(power)})"
        return f"(/ {term})" if power < 0 else term

    def _piecewise(self, pieces: list[Tree]) -> str:
        match pieces:
            case [["ExprCondPair", body, ["BooleanTrue"]], *_]:
                return self.term(body)
            case [["ExprCondPair", body, [name, left, right]], *rest] if name in _COMPARISONS:
                test, sign, swapped = _COMPARISONS[name]
                a, b = map(self.term, (right, left) if swapped else (left, right))
                chosen = self._branch(f"{a} {sign} {b}", body)
                other = self._branch(f"~ {a} {sign} {b}", ["Piecewise", *rest])
                return f"(if {test} {a} {b} then {chosen} else {other})"
        raise Untranslatable("a Piecewise needs plain comparisons and a last case for the rest")

    def _branch(self, guard: str, tree: Tree) -> str:
        inner = Scope(self.variables)
        term = inner.term(tree)
        if conditions := inner.conditions():
            self.require(f"({guard} -> {conditions})")
        return term

    def _value(self, tree: Tree) -> str:
        if (key := repr(tree)) not in self.values:
            name = self.values[key] = f"value{len(self.values)}"
            meaning = self.has_value(tree, name)
            self.clauses.append(f"exists {name} : R, {meaning} /\\")
        return self.values[key]

    def _function(self, x: str, body: Tree) -> tuple[str, str]:
        inner = Scope(with_variable(self.variables, x))
        return f"(fun {variable_name(x)} : R => {inner.term(body)})", inner.conditions()

    def _filter(self, point: Tree, finite: str) -> str:
        if point[0] in INFINITIES:
            return f"(Rbar_locally {INFINITIES[point[0]]})"
        return f"({finite} {self.term(point)})"

    def _integral(self, body: Tree, x: str, low: Tree, high: Tree) -> str:
        if x in self.variables or low == ["Infinity"] or high == ["NegativeInfinity"]:
            raise Untranslatable("an integral needs a variable of its own, and its ends in order")
        function, conditions = self._function(x, body)
        name = variable_name(x)
        if low[0] in INFINITIES or high[0] in INFINITIES:
            inside = "" if low[0] in INFINITIES else f"{self.term(low)} <= {name} -> "
            inside += "" if high[0] in INFINITIES else f"{name} <= {self.term(high)} -> "
            ends = " ".join(self._filter(end, "at_point") for end in (low, high))
            integral = f"is_RInt_gen {function} {ends}"
        else:
            ends = f"{self.term(low)} {self.term(high)}"
            inside = f"Rmin {ends} <= {name} <= Rmax {ends} -> "
            integral = f"is_RInt {function} {ends}"
        if conditions:
            self.require(f"(forall {name} : R, {inside}{conditions})")
        return integral


def with_variable(variables: frozenset[str], symbol: str) -> frozenset[str]:
    """The variables and one more, unless Coq would take it for one of the others."""
    if variable_name(symbol) in map(variable_name, variables - {symbol}):
        raise Untranslatable(f"the symbol {symbol} shares its Coq name with another")
    return variables | {symbol}
