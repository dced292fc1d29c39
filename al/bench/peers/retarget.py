"""Turn five tables with classes into ones with a numeric target: one of their own columns.

Usage: python retarget.py FROM_FOLDER TO_FOLDER

suite.py wants TO_FOLDER to be called numbers.
"""

import sys
from pathlib import Path

import pandas as pd

TARGETS = {
    "attrition": "MonthlyIncome",
    "cells": "avg_inten_ch_2",
    "lending": "revol_util",
    "loans": "Price",
    "whitewine": "alcohol",
}


def main(source: Path, folder: Path) -> None:
    """Write each table with its new target last, and without its classes."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, column in TARGETS.items():
        table = pd.read_csv(source / f"{name}.csv", dtype=str, keep_default_na=False)
        table["label"] = table.pop(column)
        table.to_csv(folder / f"{name}.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
