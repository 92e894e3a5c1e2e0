"""Plant faults in a small chapter, and see that the kernel refuses each for the right reason."""

from css.verify.record import Record, Tree
from scripts.formal.errors import Refused
from scripts.formal.kernel import Kernel

_X = ["Symbol", "x"]
_THEOREM = "Theorem planted__step : Statement.planted__step."
_PROOF = f"{_THEOREM} Proof. intros x H. split; [ | rewrite Rmult_0_l]; lra. Qed."
_WEAKER = "Module Statement. Definition planted__step := True. End Statement."


def _record(factor: str = "0", closed: bool = False) -> Record:
    """factor / x <= x for x > 0, which is false for a factor of 1 and undefined at 0."""
    lhs: Tree = ["Mul", ["Rational", factor, "1"], ["Pow", _X, ["Rational", "-1", "1"]]]
    span = {"symbol": "x", "integer": False, "low": ["Rational", "0", "1"], "high": ["Infinity"]}
    span |= {"low_closed": closed, "high_closed": False}
    return {"relation": "<=", "pairs": [[lhs, _X]], "domain": [span], "where": []}


# Each fault's record, its proof, and what the refusal must say.
_FAULTS = {
    "a false step": (_record(factor="1"), _PROOF, "Coq refuses planted/step"),
    "a division by zero": (_record(closed=True), _PROOF, "Coq refuses planted/step"),
    "an admitted proof": (_record(), f"{_THEOREM} Admitted.", "axioms: Proofs.planted."),
    "an added axiom": (
        _record(),
        f"Axiom absurd : False.\n{_THEOREM} Proof. destruct absurd. Qed.",
        "axioms: planted.absurd",
    ),
    "a weakened statement": (
        _record(),
        f"{_WEAKER}\n{_THEOREM} Proof. exact I. Qed.",
        'Coq refuses planted/step:\nFile "./Checks/',
    ),
}


def self_check(kernel: Kernel) -> list[str]:
    """The faults that were refused, which must be all of them."""
    _attempt(kernel, _record(), _PROOF)
    for fault, (record, proof, reason) in _FAULTS.items():
        try:
            _attempt(kernel, record, proof)
        except Refused as refusal:
            if reason not in str(refusal):
                raise Refused(f"{fault} was refused for another reason: {refusal}") from None
        else:
            raise Refused(f"the kernel accepted {fault}")
    return list(_FAULTS)


def _attempt(kernel: Kernel, record: Record, proof: str) -> None:
    header = "Require Import Reals Lra Statements.planted.\n"
    proved = kernel.prove("planted", {"planted/step": [record]}, header + proof)
    kernel.check("planted", {"planted": proved})
