"""Turn tables into searches: some classes are sought, and thinned until they are rare.

Usage: python rare.py tuning|checking|left-out TO_FOLDER FROM_FOLDER...

Choices are made on the first set and confirmed on the second. The third is only measured.
For suite.py, name TO_FOLDER "search".
"""

import sys
from pathlib import Path

import pandas as pd

OTHERS = 2000  # the most rows that are not sought
SHARE = 0.03  # the sought rows, for each of those
FEWEST = 30  # sought rows
HIGHEST = 0.1  # of a numeric target, the share that is sought

# Each table's tasks. A task is the positions of the sought classes, from the commonest, and
# several make a class of several clusters. "top" seeks the highest values of a numeric target.
TASKS: dict[str, dict[str, str]] = {
    "tuning": {
        "banking": "1 2 4 15 5-9 21-22 3-8-14 16-18-19 1-13-23 7-11-12-13 2-9-14-19-24 3-4-5-12-15-16-21-25",
        "questions": "0 3 4 3-4 3-5 4-5", "news": "1 3 1-3", "foods": "1", "subjectivity": "1",
        "letters": "1 3 6-12 0-8-15", "digits": "9 0-3-7", "phoneme": "1", "vehicle": "3", "cells": "1", "attrition": "1", "loans": "1",
        "whitewine": "2", "soybean": "2-5-7", "lending": "1", "pima": "1", "alzheimer": "1", "ionosphere": "1", "insured": "1",
        "ames": "top", "concrete": "top", "deliveries": "top", "insurance": "top", "kin8nm": "top",
    },
    "checking": {"assistant": "0 3 5-8", "sms": "1", "segment": "3 2-5-6", "churn": "1", "jobs": "3", "plebiscite": "0"},
    "left-out": {
        "banking": "0 20 6-10-17", "questions": "1 2", "news": "0", "subjectivity": "0",
        "banknote": "1", "credit": "1", "juice": "1", "wdbc": "1", "letters": "10", "digits": "4-8", "vehicle": "0",
    },
}  # fmt: skip


def is_sought(labels: pd.Series, task: str) -> pd.Series:
    """Return which rows a task seeks."""
    if task == "top":
        return labels.astype(float).rank(pct=True) > 1 - HIGHEST
    counts = labels.value_counts()
    names = sorted(counts.index, key=lambda name: (-counts[name], name))
    return labels.isin([names[int(position)] for position in task.split("-")])


def thin(table: pd.DataFrame, sought: pd.Series) -> pd.DataFrame:
    """Return the table with the label "yes" for a few of the sought rows, in random order."""
    others = table[~sought].sample(frac=1, random_state=0)[:OTHERS].assign(label="no")
    few = table[sought].sample(max(FEWEST, round(SHARE * len(others))), random_state=0).assign(label="yes")
    return pd.concat([others, few]).sample(frac=1, random_state=0)


def main(which: str, folder: Path, sources: list[Path]) -> None:
    """Write one set of tasks, with every other cell as it was."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {path.stem: path for source in sources for path in source.glob("*.csv")}
    for name, tasks in TASKS[which].items():
        table = pd.read_csv(paths[name], dtype=str, keep_default_na=False)
        for task in tasks.split():
            thin(table, is_sought(table["label"], task)).to_csv(folder / f"{name}-{task}.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), [Path(arg) for arg in sys.argv[3:]])
