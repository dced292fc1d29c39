"""Turn tables of classes into searches: some classes are sought, and thinned until they are rare.

Usage: python rare.py tuning|left-out TO_FOLDER FROM_FOLDER...

For suite.py, name TO_FOLDER "search".
"""

import sys
from pathlib import Path

import pandas as pd

OTHERS = 2000  # the most rows that are not sought
SHARE = 0.03  # the sought rows, for each of those

# Each task is a table and the positions of the sought classes, from the commonest.
# Several classes make a class of several clusters.
TASKS: dict[str, list[tuple[str, tuple[int, ...]]]] = {
    "tuning": [
        ("banking", (1,)), ("banking", (4,)), ("banking", (3, 8, 14)), ("questions", (3,)), ("questions", (4, 5)),
        ("news", (1,)), ("news", (3,)), ("foods", (1,)), ("subjectivity", (1,)),
        ("assistant", (1,)), ("assistant", (2,)), ("assistant", (4,)), ("assistant", (6,)), ("assistant", (7, 9)),
        ("letters", (3,)), ("letters", (0, 8, 15)), ("digits", (9,)), ("digits", (0, 3, 7)), ("phoneme", (1,)), ("vehicle", (3,)),
        ("cells", (1,)), ("attrition", (1,)), ("loans", (1,)), ("whitewine", (2,)), ("soybean", (2, 5, 7)),
    ],
    "left-out": [
        ("assistant", (0,)), ("assistant", (3,)), ("assistant", (5, 8)), ("sms", (1,)),
        ("segment", (3,)), ("segment", (2, 5, 6)), ("churn", (1,)), ("jobs", (3,)), ("plebiscite", (0,)),
    ],
}  # fmt: skip


def thin(table: pd.DataFrame, positions: tuple[int, ...]) -> pd.DataFrame:
    """Return the table with the label "yes" for a few rows of those classes, in random order."""
    counts = table["label"].value_counts()
    names = sorted(counts.index, key=lambda name: (-counts[name], name))
    sought = table["label"].isin([names[i] for i in positions])
    others = table[~sought].sample(frac=1, random_state=0)[:OTHERS].assign(label="no")
    few = table[sought].sample(max(30, round(SHARE * len(others))), random_state=0).assign(label="yes")
    return pd.concat([others, few]).sample(frac=1, random_state=0)


def main(tasks: str, folder: Path, sources: list[Path]) -> None:
    """Write one set of tasks, with every other cell as it was."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {path.stem: path for source in sources for path in source.glob("*.csv")}
    for name, positions in TASKS[tasks]:
        table = pd.read_csv(paths[name], dtype=str, keep_default_na=False)
        thin(table, positions).to_csv(folder / f"{name}-{'-'.join(map(str, positions))}.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), [Path(arg) for arg in sys.argv[3:]])
