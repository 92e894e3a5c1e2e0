"""Have Coq prove the book's steps a second time: python -m scripts.formal [NAME ...]."""

import argparse
import json
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from textwrap import fill

from book._ext.provenance import describe_commit
from scripts.formal.chapters import Steps, execute, find_chapters, select
from scripts.formal.errors import Refused
from scripts.formal.kernel import Kernel, module_name
from scripts.formal.rules import shortfalls
from scripts.formal.self_check import self_check

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "tests/formal/library"
PROOFS = ROOT / "tests/formal/proofs"
BUILD = ROOT / "_formal"
RECEIPT = BUILD / "receipt.json"


def prove_chapter(kernel: Kernel, chapter: str, executed: Future[Steps]) -> list[str]:
    steps, module = executed.result(), module_name(chapter)
    source = PROOFS / f"{module}.v"
    proofs = source.read_text(encoding="utf-8") if source.exists() else ""
    proved = kernel.prove(module, steps, proofs) if steps or proofs else []
    missing = "".join(f"\n    no proof: {step}" for step in steps if step not in proved)
    print(f"{chapter}: {len(proved)} of {len(steps)}{missing}\n", end="", flush=True)
    return proved


def prove_chapters(
    kernel: Kernel, chapters: dict[str, Path]
) -> tuple[dict[str, Steps], dict[str, list[str]]]:
    """Each chapter's steps, and those with a proof. Every chapter that fails is reported."""
    with ThreadPoolExecutor(min(cpu_count() or 1, 8)) as pool:
        library = pool.submit(kernel.compile_library, LIBRARY)
        steps = {chapter: pool.submit(execute, path) for chapter, path in chapters.items()}
        library.result()
        proved = {name: pool.submit(prove_chapter, kernel, name, steps[name]) for name in steps}
    errors = {name: job.exception() for name, job in proved.items()}
    if refusals := [f"{name}: {e}" for name, e in errors.items() if isinstance(e, Refused)]:
        raise Refused("\n".join(refusals))
    return (
        {name: job.result() for name, job in steps.items()},
        {name: job.result() for name, job in proved.items()},
    )


def check(kernel: Kernel, proved: dict[str, list[str]]) -> list[str]:
    modules = {module_name(chapter): steps for chapter, steps in proved.items() if steps}
    axioms = kernel.check("book", modules)
    print(fill(f"Axioms: {', '.join(axioms) or 'none'}", width=100, subsequent_indent="    "))
    return axioms


def run_part(names: list[str]) -> None:
    chapters = select(find_chapters(ROOT / "book"), names)
    kernel = Kernel(BUILD)
    check(kernel, prove_chapters(kernel, chapters)[1])
    print("A partial run writes no receipt.")


def run_all() -> None:
    RECEIPT.unlink(missing_ok=True)
    commit, chapters = describe_commit(ROOT), find_chapters(ROOT / "book")
    if orphans := {path.stem for path in PROOFS.glob("*.v")} - set(map(module_name, chapters)):
        raise Refused(f"no chapter goes with the proofs in {', '.join(sorted(orphans))}")
    kernel = Kernel(BUILD)
    steps, proved = prove_chapters(kernel, chapters)
    axioms = check(kernel, proved)
    print("Planted and refused:", ", ".join(self_check(kernel)))
    records = {step: steps[chapter][step] for chapter in proved for step in proved[chapter]}
    if lacking := shortfalls(steps, records):
        raise Refused("\n".join(lacking))
    receipt = {"commit": commit, "coq": kernel.version(), "axioms": axioms, "steps": records}
    RECEIPT.write_text(json.dumps(receipt), encoding="utf-8")
    total = sum(map(len, steps.values()))
    print(f"Coq {receipt['coq']} proved {len(records)} of {total} proved and certified steps.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.formal", description=__doc__)
    parser.add_argument("names", nargs="*", help="chapters or claims, for a run with no receipt")
    names = parser.parse_args().names
    try:
        if names:
            run_part(names)
        else:
            run_all()
    except Refused as refusal:
        sys.exit(f"FAILED\n{refusal}")


if __name__ == "__main__":
    main()
