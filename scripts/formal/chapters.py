"""Execute the chapters, and read the proved and certified steps off their badges."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from bs4 import BeautifulSoup
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from css.verify.record import Record
from scripts.formal.errors import Refused

Steps = dict[str, list[Record]]


def find_chapters(book: Path) -> dict[str, Path]:
    """The chapters that check steps, by names such as ``light/tuning``."""
    return {
        path.relative_to(book).with_suffix("").as_posix(): path
        for path in sorted([*book.glob("*.ipynb"), *book.glob("[!._]*/*.ipynb")])
        if "verify" in _code(path)
    }


def select(chapters: dict[str, Path], names: list[str]) -> dict[str, Path]:
    """The chapters named, with or without their part, and those that name one of the claims."""
    chosen: dict[str, Path] = {}
    for name in names:
        found = {
            chapter: path
            for chapter, path in chapters.items()
            if name in (chapter, path.stem) or f'Claim("{name}"' in _code(path)
        }
        if not found:
            raise Refused(f"{name} is neither a chapter that checks steps nor a claim in one")
        chosen |= found
    return chosen


def execute(path: Path) -> Steps:
    """Run a chapter in an empty folder, as the book's build does."""
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    with TemporaryDirectory() as folder:
        # Kernels that start together can pick the same port, but not the same socket file.
        manager = AsyncKernelManager(transport="ipc", ip=f"{folder}/kernel")
        client = NotebookClient(notebook, km=manager, timeout=300)
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        try:
            client.execute(cwd=folder, env=environment, cleanup_kc=True)
        except CellExecutionError as error:
            raise Refused(f"{path.name} stops at {error.ename}: {error.evalue}") from None
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return read_badges("".join(output.get("data", {}).get("text/html", "") for output in outputs))


def read_badges(html: str) -> Steps:
    """The records of the proved and certified steps, by ``claim/step``."""
    steps: Steps = {}
    for badge in BeautifulSoup(html, "html.parser").select("div.css-verdict"):
        if badge["data-verdict"] in ("proved", "certified"):
            step = f"{badge['data-claim']}/{badge['data-step']}"
            if step in steps:
                raise Refused(f"{step} has two badges")
            steps[step] = json.loads(str(badge.get("data-records", "[]")))
    return steps


def _code(path: Path) -> str:
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
