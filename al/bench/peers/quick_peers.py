"""The three strongest kinds of peer, cheap enough for many generated tasks.

Usage: python quick_peers.py DATA_FOLDER OUT.csv

The protocol is that of peers.py, but after 20 labels the peers query two rows a
round, and after 40 five, which costs them a little. The logistic model and the
SVM begin with the rows nearest to ten k-means centres. The SVM's probabilities
are a softmax of its margins, so only its error means much.
"""

import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from peers import BUDGETS, Array, Curve, Split, curves, evaluate, forest, logistic
from sklearn.cluster import KMeans
from sklearn.svm import SVC


class Margins:
    """An RBF SVM that scores each class by its narrowest pairwise margin."""

    def fit(self, x: Array, y: Array) -> "Margins":
        """Fit one machine for each pair of classes."""
        self.svm = SVC(C=10, decision_function_shape="ovo").fit(x, y)
        return self

    def predict_proba(self, x: Array) -> Array:
        """Return the softmax of the scores."""
        classes = len(self.svm.classes_)
        pairs = self.svm.decision_function(x)
        pairs = -pairs[:, None] if classes == 2 else pairs
        margins = np.full((len(x), classes, classes), np.inf)
        i, j = np.triu_indices(classes, 1)
        margins[:, i, j], margins[:, j, i] = pairs, -pairs
        odds = np.exp(margins.min(axis=2))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def typical(x: Array) -> list[int]:
    """Return the rows nearest to ten centres, largest cluster first."""
    means = KMeans(10, n_init=1, random_state=0).fit(x)
    nearest = means.transform(x).argmin(axis=0)
    return list(dict.fromkeys(nearest[np.argsort(-np.bincount(means.labels_))].tolist()))


def run(s: Split, chooser: Any, judge: Any, start: list[int]) -> Curve:
    """Take the start rows, then query by the chooser's margin; score the judge."""
    rows: list[int] = []
    curve: Curve = []
    while (n := len(rows)) < min(BUDGETS[-1], len(s.y)):
        free = np.setdiff1d(np.arange(len(s.y)), rows)
        if n < len(start):
            rows.append(start[n])
        elif len(set(s.y[rows])) < 2:
            rows.append(int(free[0]))
        else:
            batch = min(1 if n < 20 else 2 if n < 40 else 5, min(b for b in BUDGETS if b > n) - n)
            p = np.sort(chooser.fit(s.x[rows], s.y[rows]).predict_proba(s.x[free]))
            rows += free[np.argsort(p[:, -1] - p[:, -2], kind="stable")[:batch]].tolist()
        if len(rows) in BUDGETS:
            curve.append((len(rows), *evaluate(judge, s, rows)))
    return curve


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    warnings.filterwarnings("ignore", message="The number of unique classes")
    methods = {
        "forest+margin": lambda s: run(s, forest(25), forest(100), []),
        "logistic+kmeans10+margin": lambda s: run(s, logistic(), logistic(), typical(s.x)),
        "svm+kmeans10+margin": lambda s: run(s, Margins(), Margins(), typical(s.x)),
    }
    curves(Path(sys.argv[1]), methods).to_csv(sys.argv[2], index=False)
