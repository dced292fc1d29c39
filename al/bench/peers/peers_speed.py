"""Wall time of the Python peers, for the benchmark command al/bench/speed.

Usage: python peers_speed.py FOLDER CHECKPOINT ...

FOLDER holds pool.csv, the same numbers as pool.f64, and their classes as one
byte a row in pool.classes. Each line on standard input names a task, and gets
its time in seconds in reply: the median of up to 21 runs, which stop once they
have used two seconds. Needs modAL, scikit-learn and pandas.
"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from modAL.models import ActiveLearner
from modAL.uncertainty import classifier_margin, margin_sampling
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances_argmin_min

FEATURES, LABELS, BATCH, BLOCK, SPLITS = 16, 200, 10, 1024, 30
Array = NDArray[Any]


def median_seconds(task: Callable[[], object]) -> float:
    """Return the median wall time of the task."""
    times: list[float] = []
    while len(times) < 21 and sum(times) < 2:
        start = time.perf_counter()
        task()
        times.append(time.perf_counter() - start)
    return statistics.median_low(times)


def margin_round(pool: Array, x: Array, y: Array) -> None:
    """Fit, and query the row with the smallest margin."""
    ActiveLearner(LogisticRegression().fit(x, y), margin_sampling).query(pool)


def density(pool: Array, x: Array) -> None:
    """Sum Gaussian kernels by a blocked product and exp."""
    half = (x * x).sum(axis=1) / 2
    for start in range(0, len(pool), BLOCK):
        block = pool[start : start + BLOCK]
        k = block @ x.T
        k -= half
        k -= (block * block).sum(axis=1, keepdims=True) / 2
        np.exp(k, out=k).sum(axis=1)


def core_set(pool: Array, x: Array) -> None:
    """Query a batch by greedy k-centre."""
    distance = pairwise_distances_argmin_min(pool, x)[1] ** 2
    norms = np.einsum("ij,ij->i", pool, pool)
    for _ in range(BATCH):
        i = distance.argmax()
        distance = np.minimum(distance, norms + norms[i] - 2 * (pool @ pool[i]))


def curve(x: Array, y: Array, checkpoints: list[int], active: bool) -> list[tuple[float, float]]:
    """Label the first 70% of the rows by margin or in order, and score on the rest."""
    cut = len(y) * 7 // 10
    rows: list[int] = []
    scores = []
    model = None
    while len(rows) < checkpoints[-1]:
        query = len(rows)
        if active and model is not None:
            # Masking the labelled rows is quicker than copying the others.
            margins = classifier_margin(model, x[:cut])
            margins[rows] = np.inf
            query = int(margins.argmin())
        rows.append(query)
        scored = len(rows) in checkpoints
        if len(set(y[rows])) > 1 and (active or scored):
            model = LogisticRegression().fit(x[rows], y[rows])
        if model is not None and scored:
            proba = model.predict_proba(x[cut:])
            truth = (proba * (model.classes_ == y[cut:, None])).sum(axis=1)
            error = np.mean(model.classes_[proba.argmax(axis=1)] != y[cut:])
            scores.append((float(error), float(-np.log2(truth + 1e-6).mean())))
    return scores


def comparison(x: Array, y: Array, checkpoints: list[int]) -> None:
    """Run margin and its random baseline on each split."""
    rng = np.random.default_rng(0)
    for _ in range(SPLITS):
        order = rng.permutation(len(y))
        split = x[order], y[order]
        for active in (True, False):
            curve(*split, checkpoints, active)


def serve(folder: Path, checkpoints: list[int]) -> None:
    """Time each task that standard input names."""
    pool = np.fromfile(folder / "pool.f64").reshape(-1, FEATURES)
    classes = np.fromfile(folder / "pool.classes", dtype=np.uint8)
    x, y = pool[:LABELS], classes[:LABELS]
    tasks: dict[str, Callable[[], object]] = {
        "modAL round": lambda: margin_round(pool, x, y),
        "numpy density": lambda: density(pool, x),
        "numpy core-set": lambda: core_set(pool, x),
        "pandas.read_csv": lambda: pd.read_csv(folder / "pool.csv"),
        "modAL loop": lambda: comparison(pool, classes, checkpoints),
    }
    for name in sys.stdin:
        print(median_seconds(tasks[name.strip()]), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warnings.filterwarnings("ignore", message="The number of unique classes")
    serve(Path(sys.argv[1]), [int(n) for n in sys.argv[2:]])
