"""CatBoost's scores with the first 2,000 pool rows labelled, on splits 0 to 2.

Usage: python large.py FOLDER... > large_curves.csv
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from suite import encode, order, setups

LABELS = 2000


def scores(table: pd.DataFrame, y: np.ndarray, split: int) -> tuple[float, float, float]:
    """Return the error, the log loss in bits and one minus the macro AUC."""
    rows, cut = order(len(table), split), len(table) * 3 // 10
    pool, test = rows[cut : cut + LABELS], rows[:cut]
    x, truth = encode(table, pool, ""), y[test]
    p = setups("tables", False)["catboost+random"].model().fit(x[pool], y[pool]).predict_proba(x[test])
    return (
        float(np.mean(p.argmax(axis=1) != truth)),
        -np.log2(np.clip(p[np.arange(len(test)), truth], 1e-6, 1)).mean(),
        1 - float(np.mean([roc_auc_score(truth == c, p[:, c]) for c in np.unique(truth)])),
    )


def main(folders: list[str]) -> None:
    """Print the mean scores on each table that is large enough."""
    print("dataset,method,labels,metric,value")
    for path in sorted(p for folder in folders for p in Path(folder).glob("*.csv")):
        table = pd.read_csv(path, keep_default_na=False, na_values=[""])
        y = np.unique(table.pop("label").astype(str), return_inverse=True)[1]
        if len(table) - len(table) * 3 // 10 >= LABELS:
            means = np.mean([scores(table, y, split) for split in range(3)], axis=0)
            for metric, value in zip(("error", "logloss", "rank"), means, strict=True):
                print(f"{path.stem},catboost,{LABELS},{metric},{value:.5f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
