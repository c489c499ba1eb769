"""Data, measurement and printing that the benchmarks share."""

import argparse
import gzip
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")
"""Where Debian's dataset-fashion-mnist puts the images of Xiao, Rasul and Vollgraf."""


def fashion_images(folder: Path = FASHION_MNIST) -> tuple[np.ndarray, np.ndarray]:
    """All 70,000 images as rows of 784 bytes, and their classes."""
    if not folder.is_dir():
        sys.exit(f"There is no Fashion-MNIST in {folder}. Install dataset-fashion-mnist.")

    def read(kind: str, header: int) -> np.ndarray:
        files = [folder / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k")]
        contents = b"".join(gzip.decompress(file.read_bytes())[header:] for file in files)
        return np.frombuffer(contents, np.uint8)

    return read("images-idx3", 16).reshape(-1, 784), read("labels-idx1", 8).astype(int)


@cache
def fashion_mnist(n: int = 70_000, folder: Path = FASHION_MNIST) -> tuple[np.ndarray, np.ndarray]:
    """The first n images on the whole set's 50 principal components, and their classes."""
    images, classes = fashion_images(folder)
    pixels = images / np.float32(255)
    pixels -= pixels.mean(axis=0)
    axes = np.linalg.eigh(pixels.T @ pixels)[1][:, :-51:-1]
    return pixels[:n] @ axes, classes[:n]


def blobs(
    n: int, groups: int = 20, dimensions: int = 50, spread: float = 0.6, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Unit Gaussian blobs whose centres have deviation `spread`. At the defaults they overlap."""
    rng = np.random.default_rng(seed)
    centres = spread * rng.standard_normal((groups, dimensions), np.float32)
    classes = rng.integers(groups, size=n)
    points = rng.standard_normal((n, dimensions), np.float32)
    for group, centre in enumerate(centres):
        points[classes == group] += centre
    return points, classes


def uneven_blobs(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row is stretched at random. As with most real data, no Gaussian mixture fits them."""
    points, classes = blobs(n)
    points *= np.random.default_rng(1).lognormal(0, 0.4, (n, 1)).astype(np.float32)
    return points, classes


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """Seconds by the wall clock, and the result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def peak_memory() -> float:
    """The most memory that this process has held, in GB."""
    status = Path("/proc/self/status")
    if status.exists():
        # On Linux, getrusage also counts what the parent held when it started this process.
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    """For a run whose peak memory must be its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, with floats to three significant figures."""
    lines = [
        [f"{cell:.3g}" if isinstance(cell, float | np.floating) else str(cell) for cell in row]
        for row in [header, *rows]
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(f"\n{title}\n")
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|", flush=True)


def run_figures(description: str | None, figures: Sequence[Callable[[], None]]) -> None:
    """Run the figures that the command line names, or all of them."""
    by_name = {figure.__name__.replace("_", "-"): figure for figure in figures}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("figures", nargs="*", metavar="FIGURE", help=", ".join(by_name))
    chosen = parser.parse_args().figures or list(by_name)
    if unknown := [name for name in chosen if name not in by_name]:
        parser.error(f"no figure is called {unknown[0]}; choose from {', '.join(by_name)}")
    for name in chosen:
        by_name[name]()
