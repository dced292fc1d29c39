"""Write the Parquet and Excel samples in al/data with the programs that users have.

Run it from the repository's root. It needs pandas, pyarrow, datasets,
pyspark, openpyxl, XlsxWriter and LibreOffice.
"""

import datetime
import decimal
import importlib
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PARQUET = Path("al/data/parquet/testdata")
EXCEL = Path("al/data/xlsx/testdata")
X = [1.5, 2.5, 0.25, 4.0]
Y = ["a", "b", "a", "b"]


def library(name: str) -> Any:
    """Import a writer, which the type check does not have."""
    return importlib.import_module(name)


def arrow() -> None:
    pa, np = library("pyarrow"), library("numpy")
    halves = np.array([0.5, -2, 1000, 0.1, 3, 4, 5, 6], dtype="float16")
    price = decimal.Decimal
    prices = [[price("1.25"), price("-3.5")], [price(2), None], None, [price(0)] * 2]
    counts = [[4_000_000_000, 1], [2, 3], [4, 5], [6, 7]]
    clock = [datetime.time(13, 45), datetime.time(0, 0, 1, 500_000), None]
    table = pa.table(
        {
            "half": pa.array(halves[:4]),
            "halves": pa.FixedSizeListArray.from_arrays(pa.array(halves), 2),
            "counts": pa.array(counts, pa.list_(pa.uint32())),
            "prices": pa.array(prices, pa.list_(pa.decimal128(5, 2))),
            "clock": pa.array([*clock, datetime.time(23, 59, 59)], pa.time64("us")),
            "y": Y,
        }
    )
    library("pyarrow.parquet").write_table(table, PARQUET / "numbers.parquet")


def pandas() -> None:
    pd = library("pandas")
    frame = pd.DataFrame(
        {
            "x": X,
            "zone": pd.Categorical([30, 10, 20, 10]),
            "gene": pd.Categorical(["AA", "aa", "NA", None]),
            "account": [907, 13, 450, 13],
            "city": ["Oslo", "Rome", "Oslo", "Rome"],
            "y": Y,
        }
    )
    frame.set_index(["account", "city"]).to_parquet(PARQUET / "pandas.parquet")


def hugging_face() -> None:
    datasets = library("datasets")
    features = datasets.Features(
        {
            "x": datasets.Value("float64"),
            "topic": datasets.ClassLabel(names=["sport", "NA", "art"]),
            "y": datasets.ClassLabel(names=["neg", "pos"]),
        }
    )
    rows = {"x": X, "topic": [2, 0, 1, -1], "y": [1, 0, -1, 1]}
    datasets.Dataset.from_dict(rows, features).to_parquet(PARQUET / "hub.parquet")


def spark() -> None:
    vectors = library("pyspark.ml.linalg").Vectors
    builder = library("pyspark.sql").SparkSession.builder.master("local[1]")
    builder = builder.config("spark.driver.host", "127.0.0.1")
    session = builder.config("spark.ui.enabled", "false").getOrCreate()
    mixed = [vectors.dense(1, 2, 3), vectors.sparse(3, {1: 5}), vectors.sparse(3, {})]
    dense = [vectors.dense(x, -x) for x in X]
    hashed = [vectors.sparse(1 << 18, {7: x, 200_000: 1}) for x in X]
    cities = ["New York", "a/b", None, "New York"]
    rows = list(zip([*mixed, None], dense, hashed, cities, Y, strict=True))
    frame = session.createDataFrame(rows, ["mixed", "dense", "hashed", "city", "y"])
    frame = frame.coalesce(1)
    folder = PARQUET / "spark"
    frame.write.mode("overwrite").parquet(str(folder))
    next(folder.glob("*.parquet")).rename(PARQUET / "vectors.parquet")
    frame.write.mode("overwrite").option("compression", "lz4").parquet(str(folder))
    next(folder.glob("*.parquet")).rename(PARQUET / "hadoop-lz4.parquet")
    shutil.rmtree(folder)
    frame.select("dense", "city", "y").write.partitionBy("city").parquet(str(folder))
    session.stop()


def excel() -> None:
    book = library("openpyxl").Workbook()
    sheet = book.active
    sheet.append(["Sales by region"])
    sheet.append(["region", "low", "high", "y"])
    sheet.append(["north", 1.5, 2, "a"])
    sheet.append([None, 2.5, None, "b"])
    sheet.append(["south", 0.25, 7, "a"])
    sheet.append([None, 4, 8, None])
    sheet.append(["Total", 8.25, "=SUM(C3:C6)"])
    for merged in ["A1:D1", "A3:A4", "A5:A6", "B4:C4", "D5:D6"]:
        sheet.merge_cells(merged)
    book.save(EXCEL / "merged.xlsx")

    doubled = [f"=A{row}*2" for row in range(2, 6)]
    frame = library("pandas").DataFrame({"x": X, "twice": doubled, "y": Y})
    for engine in ["openpyxl", "xlsxwriter"]:
        frame.to_excel(EXCEL / f"formulas-{engine}.xlsx", index=False, engine=engine)
    source = EXCEL / "formulas-openpyxl.xlsx"
    with tempfile.TemporaryDirectory() as folder:
        convert = ["soffice", "--headless", "--convert-to", "xlsx", "--outdir", folder]
        subprocess.run([*convert, str(source)], check=True)
        shutil.copy(Path(folder, source.name), EXCEL / "formulas-calculated.xlsx")


if __name__ == "__main__":
    for write in [arrow, pandas, hugging_face, spark, excel]:
        write()
