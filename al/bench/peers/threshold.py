"""Turn tables with a numeric target into two-class ones: is the target in its top 30%?

Usage: python threshold.py FROM_FOLDER TO_FOLDER
"""

import sys
from pathlib import Path

import pandas as pd


def main(source: Path, folder: Path) -> None:
    """Write each table, with every other cell as it was."""
    folder.mkdir(exist_ok=True)
    for path in sorted(source.glob("*.csv")):
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
        target = table["label"].astype(float)
        table["label"] = (target > target.quantile(0.7)).map({True: "high", False: "low"})
        table.to_csv(folder / path.name, index=False)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
