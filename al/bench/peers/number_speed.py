"""Seconds for a round of scikit-learn's GP, for the benchmark command al/bench/speed.

Usage: python number_speed.py FILE LABELS

FILE holds a float64 value for each row, and then the rows, of 16 columns. The first
LABELS rows are labelled. The time is the median of up to 21 runs within two seconds.
"""

import statistics
import sys
import time
import warnings

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

FEATURES = 16


def main(path: str, labels: int) -> None:
    """Fit the GP of suite.py, and query the row with the largest deviation."""
    numbers = np.fromfile(path)
    rows = len(numbers) // (FEATURES + 1)
    y, x = numbers[:rows], numbers[rows:].reshape(rows, FEATURES)
    kernel = kernels.ConstantKernel() * kernels.Matern(3, nu=2.5) + kernels.WhiteKernel(0.1)
    times: list[float] = []
    while len(times) < 21 and sum(times) < 2:
        start = time.perf_counter()
        model = GaussianProcessRegressor(kernel, normalize_y=True).fit(x[:labels], y[:labels])
        model.predict(x[labels:], return_std=True)[1].argmax()
        times.append(time.perf_counter() - start)
    print(statistics.median_low(times))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    main(sys.argv[1], int(sys.argv[2]))
