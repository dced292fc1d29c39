"""Times of the Python peers, for the benchmark command al/bench/speed.

Usage: python peers_speed.py FOLDER CHECKPOINT ...

FOLDER holds a table's numbers as pool.f64, their classes as one byte a row in
pool.classes and, for the tasks on files, pool.csv. Each line on standard input
names a task, and gets its seconds and the quickest tool's name in reply. Needs
modAL, scikit-learn, catboost, polars, pyarrow, pandas and faiss-cpu.
"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv
import pyarrow.parquet
from catboost import CatBoostClassifier
from modAL.models import ActiveLearner
from modAL.uncertainty import classifier_margin, margin_sampling
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

FEATURES, LABELS, BATCH, BLOCK, SPLITS = 16, 200, 10, 1024, 30
Array = NDArray[Any]
Task = Callable[[], object]
Timing = tuple[float, str]


def typical(task: Task) -> Timing:
    """Return the median wall time of up to 21 runs, which stop once they have used two seconds."""
    times: list[float] = []
    while len(times) < 21 and sum(times) < 2:
        start = time.perf_counter()
        task()
        times.append(time.perf_counter() - start)
    return statistics.median_low(times), "modAL"


def quickest(tools: dict[str, Task]) -> Timing:
    """Return the least processor time of three runs of each tool."""
    timings = []
    for name, task in list(tools.items()) * 3:
        start = time.process_time()
        task()
        timings.append((time.process_time() - start, name))
    return min(timings)


def read_csv(path: Path) -> Timing:
    """Time reading a CSV file."""
    one_thread = pyarrow.csv.ReadOptions(use_threads=False)
    return quickest({"polars": lambda: pl.read_csv(path), "pyarrow": lambda: pyarrow.csv.read_csv(path, one_thread)})


def read_parquet(write: Callable[[Path], None], path: Path, matrix: bool = True) -> Timing:
    """Write a Parquet file, and time reading it, as far as a matrix if it is all numbers."""
    write(path)
    return quickest(
        {
            "polars": lambda: pl.read_parquet(path).to_numpy() if matrix else pl.read_parquet(path),
            "pyarrow": lambda: pyarrow.parquet.read_table(path, use_threads=False).to_pandas(),
        }
    )


def mixed(pool: Array) -> pd.DataFrame:
    """Turn columns into four of whole numbers, four of words, and one each of flags, gaps and times."""
    frame = pd.DataFrame(pool)
    for j in range(0, FEATURES, 4):
        frame[j + 1] = (40 + 10 * pool[:, j + 1]).astype(int)
        frame[j + 2] = np.array(["north", "south", "east", "west"])[np.digitize(pool[:, j + 2], [-1, 0, 1])]
    frame[3] = pool[:, 3] > 0
    frame[7] = np.where(pool[:, 7] < 1.3, pool[:, 7].round(2), np.nan)
    frame[15] = pd.to_datetime((1.7e9 + 1e7 * pool[:, 15]).round(), unit="s")
    return frame


def boosting() -> CatBoostClassifier:
    """Return a model of 200 trees, with the settings that make it quick."""
    return CatBoostClassifier(iterations=200, border_count=32, verbose=False, thread_count=1, allow_writing_files=False)


def tree_round(pool: Array, y: Array) -> Timing:
    """Time fitting trees to the pool's first rows, and scoring all."""
    return quickest(
        {
            "CatBoost": lambda: boosting().fit(pool[: len(y)], y).predict_proba(pool),
            "scikit-learn's forest": lambda: RandomForestClassifier().fit(pool[: len(y)], y).predict_proba(pool),
        }
    )


def export(pool: Array, y: Array, path: Path) -> Timing:
    """Time writing each row with a fitted model's probabilities."""
    frame, model = pl.DataFrame(pool), boosting().fit(pool[: len(y)], y)

    def write() -> None:
        frame.hstack(pl.DataFrame(model.predict_proba(pool, thread_count=1), schema=list("abc"))).write_csv(path)

    return quickest({"CatBoost, then polars": write})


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
    distance = faiss.knn(pool, x, 1)[0][:, 0]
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
    single, parquet = pool.astype(np.float32), folder / "pool.parquet"
    tasks: dict[str, Callable[[], Timing]] = {
        "modAL round": lambda: typical(lambda: margin_round(pool, x, y)),
        "modAL loop": lambda: typical(lambda: comparison(pool, classes, checkpoints)),
        "csv": lambda: read_csv(folder / "pool.csv"),
        "parquet": lambda: read_parquet(partial(pl.DataFrame(pool).write_parquet, compression="snappy"), parquet),
        "parquet of pandas": lambda: read_parquet(pd.DataFrame(pool).add_prefix("x").to_parquet, parquet),
        "parquet of mixed": lambda: read_parquet(mixed(pool).add_prefix("x").to_parquet, parquet, matrix=False),
        "export": lambda: export(pool, y, folder / "peer.csv"),
        "many labels": lambda: tree_round(pool[:20000], classes[: min(2000, len(pool) // 2)]),
        "few labels": lambda: tree_round(pool[:2000], y),
        "density": lambda: quickest({"float32 numpy": lambda: density(single, single[:LABELS])}),
        "core-set": lambda: quickest({"faiss": lambda: core_set(single, single[:LABELS])}),
    }
    for name in sys.stdin:
        print(*tasks[name.strip()](), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warnings.filterwarnings("ignore", message="The number of unique classes")
    serve(Path(sys.argv[1]), [int(n) for n in sys.argv[2:]])
