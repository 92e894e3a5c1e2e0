"""The library's shape: the order of its imports, its private names, and how a bound joins it."""

import ast
import os
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
#: Each part may import from itself and from those before it. `__init__` gathers the public names.
ORDER = [
    *("numerics", "special", "metrics", "assumptions", "data", "regions", "bounds", "monitors"),
    *("__init__", "plots", "paper", "saving", "coverage", "verify"),
]


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


MODULES = {
    module_name(path): ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted((ROOT / "css").rglob("*.py"))
}


def imported(tree):
    """Yield each name of the library that is imported, also lazily or for types alone."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import would escape these checks"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        yield from (name for name in names if name.split(".")[0] == "css")


def home(name):
    return name if name in MODULES else name.rpartition(".")[0]


def rank(module):
    return ORDER.index([*module.split("."), "__init__"][1])


def upward_imports(module, tree):
    return [name for name in imported(tree) if rank(home(name)) > rank(module)]


def is_private(name):
    return name.startswith("_") and not name.endswith("_")


def private_members(tree):
    """Return the private names that a module defines, or sets on `self` or `cls`."""
    found = set()
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                found.add(name)
            case ast.Name(id=name, ctx=ast.Store()):
                found.add(name)
            case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name, ctx=ast.Store()):
                found.add(name)
    return set(filter(is_private, found))


EVERY_PRIVATE = set().union(*map(private_members, MODULES.values()))


def trespasses(tree):
    """Return the private names of the library's other modules that a module uses."""
    names = {name for name in imported(tree) if any(map(is_private, name.split(".")))}
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    return sorted(names | (used & EVERY_PRIVATE) - private_members(tree))


@pytest.mark.parametrize("module", MODULES)
def test_a_module_imports_only_from_the_parts_before_it(module):
    assert upward_imports(module, MODULES[module]) == []


def test_no_modules_import_each_other():
    needs = {name: set(map(home, imported(tree))) - {name} for name, tree in MODULES.items()}
    assert set(TopologicalSorter(needs).static_order()) == set(MODULES)


@pytest.mark.parametrize("module", MODULES)
def test_a_module_uses_no_private_name_of_another(module):
    assert trespasses(MODULES[module]) == []


def test_no_class_overrides_a_private_name_of_another_module():
    classes = {
        (module, node.name): node
        for module, tree in MODULES.items()
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    }
    clashes = []
    for (module, name), node in classes.items():
        for base in getattr(import_module(module), name).__mro__:
            if base.__module__ != module and (key := (base.__module__, base.__name__)) in classes:
                clashes += [
                    (name, x) for x in private_members(node) & private_members(classes[key])
                ]
    assert clashes == []


def test_the_checks_catch_what_they_are_for():
    lazy = ast.parse("def draw():\n    from css import plots")
    assert upward_imports("css.regions.paths", lazy) == ["css.plots"]
    assert trespasses(ast.parse("monitor._alpha = 0.5")) == ["_alpha"]
    assert trespasses(ast.parse("from css.data.rows import _open")) == ["css.data.rows._open"]


NEW_MODULE = """
import numpy as np

from css.assumptions import Assumptions
from css.bounds.base import Bound
from css.monitors.sequence import BoundSequence
from css.numerics.arrays import norms
from css.numerics.moments import advance_moments, no_moments


class NormalMixtureBound(Bound):
    every_level = True
    start, advance = staticmethod(no_moments), staticmethod(advance_moments)

    def __init__(self, sigma):
        self.assumptions = Assumptions(sigma=sigma)

    def region(self, state, log_level):
        t, dim = state.t, state.mean.shape[-1]
        square = (t + 1) * (dim * np.log1p(t) + 2 * log_level)
        return state.mean, self.assumptions.sigma * np.sqrt(square) / t

    def log_e_value(self, state, mean):
        total = state.t * norms(state.mean - mean) / self.assumptions.sigma
        return (total**2 / (state.t + 1) - len(mean) * np.log1p(state.t)) / 2


class NormalMixture(BoundSequence):
    def __init__(self, sigma, *, alpha=0.05, dim=None):
        super().__init__(alpha=alpha, dim=dim)
        self.adopt(NormalMixtureBound(sigma))
"""
REGISTRATION = "from css.monitors.normal_mixture import NormalMixture as NormalMixture\n"
USES = """
import numpy as np
import css
from css.coverage import matrix, simulate, streams

rows = np.random.default_rng(0).normal(size=(400, 2))
monitor = css.NormalMixture(1.0).update(rows)
edge = monitor.sphere().center + [monitor.sphere().radius, 0]
assert np.isclose(monitor.p_value(edge), 0.05)
assert np.isclose(monitor.path(rows).radii[-1], monitor.sphere().radius)
arms = css.TwoArms(css.NormalMixture, sigma=1.0).update(control=rows, treatment=rows + 1)
assert arms.p_value() < 1e-6
assert simulate(arms, streams.Gaussian(2), horizon=99, paths=50, seed=0).miss_rate <= 0.05
cell = matrix.Cell("NormalMixture", "Gaussian", 0.5)
assert cell in matrix.cells("NormalMixture")
assert 0 < cell.run(paths=200, seed=0).miss_rate <= 0.5
css.save(arms, "arms.css")
assert css.load("arms.css").p_value() == arms.p_value()
print(css.__file__)
"""


def test_a_new_bound_needs_one_module_and_one_line(tmp_path):
    package = shutil.copytree(ROOT / "css", tmp_path / "css")
    (package / "monitors/normal_mixture.py").write_text(NEW_MODULE, encoding="utf-8")
    names = (package / "__init__.py").read_text(encoding="utf-8")
    names = names.replace("from css.monitors.", REGISTRATION + "from css.monitors.", 1)
    (package / "__init__.py").write_text(names, encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", USES], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout.strip() == str(package / "__init__.py"), done.stderr
