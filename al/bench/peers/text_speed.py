"""Seconds that scikit-learn takes from a file of text to its LSA features, for al/bench/speed.

Usage: python text_speed.py FILE
"""

import sys
import time

import pandas as pd
from suite import encode

if __name__ == "__main__":
    start = time.perf_counter()
    table = pd.read_csv(sys.argv[1])
    encode(table, list(range(len(table))), "lsa")
    print(time.perf_counter() - start)
