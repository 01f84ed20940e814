"""Time the path from a file to a tested model, in the library and the lab. Run with `python -m benchmarks.tables`."""

import asyncio
import io
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measurement import run_warm_server, sample_memory
from benchmarks.simulated_client import connect_client
from knn_core import KNNClassifier, prepare, read_table, tune_and_test

PIXEL_COUNT = 28 * 28


def generate_numeric_table(row_count: int) -> pd.DataFrame:
    """Return ten normal features and a binary label that depends on the first."""
    rng = np.random.RandomState(row_count)
    table = pd.DataFrame(rng.randn(row_count, 10).round(4)).add_prefix("x")
    return table.assign(label=np.where(table.x0 + rng.randn(row_count) > 0, "yes", "no"))


def generate_numeric_csv(row_count: int) -> bytes:
    return generate_numeric_table(row_count).to_csv(index=False).encode()


def generate_image_csv(row_count: int) -> bytes:
    """Return noisy copies of ten random patterns, as sparse as handwritten digits."""
    rng = np.random.RandomState(0)
    labels = rng.randint(10, size=row_count)
    patterns = rng.rand(10, PIXEL_COUNT) < 0.1
    follows_pattern = rng.rand(row_count, PIXEL_COUNT) < 0.3
    noise = rng.rand(row_count, PIXEL_COUNT) < 0.15
    is_nonzero = np.where(follows_pattern, patterns[labels], noise)
    table = pd.DataFrame(is_nonzero * rng.randint(1, 256, is_nonzero.shape)).add_prefix("pixel")
    return table.assign(label=labels).to_csv(index=False).encode()


def benchmark_library(name: str, csv: bytes, compare_with_sklearn: bool) -> None:
    start = time.perf_counter()
    table = read_table(io.BytesIO(csv))
    read_seconds = time.perf_counter() - start

    start = time.perf_counter()
    dataset = prepare(table, "label", list(table)[:-1])
    result = tune_and_test(KNNClassifier(scaling="standard"), dataset)
    tune_seconds = time.perf_counter() - start
    scored_count = sum(len(validation_rows) for _, validation_rows in result.folds) + len(result.test)
    print(f"{name}: read in {read_seconds:.1f} s, {scored_count:,} rows scored in {tune_seconds:.1f} s")

    if compare_with_sklearn:
        pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier())
        parameter_grid = {"kneighborsclassifier__n_neighbors": list(result.curve.index)}
        start = time.perf_counter()
        GridSearchCV(pipeline, parameter_grid, cv=result.folds, refit=False).fit(dataset.X, dataset.y)
        sklearn_seconds = time.perf_counter() - start
        speedup = sklearn_seconds / tune_seconds
        print(f"GridSearchCV on the same folds: {sklearn_seconds:.1f} s, so {speedup:.0f}× as fast")


def benchmark_workbook(row_count: int) -> None:
    workbook = io.BytesIO()
    generate_numeric_table(row_count).to_excel(workbook, index=False)

    def measure_seconds(read: Callable[[io.BytesIO], object]) -> float:
        start = time.perf_counter()
        read(io.BytesIO(workbook.getvalue()))
        return time.perf_counter() - start

    print(
        f"A workbook of {row_count:,} × 11: {measure_seconds(read_table):.1f} s,",
        f"against {measure_seconds(pd.read_excel):.1f} s for pandas",
    )


async def benchmark_lab(url: str, name: str, csv: bytes) -> None:
    async with connect_client(url, "lab") as client:
        megabytes: list[int] = []
        sampler = asyncio.create_task(sample_memory(megabytes, interval_seconds=1))
        start = time.perf_counter()
        await client.cross_validate_csv(csv)
        curve_seconds = time.perf_counter() - start

        start = time.perf_counter()
        await client.click_button("onward")
        await client.click_button("unseal")
        test_seconds = time.perf_counter() - start
        sampler.cancel()
        print(
            f"{name} in the lab: curve in {curve_seconds:.1f} s, test in {test_seconds:.1f} s more,",
            f"peak {max(megabytes)} MB",
            *client.errors,
        )


def main() -> None:
    files = {
        "10,000 × 10": generate_numeric_csv(10_000),
        "100,000 × 10": generate_numeric_csv(100_000),
        "10,000 × 784": generate_image_csv(10_000),
    }
    with run_warm_server() as url:
        for name, csv in files.items():
            asyncio.run(benchmark_lab(url, name, csv))
    for name, csv in files.items():
        benchmark_library(name, csv, compare_with_sklearn=name == "10,000 × 10")
    benchmark_workbook(10_000)


if __name__ == "__main__":
    main()
