"""The spectrum's speed and accuracy on Fashion-MNIST in 50 dimensions, beside baselines."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from unittest import mock

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.manifold import SpectralEmbedding
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors

from benchmarks.common import fashion_mnist, print_table, run_figures, timed
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum import kernels
from tpc_gui.core.spectrum.neighbours import build_index
from tpc_gui.data.load import from_memory

SEEDS = 8
Search = Callable[[np.ndarray], np.ndarray]


def eigenpairs() -> None:
    points, _ = fashion_mnist(20_000)
    pipeline, analysis = Pipeline(), Analysis(from_memory(points))
    features = pipeline.features(analysis)
    ours, spectrum = timed(lambda: pipeline.spectrum(analysis))
    baseline = SpectralEmbedding(100, n_neighbors=10, random_state=0)
    theirs, _ = timed(lambda: baseline.fit(features.points))

    graph = kernels.neighbour_graph(spectrum.placer.index, 10)
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    # This graph has no repeated eigenvalue, so ARPACK can be trusted with it.
    exact = eigsh(scale @ graph @ scale, 100, which="LA", tol=1e-8, return_eigenvectors=False)
    error = abs(spectrum.values - np.sort(exact)[::-1]).max()
    print_table(
        "Features to 100 eigenpairs, 20,000 rows",
        ["Figure", "Measured", "Target"],
        [
            ["tpc-gui, s", ours, ""],
            ["SpectralEmbedding, s", theirs, ""],
            ["Times as fast", theirs / ours, "at least 10"],
            ["Largest error of an eigenvalue", error, "at most 0.001"],
        ],
    )


@dataclass
class ExactIndex:
    points: np.ndarray

    def nearest(
        self, queries: np.ndarray, count: int, progress: Progress = silent
    ) -> tuple[np.ndarray, np.ndarray]:
        search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(self.points)
        distances, found = search.kneighbors(queries)
        return found.astype(np.int32), (distances**2).astype(np.float32)


def approximation() -> None:
    points, classes = fashion_mnist()
    dataset = from_memory(points)
    with (
        mock.patch("tpc_gui.core.spectrum.compute.LANDMARKS", dataset.n),
        mock.patch.object(kernels, "build_index", lambda points, *_: ExactIndex(points)),
    ):
        exact_seconds, exact = timed(lambda: Pipeline().spectrum(Analysis(dataset)))

    @one_blas_thread
    def run(seed: int, whole: bool) -> tuple[float, float]:
        pipeline, analysis = Pipeline(), Analysis(dataset, Settings(seed=seed))
        if whole:
            pipeline.restore_spectrum(analysis, exact)
        seconds, _ = timed(lambda: pipeline.spectrum(analysis))
        analysis = pipeline.ask(analysis, simulated_oracle(classes, 0, seed), 200)
        score = adjusted_rand_score(classes, pipeline.clustering(analysis).labels)
        return exact_seconds if whole else seconds, score

    rows = []
    for name, whole in [("Landmarks, approximate neighbours", False), ("Exact graph", True)]:
        seconds, scores = np.array([run(seed, whole) for seed in range(SEEDS)]).T
        rows.append([name, seconds.mean(), scores.mean(), scores.std(ddof=1) / np.sqrt(SEEDS)])
    print_table(
        f"70,000 rows, 200 answers, {SEEDS} seeds (target: at least 0.58, within 0.01 of exact)",
        ["Graph", "Spectrum, s", "ARI", "Standard error"],
        rows,
    )


def _ours(points: np.ndarray) -> Search:
    index = build_index(points, 11, np.random.default_rng(0))
    return lambda queries: index.nearest(queries, 11)[0]


def _brute_force(points: np.ndarray) -> Search:
    return lambda queries: ExactIndex(points).nearest(queries, 11)[0]


def _faiss(points: np.ndarray) -> Search:
    import faiss

    index = faiss.index_factory(points.shape[1], f"IVF{int(2 * np.sqrt(len(points)))},Flat")
    index.train(points)
    index.add(points)
    index.nprobe = 8
    return lambda queries: index.search(queries, 11)[1]


def _usearch(points: np.ndarray) -> Search:
    from usearch.index import Index

    index = Index(ndim=points.shape[1], metric="l2sq", dtype="f32")
    index.add(np.arange(len(points)), points)
    return lambda queries: index.search(queries, 11).keys


def neighbours() -> None:
    points, _ = fashion_mnist()
    landmarks, others = points[:20_000], points[20_000:]
    true = _brute_force(landmarks)(others[:2_000])

    def measure(name: str, build: Callable[[np.ndarray], Search]) -> list[object]:
        building, search = timed(lambda: build(landmarks))
        linking, _ = timed(lambda: search(landmarks))
        placing, found = timed(lambda: search(others))
        recall = (found[: len(true), :, None] == true[:, None]).any(axis=1).mean()
        return [name, building + linking, placing, recall]

    rows = [measure("tpc-gui", _ours), measure("scikit-learn, exact", _brute_force)]
    for library, build in [("faiss", _faiss), ("usearch", _usearch)]:
        installed = importlib.util.find_spec(library)
        rows.append(measure(library, build) if installed else [library, "not installed", "", ""])
    print_table(
        "11 nearest among 20,000 rows",
        ["Search", "Index and graph, s", "50,000 more queries, s", "Recall"],
        rows,
    )


if __name__ == "__main__":
    run_figures(__doc__, [eigenpairs, approximation, neighbours])
