"""Plant one fault at a time in the library, and count how many the unit tests catch.

Neither usual tool fits. mutmut mutates only inside functions, and many of our constants stand at
module level. Cosmic Ray writes each mutant into the source file and starts a new interpreter,
which costs seconds a mutant. Here the tests are collected once, each mutant lives in the memory
of a forked child, and only the tests that reach its statement run. It needs `os.fork`.
"""

import argparse
import ast
import gc
import importlib
import inspect
import os
import pickle
import random
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import reduce
from importlib.machinery import SourceFileLoader
from multiprocessing import get_context
from pathlib import Path
from types import FrameType
from typing import Any

import hypothesis
import pytest
from _pytest.config import _prepareconfig
from mutants import Mutant, mutants_of, mutated_tree

ROOT = Path(__file__).resolve().parents[1]
TARGET = 0.95
DEADLOCK_SECONDS = 300
MEMORY_LIMIT = 4 * 2**30
PYTEST = ["--assert=plain", "--tb=no", "--capture=no", "-qq", "-p", "no:cacheprovider"]
#: Each group's source files, and the tests that must catch their faults. A test file that uses
#: Polars at import cannot be listed: its threads would not survive a fork.
GROUPS = {
    "paper": (
        ["css/paper/*.py", "css/special.py"],
        ["tests/paper/test_*.py", "tests/test_special.py", "tests/benchmarks/test_rivals.py"],
    ),
    "recommended": (
        [
            "css/bounds/*.py",
            "css/monitors/*.py",
            "css/bounds/experiment/*.py",
            "css/monitors/experiment/*.py",
            "css/data/summary.py",
            "css/data/support.py",
            "css/numerics/moments.py",
            "css/numerics/observed.py",
            "css/numerics/rounding.py",
            "css/numerics/states.py",
        ],
        [
            "tests/bounds/test_*.py",
            "tests/monitors/test_*.py",
            "tests/monitors/experiment/test_*.py",
            "tests/data/test_summary.py",
        ],
    ),
    "kernels": (
        [
            *(f"css/numerics/{x}.py" for x in ("arrays", "blocks", "checks", "few", "gaps")),
            "css/numerics/layouts.py",
            "css/metrics.py",
        ],
        ["tests/numerics/test_*.py", "tests/test_metrics.py", "tests/regions/test_regions.py"],
    ),
    "regions": (
        [
            "css/data/limits.py",
            "css/regions/balls.py",
            "css/regions/intervals.py",
            "css/regions/paths.py",
            "css/assumptions.py",
        ],
        ["tests/regions/test_*.py", "tests/test_assumptions.py", "tests/test_plots.py"],
    ),
    "saving": (["css/saving/*.py"], ["tests/saving/test_*.py"]),
    "prover": (["css/verify/prover/*.py"], ["tests/verify/prover/test_*.py"]),
}

Lines = set[tuple[str, int]]


def matching(patterns: list[str]) -> list[str]:
    return [str(path.relative_to(ROOT)) for glob in patterns for path in sorted(ROOT.glob(glob))]


@contextmanager
def traced(lines: Lines) -> Iterator[None]:
    """Add to `lines` each line of the library that runs."""
    prefix = f"{ROOT}/css/"

    def record(frame: FrameType, event: str, arg: object) -> Any:
        if frame.f_code.co_filename.startswith(prefix):
            lines.add((frame.f_code.co_filename.removeprefix(f"{ROOT}/"), frame.f_lineno))
            return record

    sys.settrace(record)
    try:
        yield
    finally:
        sys.settrace(None)


