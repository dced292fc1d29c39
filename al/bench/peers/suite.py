"""Curves of Python active-learning set-ups, by the everyday protocol of al/bench/labels.

Usage: python suite.py FOLDER > OUT.csv

FOLDER is named after its kind (tables, text, numbers or search) and holds CSV files
whose last column is the target. Needs scikit-learn, pandas and catboost.
"""

import hashlib
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

CHECKPOINTS = (10, 20, 30, 50, 70, 100, 140, 200, 300, 400)
RECALLS = (50, 80, 90)
REPEATS = 5
TEXT = ("text", "title", "abstract", "review")
Array = Any  # a numpy array or a sparse matrix
Point = tuple[int, str, float]  # labels (or per cent found), metric, value


class Setup(NamedTuple):
    """An encoding, a model and a rule for queries."""

    encoding: str
    model: Callable[[], Any]
    rule: str


def order(n: int, k: int) -> list[int]:
    """Return the rows in the order of the SHA-256 of "k:row"."""
    return sorted(range(n), key=lambda i: hashlib.sha256(f"{k}:{i}".encode()).digest())


def encode(table: pd.DataFrame, pool: list[int], how: str) -> Array:
    """Encode every row, with statistics from the pool alone."""
    words = [c for c in table if c in TEXT]
    dense = np.zeros((len(table), 0))
    if len(words) < table.shape[1]:
        frame = pd.get_dummies(table.drop(columns=words)).astype(float)
        frame = frame.loc[:, frame.iloc[pool].nunique() > 1]
        dense = frame.fillna(frame.iloc[pool].mean()).to_numpy()
        dense = (dense - dense[pool].mean(axis=0)) / dense[pool].std(axis=0)
    if not words:
        return dense
    text = table[words].fillna("").agg(" ".join, axis=1)
    ways = [TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)]
    if how != "words":
        ways.append(TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=3, sublinear_tf=True))
    x = normalize(sparse.hstack([way.fit(text.iloc[pool]).transform(text) for way in ways]).tocsr())
    dense = 0.3 * dense / np.sqrt(max(1, dense.shape[1]))  # so that the columns do not drown the text
    if how == "lsa":
        return np.hstack([normalize(TruncatedSVD(100, random_state=0).fit(x[pool]).transform(x)), dense])
    return sparse.hstack([x, dense]).tocsr()


def batch(labels: int) -> int:
    """Return the size of the next round."""
    return 5 if labels < 100 else 20


def proba(model: Any, x: Array, seen: Array, classes: int, labels: int) -> Array:
    """Return probabilities; each unseen class gets 1 / (labels + classes)."""
    known = np.ones((x.shape[0], 1))
    if len(seen) > 1 and hasattr(model, "predict_proba"):
        known = model.predict_proba(x)
    elif len(seen) > 1:  # an SVM's scores rank rows, and are no probabilities
        scores = model.decision_function(x)
        known = softmax(scores if scores.ndim > 1 else np.c_[-scores, scores], axis=1)
    share = 1 / (labels + classes)
    out = np.full((x.shape[0], classes), share)
    out[:, seen] = known * (1 - share * (classes - len(seen)))
    return out


