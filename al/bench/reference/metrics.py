"""Writes the values that package metric is tested against, from scikit-learn and SciPy.

Usage: python metrics.py > ../../metric/testdata/sklearn.json

Predictions are synthetic and seeded. Probabilities are stored as whole weights,
each row of which is divided by its sum, so both languages see the same bits.
"""

import json
import math
import sys
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from scipy import stats
from sklearn import calibration, metrics

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

# The name, rows, class shares, signal, the steps in a probability, and a class that is never predicted.
CASES: list[tuple[str, int, list[float], float, int, int | None]] = [
    ("two classes", 300, [0.6, 0.4], 1.2, 100_000, None),
    ("ties in the scores", 200, [0.5, 0.5], 1.0, 6, None),
    ("a rare class", 600, [0.98, 0.02], 1.8, 100_000, None),
    ("five classes", 250, [0.3, 0.25, 0.2, 0.15, 0.1], 1.5, 100_000, None),
    ("ties among four classes", 200, [0.25, 0.25, 0.25, 0.25], 1.0, 5, None),
    ("a class never predicted", 150, [0.5, 0.4, 0.1], 1.5, 1000, 2),
]


def draw(
    random: np.random.Generator, rows: int, shares: list[float], signal: float, steps: int, never: int | None
) -> tuple[Ints, Ints]:
    """Return true classes, and positive weights for each row and class."""
    truth = random.choice(len(shares), size=rows, p=shares)
    logits = signal * (random.normal(size=(rows, len(shares))) + signal * np.eye(len(shares))[truth])
    odds = np.exp(logits) * shares
    if never is not None:
        odds[:, never] = np.minimum(odds[:, never], odds[:, 0] / 2)
    return truth, 1 + np.floor(steps * odds / odds.sum(axis=1, keepdims=True)).astype(np.int64)


def binomial(successes: float, trials: float) -> list[float] | None:
    """Return the ends of the Clopper-Pearson interval, where the counts are whole."""
    if trials == 0 or successes % 1 or trials % 1:
        return None
    return list(stats.binomtest(int(successes), int(trials)).proportion_ci())


def ranking(positive: NDArray[np.bool_], scores: Floats) -> dict[str, Any]:
    """Return one class's measures that depend on the order of the rows."""
    precision, recall, thresholds = metrics.precision_recall_curve(positive, scores)
    precision, recall = precision[:-1], recall[:-1]
    at_recall = np.flatnonzero(recall >= 0.8)[-1]
    precise = recall[precision >= 0.6]
    return {
        "rocAUC": metrics.roc_auc_score(positive, scores),
        "averagePrecision": metrics.average_precision_score(positive, scores),
        "thresholdAtRecall80": thresholds[at_recall],
        "precisionAtRecall80": precision[at_recall],
        "recallAtPrecision60": precise.max(initial=0),
    }


def measure(truth: Ints, proba: Floats) -> dict[str, Any]:
    """Return every measure of the predictions."""
    # A row whose m likeliest classes tie becomes m rows of weight 1/m.
    likeliest = proba == proba.max(axis=1, keepdims=True)
    row, predicted = np.nonzero(likeliest)
    pairs, weight = (truth[row], predicted), 1 / likeliest.sum(axis=1)[row]
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(*pairs, sample_weight=weight, zero_division=0)
    confusion = metrics.confusion_matrix(*pairs, sample_weight=weight)
    one_hot = np.eye(proba.shape[1])[truth]
    if proba.shape[1] == 2:
        rarer = int(np.argmin(one_hot.sum(axis=0)))
        came, given = calibration.calibration_curve(truth == rarer, proba[:, rarer], n_bins=10)
    else:
        came, given = calibration.calibration_curve(truth == proba.argmax(axis=1), proba.max(axis=1), n_bins=10)
    return {
        "accuracy": metrics.accuracy_score(*pairs, sample_weight=weight),
        "balancedAccuracy": metrics.balanced_accuracy_score(*pairs, sample_weight=weight),
        "logLoss": metrics.log_loss(truth, proba) / math.log(2),
        "guessLogLoss": stats.entropy(one_hot.sum(axis=0), base=2),
        "entropy": stats.entropy(proba, base=2, axis=1).mean(),
        "f1": metrics.f1_score(*pairs, sample_weight=weight, average="macro", zero_division=0),
        "rocAUC": metrics.roc_auc_score(one_hot, proba),
        "averagePrecision": metrics.average_precision_score(one_hot, proba),
        "confusion": confusion.tolist(),
        "calibration": {"given": given.tolist(), "came": came.tolist()},
        "classes": [
            {
                "precision": precision[k],
                "recall": recall[k],
                "f1": f1[k],
                "precisionEnds": binomial(confusion[k, k], confusion[:, k].sum()),
                "recallEnds": binomial(confusion[k, k], confusion[k].sum()),
                **ranking(truth == k, proba[:, k]),
            }
            for k in range(proba.shape[1])
        ],
    }


def main() -> None:
    random, lines = np.random.default_rng(1), []
    for name, rows, shares, signal, steps, never in CASES:
        truth, weights = draw(random, rows, shares, signal, steps, never)
        case = {"name": name, "truth": truth.tolist(), "weights": weights.tolist()}
        proba = weights / weights.sum(axis=1, keepdims=True)
        lines.append(json.dumps(case | measure(truth, proba), separators=(",", ":")))
    sys.stdout.write(f'{{"sklearn":"{sklearn.__version__}","cases":[\n' + ",\n".join(lines) + "\n]}\n")


if __name__ == "__main__":
    main()