def forked(work: Callable[[], Iterator[Any]]) -> list[Any]:
    """Return what `work` yields in a silent child process, up to any crash."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
            with open(writer, "wb") as pipe:
                for value in work():
                    pickle.dump(value, pipe)
                    pipe.flush()
        finally:
            os._exit(0)
    os.close(writer)
    values = []
    with open(reader, "rb") as pipe:
        while pipe.peek(1):
            values.append(pickle.load(pipe))
    os.waitpid(child, 0)
    return values


def passes(item: pytest.Item) -> bool:
    signal.alarm(DEADLOCK_SECONDS)
    failures = item.session.testsfailed
    item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
    return item.session.testsfailed == failures


def collected(files: list[str]) -> dict[str, pytest.Item]:
    """Return the tests in `files` by name, or none if one of the files cannot be imported."""
    # These are the first steps of pytest.main, which would end the session before returning.
    config = _prepareconfig([*PYTEST, *files])
    session = pytest.Session.from_config(config)
    config._do_configure()
    config.hook.pytest_sessionstart(session=session)
    config.hook.pytest_collection(session=session)
    return {} if session.testsfailed else {item.nodeid: item for item in session.items}


class Suite:
    """The collected tests, with the lines that each one reaches and the CPU time it takes."""

    def __init__(self, items: dict[str, pytest.Item], at_import: Lines) -> None:
        self.items, self.at_import = items, at_import
        self.lines: dict[str, Lines] = {}
        self.seconds: dict[str, float] = {}
        self.trusted: set[tuple[str, bool]] = set()
        *results, modules = forked(self._survey)
        for test, passed, seconds, lines in results:
            if passed:
                self.seconds[test], self.lines[test] = seconds, lines
        if failed := [test for test in items if test not in self.lines]:
            raise SystemExit("These tests fail without any mutant:\n" + "\n".join(failed[:20]))
        for name in modules:  # so that no child pays for a late import
            if name.startswith(("numpy.", "scipy.", "sympy.", "hypothesis.")):
                importlib.import_module(name)
        gc.freeze()

    def _survey(self) -> Iterator[Any]:
        library = [module for name, module in sys.modules.items() if name.startswith("css.")]
        cached = [
            x for module in library for x in vars(module).values() if hasattr(x, "cache_clear")
        ]
        for test, item in self.items.items():
            for function in cached:  # or only the first test to call it would seem to reach it
                function.cache_clear()
            lines: Lines = set()
            began = time.process_time()
            with traced(lines):
                passed = passes(item)
            yield test, passed, time.process_time() - began, lines
        yield [name for name, module in sys.modules.items() if getattr(module, "__file__", None)]

    def reaching(self, path: str, span: range) -> list[str]:
        wanted = {(path, line) for line in span}
        return [test for test, lines in self.lines.items() if not wanted.isdisjoint(lines)]

    def killer(self, mutant: Mutant, recent: list[str]) -> str | None:
        """Return a test that fails on `mutant`, trying first those that caught its neighbours."""
        in_place = bool(mutant.function) and self.at_import.isdisjoint(
            (mutant.path, line) for line in mutant.span
        )
        whole_file = range(mutant.source.count("\n") + 1)
        tests = self.reaching(mutant.path, mutant.span if in_place else whole_file)
        own = f"/test_{Path(mutant.path).stem.lstrip('_')}.py"
        rank = {test: -place for place, test in enumerate(recent, 1)}
        tests.sort(key=lambda test: (rank.get(test, 0), own not in test, self.seconds[test]))
        run = self._swapped if in_place else self._reimported
        *_, last = forked(lambda: run(mutant, mutated_tree(mutant), tests))
        # A test that also fails alone on the true source would pass for a catch.
        if last and (last, in_place) not in self.trusted:
            if forked(lambda: run(mutant, ast.parse(mutant.source), [last]))[-1]:
                raise SystemExit(f"{last} fails when run alone, without any mutant")
            self.trusted.add((last, in_place))
        return last

    def _attempt(self, test: str, item: pytest.Item) -> bool:
        signal.setitimer(signal.ITIMER_PROF, 5 + 5 * self.seconds[test])  # ends an endless loop
        return passes(item)

    def _swapped(self, mutant: Mutant, tree: ast.Module, tests: list[str]) -> Iterator[str | None]:
        """Swap one function's code. Yield each test before it runs, and None if all pass."""
        module = importlib.import_module(mutant.path.removesuffix(".py").replace("/", "."))
        copy = {"__name__": module.__name__}
        exec(compile(tree, ROOT / mutant.path, "exec"), copy)
        old, new = (function_at(names, mutant.function) for names in (vars(module), copy))
        for part in ("__code__", "__defaults__", "__kwdefaults__"):
            setattr(old, part, getattr(new, part))
        for test in tests:
            yield test
            if not self._attempt(test, self.items[test]):
                return
        yield None

    def _reimported(
        self, mutant: Mutant, tree: ast.Module, tests: list[str]
    ) -> Iterator[str | None]:
        """As `_swapped`, for code that runs at import: import the library and the tests afresh."""
        for name in [name for name in sys.modules if name.split(".")[0] in ("css", "tests")]:
            del sys.modules[name]
        path, read = str(ROOT / mutant.path), SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda loader, name: (
            compile(tree, path, "exec") if loader.path == path else read(loader, name)
        )
        items: dict[str, pytest.Item] = {}
        for test in tests:
            yield test
            if test not in items:
                signal.setitimer(signal.ITIMER_PROF, 30)
                if not (found := collected([test.split("::")[0]])):
                    return
                items |= found
            # A test named after the mutated value no longer exists, which is no catch.
            if test in items and not self._attempt(test, items[test]):
                return
        yield None


