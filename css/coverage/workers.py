"""Runs independent tasks through joblib."""

from functools import partial
from typing import Any

from joblib import Parallel
from tqdm import tqdm

_PROGRESS_AFTER_SECONDS = 10


def gathered(tasks: list[Any], unit: str, n_jobs: int | None, progress: bool) -> list[Any]:
    """Return the results of `delayed` tasks in order, with a bar once the run has grown long."""
    results = Parallel(n_jobs=n_jobs, return_as="generator")(tasks)
    bar = partial(tqdm, delay=_PROGRESS_AFTER_SECONDS, disable=not progress, leave=False)
    return list(bar(results, total=len(tasks), unit=unit))
