"""Compile the statements and the proofs, and have Coq check that each proves its statement."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from scripts.formal.axioms import read_axioms
from scripts.formal.chapters import Steps
from scripts.formal.errors import Refused
from scripts.formal.names import step_name, theorem_name
from scripts.formal.statements import statement_file

FOLDERS = ("Library", "Statements", "Proofs", "Checks")
SECONDS_A_FILE = 900

_THEOREM = re.compile(r"^Theorem\s+([\w']+)", re.MULTILINE)


def module_name(chapter: str) -> str:
    """The proofs of ``light/sub-psi`` are in ``light_sub_psi.v``."""
    return re.sub(r"\W", "_", chapter)


class Kernel:
    """Coq, working in a folder of its own that starts empty."""

    def __init__(self, build: Path) -> None:
        if not shutil.which("coqc"):
            raise Refused("Coq is needed: apt-get install coq libcoq-interval libcoq-coquelicot")
        self.build = build
        for folder in FOLDERS:
            shutil.rmtree(build / folder, ignore_errors=True)
            (build / folder).mkdir(parents=True)

    def version(self) -> str:
        return subprocess.check_output(["coqc", "--print-version"], text=True).split()[0]

    def compile_library(self, library: Path) -> None:
        for source in library.glob("*.v"):
            shutil.copy(source, self.build / "Library")
        files = sorted(f"Library/{source.name}" for source in library.glob("*.v"))
        command = ["coqdep", "-Q", "Library", "Library", "-sort", *files]
        for file in subprocess.check_output(command, cwd=self.build, text=True).split():
            self._compile(file, (self.build / file).read_text(encoding="utf-8"))

    def prove(self, module: str, steps: Steps, proofs: str) -> list[str]:
        """Compile a chapter's statements and proofs. Returns the steps that claim a proof."""
        statements, left_out = statement_file(steps)
        self._compile(f"Statements/{module}.v", statements)
        by_theorem = {theorem_name(step): step for step in steps}
        proved = []
        for theorem in _THEOREM.findall(proofs):
            if (step := by_theorem.get(theorem)) is None:
                raise Refused(
                    f"{step_name(theorem)} has a proof in {module}.v, "
                    "but is not a proved or certified step of that chapter"
                )
            if step in left_out:
                raise Refused(f"{step} has a proof but no statement: {left_out[step]}")
            proved.append(step)
        self._compile(f"Proofs/{module}.v", proofs)
        return proved

    def check(self, name: str, proved: Mapping[str, list[str]]) -> list[str]:
        """Check each module's proofs against its statements. Returns the axioms that they use.

        Nothing is imported and every name is absolute, so no proof file can change their meaning.
        """
        lines = [f"Require Statements.{module} Proofs.{module}." for module in proved]
        everything = "Coq.Init.Logic.I"
        for module, steps in proved.items():
            for theorem in map(theorem_name, steps):
                lines.append(
                    f"Theorem {theorem} : Statements.{module}.Statement.{theorem}. "
                    f"Proof. exact Proofs.{module}.{theorem}. Qed."
                )
                everything = f"(Coq.Init.Logic.conj {theorem}\n{everything})"
        lines += [f"Definition everything := {everything}.", "Print Assumptions everything.\n"]
        return read_axioms(self._compile(f"Checks/{name}.v", "\n".join(lines)))

    def _compile(self, file: str, text: str) -> str:
        (self.build / file).write_text(text, encoding="utf-8")
        paths = [word for folder in FOLDERS for word in ("-Q", folder, folder)]
        command = ["coqc", "-q", "-noglob", "-w", "-ambiguous-paths", *paths, file]
        try:
            done = subprocess.run(
                command, cwd=self.build, capture_output=True, text=True, timeout=SECONDS_A_FILE
            )
        except subprocess.TimeoutExpired:
            raise Refused(f"Coq did not finish {file} in {SECONDS_A_FILE} s") from None
        if done.returncode:
            raise Refused(f"Coq refuses {culprit(text, done.stderr) or file}:\n{done.stderr}")
        return done.stdout


def culprit(text: str, errors: str) -> str | None:
    """The step in whose proof Coq's last message arose, if it arose in one."""
    lines = re.findall(r'^File ".*", line (\d+)', errors, re.MULTILINE)
    before = "\n".join(text.splitlines()[: int(lines[-1])]) if lines else ""
    started = re.findall(r"^(Theorem|Lemma)\s+([\w']+)", before, re.MULTILINE)
    return step_name(started[-1][1]) if started and started[-1][0] == "Theorem" else None