def function_at(namespace: dict[str, Any], names: tuple[str, ...]) -> Any:
    """Return the plain function behind a method, a property or a decorator."""
    found = reduce(lambda owner, name: vars(owner)[name], names[1:], namespace[names[0]])
    return inspect.unwrap(getattr(found, "fget", None) or getattr(found, "func", found))


def survivors_of(mutants: list[Mutant]) -> list[Mutant]:
    """Return those of one file's `mutants` that no test catches."""
    recent: list[str] = []
    survivors = []
    for mutant in mutants:
        if test := suite.killer(mutant, recent):
            recent = [*(other for other in recent if other != test), test]
        else:
            survivors.append(mutant)
    return survivors


def chosen(patterns: list[str], filters: list[str], share: float) -> list[list[Mutant]]:
    """Return each file's mutants whose `path:line:` contains one of `filters`."""
    draw = random.Random(0).random
    by_file = (
        [
            m
            for m in mutants_of(path)
            if any(text in f"{m.path}:{m.line}:" for text in filters) and draw() < share
        ]
        for path in matching(patterns)
    )
    return [mutants for mutants in by_file if mutants]


def rate(name: str, planted: int, survived: int) -> str:
    return f"{name}: killed {planted - survived} of {planted} ({1 - survived / planted:.1%})"


def main() -> None:
    global suite  # workers inherit it by forking: collected tests cannot be pickled
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "filters", nargs="*", default=[""], help="parts of paths: css/paper, psi.py, psi.py:57:"
    )
    parser.add_argument("--jobs", type=int, default=1, help="files mutated at once (default 1)")
    parser.add_argument("--share", type=float, default=1.0, help="plant a random share of them")
    options = parser.parse_args()
    os.chdir(ROOT)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    # One failing example is enough: shrinking it would only take time.
    hypothesis.settings.register_profile("mutation", phases=["explicit", "generate"])
    hypothesis.settings.load_profile("mutation")

    work = {
        name: chosen(sources, options.filters, options.share)
        for name, (sources, _) in GROUPS.items()
    }
    work = {name: files for name, files in work.items() if files}
    if not work or options.jobs < 1:
        parser.error("need at least one job, and a filter that matches a mutant")
    at_import: Lines = set()
    files = {name: matching(GROUPS[name][1]) for name in work}
    with traced(at_import):
        items = collected(sorted(set().union(*files.values())))
    if not items:
        raise SystemExit("The tests cannot be collected. Run pytest to see why.")

    counts = {}
    for name, by_file in work.items():
        suite = Suite(
            {k: v for k, v in items.items() if k.split("::")[0] in files[name]}, at_import
        )
        print(f"{name}: {len(suite.items)} tests pass on the true source", flush=True)
        survived = 0
        with ProcessPoolExecutor(options.jobs, mp_context=get_context("fork")) as pool:
            for mutants, survivors in zip(by_file, pool.map(survivors_of, by_file), strict=True):
                summary = rate(mutants[0].path, len(mutants), len(survivors))
                print(summary, *survivors, sep="\n    ", flush=True)
                survived += len(survivors)
        counts[name] = sum(map(len, by_file)), survived
    weak = [name for name, (planted, left) in counts.items() if 1 - left / planted < TARGET]
    counts["all"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    print("", *(rate(name, *pair) for name, pair in counts.items()), sep="\n")
    print(f"CPU time: {sum(os.times()[:4]) / 60:.1f} minutes")
    if weak:
        raise SystemExit(f"The kill rate is below {TARGET:.0%} in: {', '.join(weak)}.")


if __name__ == "__main__":
    main()
