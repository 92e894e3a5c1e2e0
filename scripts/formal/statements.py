"""A badge's record as a Coq proposition, and a chapter's records as a Coq file."""

from collections.abc import Mapping
from typing import Any

from css.verify.record import Record, Tree
from scripts.formal.errors import Untranslatable
from scripts.formal.names import theorem_name, variable_name
from scripts.formal.terms import INFINITIES, Scope, with_variable

_RELATIONS = {"==": "=", "<=": "<=", "<": "<"}


def proposition(record: Record) -> str:
    """On the whole domain, both sides are defined and are in the relation."""
    variables: frozenset[str] = frozenset()
    lines, prefix = [], ""
    for span in record["domain"]:
        ends = Scope(variables)
        variables = with_variable(variables, span["symbol"])
        hypotheses = _hypotheses(span, ends, record)
        # An undefined end would have some value in Coq, and might empty the range.
        if conditions := ends.conditions():
            lines.append(f"({prefix}{conditions}) /\\")
        prefix += f"forall {variable_name(span['symbol'])} : R, {hypotheses}"
    scope = Scope(variables)
    relations = [
        _relation(scope, _expand(lhs, record), record["relation"], _expand(rhs, record))
        for lhs, rhs in record["pairs"]
    ]
    lines += [prefix.strip(), *scope.clauses, " /\\ ".join(relations)]
    return "\n  ".join(filter(None, lines))


def statement_file(steps: Mapping[str, list[Record]]) -> tuple[str, dict[str, str]]:
    """The text that defines ``Statement.claim__step``, and why any step is left out of it."""
    definitions, left_out = [], {}
    for step, records in steps.items():
        try:
            if len(records) != 1:
                raise Untranslatable(f"its badge has {len(records)} records")
            definitions.append(
                f"Definition {theorem_name(step)} : Prop :=\n  {proposition(records[0])}."
            )
        except Untranslatable as reason:
            left_out[step] = str(reason)
    header = "From Library Require Import Definitions.\n\nModule Statement."
    return "\n\n".join([header, *definitions, "End Statement.\n"]), left_out


def _hypotheses(span: Mapping[str, Any], ends: Scope, record: Record) -> str:
    name = variable_name(span["symbol"])
    found = [f"integer {name}"] if span["integer"] else []
    if span["low"] != ["NegativeInfinity"]:
        low = ends.term(_expand(span["low"], record))
        found.append(f"{low} {'<=' if span['low_closed'] else '<'} {name}")
    if span["high"] != ["Infinity"]:
        high = ends.term(_expand(span["high"], record))
        found.append(f"{name} {'<=' if span['high_closed'] else '<'} {high}")
    return "".join(f"{hypothesis} -> " for hypothesis in found)


def _relation(scope: Scope, lhs: Tree, relation: str, rhs: Tree) -> str:
    if relation not in _RELATIONS:
        raise Untranslatable(f"the relation {relation} has no translation")
    if relation == "==" and lhs[0] == "Limit" and rhs[0] in INFINITIES:
        return scope.has_value(lhs, INFINITIES[rhs[0]])
    if relation == "==" and lhs[0] in ("Limit", "Integral", "Sum"):
        return scope.has_value(lhs, scope.term(rhs))
    return f"{scope.term(lhs)} {_RELATIONS[relation]} {scope.term(rhs)}"


def _expand(tree: Tree, record: Record) -> Tree:
    """Write out the abbreviations, each of which may use those before it."""
    for name, meaning in reversed(record["where"]):
        tree = _replace(tree, ["Symbol", name], meaning)
    return tree


def _replace(tree: Tree, old: Tree, new: Tree) -> Tree:
    if tree == old:
        return new
    return [_replace(part, old, new) if isinstance(part, list) else part for part in tree]