def classify(s: Setup, x: Array, y: Array, pool: list[int], test: list[int]) -> Iterator[Point]:
    """Yield error, log loss in bits and one minus the macro AUC."""
    rows, free, classes = pool[:5], pool[5:], y.max() + 1
    while len(rows) <= min(CHECKPOINTS[-1], len(pool) // 2):
        n, seen, model = len(rows), np.unique(y[rows]), s.model()
        if len(seen) > 1 and (s.rule == "margin" or n in CHECKPOINTS):
            model.fit(x[rows], y[rows])
        if n in CHECKPOINTS:
            p, truth = proba(model, x[test], seen, classes, n), y[test]
            yield n, "error", float(np.mean(p.argmax(axis=1) != truth))
            yield n, "rank", 1 - np.mean([roc_auc_score(truth == c, p[:, c]) for c in np.unique(truth)])
            if hasattr(model, "predict_proba"):
                yield n, "logloss", -np.log2(np.clip(p[np.arange(len(test)), truth], 1e-6, 1)).mean()
        if s.rule == "margin" and len(seen) > 1:
            top = np.sort(proba(model, x[free], seen, classes, n)[:, seen], axis=1)
            free = [free[i] for i in np.argsort(top[:, -1] - top[:, -2], kind="stable")]
        rows, free = rows + free[: batch(n)], free[batch(n) :]


def regress(s: Setup, x: Array, y: Array, pool: list[int], test: list[int]) -> Iterator[Point]:
    """Yield the root mean squared error, over the deviation of the test rows."""
    rows, free = pool[:5], pool[5:]
    while len(rows) <= min(CHECKPOINTS[-1], len(pool) // 2):
        n, model, queries = len(rows), s.model(), list(range(batch(len(rows))))
        if s.rule != "random" or n in CHECKPOINTS:
            model.fit(x[rows], y[rows])
        if n in CHECKPOINTS:
            yield n, "rmse", np.sqrt(np.mean((model.predict(x[test]) - y[test]) ** 2)) / y[test].std()
        if s.rule == "deviation":
            queries = list(np.argsort(-model.predict(x[free], return_std=True)[1])[: batch(n)])
        elif s.rule == "committee":
            queries = list(np.argsort(-np.std([tree.predict(x[free]) for tree in model], axis=0))[: batch(n)])
        elif s.rule == "greedy":  # far from the labels in both inputs and target (Wu, Lin and Huang, 2019)
            guess = model.predict(x[free])
            far = (cdist(x[free], x[rows]) * np.abs(guess[:, None] - y[rows])).min(axis=1)
            for j in range(len(queries)):
                queries[j] = i = int(far.argmax())
                far = np.minimum(far, cdist(x[free], x[[free[i]]])[:, 0] * np.abs(guess - guess[i]))
                far[i] = -1
        rows, free = rows + [free[i] for i in queries], [r for i, r in enumerate(free) if i not in queries]


def search(s: Setup, x: Array, y: Array, pool: list[int], _: list[int]) -> Iterator[Point]:
    """Yield the labels spent until each share of the class "yes" is found."""
    rows = [next(r for r in pool if y[r] == c) for c in (1, 0)]
    free = [r for r in pool if r not in rows]
    while y[rows].sum() < y.sum() * RECALLS[-1] / 100:
        p = proba(s.model().fit(x[rows], y[rows]), x[free], np.arange(2), 2, len(rows))
        free, k = [free[i] for i in np.argsort(-p[:, 1], kind="stable")], batch(len(rows))
        rows, free = rows + free[:k], free[k:]
    for share in RECALLS:
        yield share, "spent", 1 + float(np.argmax(np.cumsum(y[rows]) >= y.sum() * share / 100))


def setups(kind: str, has_text: bool) -> dict[str, Setup]:
    """Return the set-ups for one kind of task, by name."""
    boost = {"iterations": 200, "border_count": 32, "verbose": False, "thread_count": 1, "allow_writing_files": False}
    models: dict[str, tuple[str, Callable[[], Any], str]]
    if kind == "numbers":
        kernel = kernels.ConstantKernel() * kernels.Matern(3, nu=2.5) + kernels.WhiteKernel(0.1)
        models = {
            "ridge": ("", lambda: RidgeCV(np.logspace(-3, 3, 13)), "greedy random"),
            "gp": ("", lambda: GaussianProcessRegressor(kernel, normalize_y=True), "deviation random"),
            "forest": ("", lambda: RandomForestRegressor(random_state=0), "committee random"),
            "catboost": ("", lambda: CatBoostRegressor(**boost), "greedy random"),
        }
    elif kind == "search":
        models = {
            "logistic": ("chars", lambda: LogisticRegression(max_iter=1000, class_weight="balanced"), "top"),
            "svm": ("words", lambda: (LinearSVC if has_text else SVC)(class_weight="balanced"), "top"),
            "forest": ("lsa", lambda: RandomForestClassifier(random_state=0), "top"),
        }
    elif kind == "text":
        models = {
            "words-logistic": ("words", lambda: LogisticRegression(C=10, max_iter=1000), "margin random"),
            "chars-svm": ("chars", LinearSVC, "margin"),
            "lsa-logistic": ("lsa", lambda: LogisticRegression(C=10, max_iter=1000), "margin"),
        }
    else:
        models = {
            "logistic": ("", lambda: LogisticRegression(max_iter=1000), "margin random"),
            "forest": ("", lambda: RandomForestClassifier(random_state=0), "margin random"),
            "catboost": ("", lambda: CatBoostClassifier(**boost), "margin random"),
        }
    return {f"{name}+{rule}": Setup(e, m, rule) for name, (e, m, rules) in models.items() for rule in rules.split()}


def main(folder: Path) -> None:
    """Print each set-up's mean curves on each file."""
    task = {"numbers": regress, "search": search}.get(folder.name, classify)
    print("dataset,method,labels,metric,value")
    for path in sorted(folder.glob("*.csv")):
        table = pd.read_csv(path, keep_default_na=False, na_values=[""])
        target = table.pop("label")
        y = target.to_numpy(float) if task is regress else np.unique(target.astype(str), return_inverse=True)[1]
        values = defaultdict(list)
        for k in range(REPEATS):
            rows, cut = order(len(table), k), 0 if task is search else len(table) * 3 // 10
            chosen = setups(folder.name, any(c in TEXT for c in table))
            inputs = {how: encode(table, rows[cut:], how) for how in {s.encoding for s in chosen.values()}}
            for name, s in chosen.items():
                for labels, metric, value in task(s, inputs[s.encoding], y, rows[cut:], rows[:cut]):
                    values[name, labels, metric].append(value)
        for (name, labels, metric), repeats in values.items():
            print(f"{path.stem},{name},{labels},{metric},{np.mean(repeats):.5f}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]))
