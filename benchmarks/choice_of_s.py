"""The s that the Spectrum page advises, beside automatic s and two other ways to choose it.

    python -m benchmarks.choice_of_s FOLDER [--seeds N]

Each run answers with s automatic, and then changes s alone.
"""

from collections.abc import Iterator
from pathlib import Path

from sklearn.metrics import adjusted_rand_score

from benchmarks.suite import Score, run_suite, shuffled
from tpc_gui.analysis.diagnostics.patterns import trials
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum.suggestion import suggest

ANSWERS = 100


def measure(path: Path, seed: int) -> Iterator[Score]:
    dataset, pipeline = shuffled(path, seed), Pipeline()
    oracle = simulated_oracle(dataset.classes, 0, seed)
    for method in ("guided", "paper"):
        analysis = pipeline.ask(Analysis(dataset, Settings(method, seed=seed)), oracle, ANSWERS)
        tried = trials(pipeline, analysis)
        choices = {
            "automatic": None,
            "from the eigenvalues": suggest(pipeline.spectrum(analysis)).s,
            "lowest leave-one-out error": tried and tried.best,
            "advised": tried and tried.advised,
        }
        scores = {
            s: adjusted_rand_score(
                dataset.classes, pipeline.clustering(analysis.with_settings(s=s)).labels
            )
            for s in set(choices.values())
        }
        yield from ((f"{method}: {name}", ANSWERS, scores[s]) for name, s in choices.items())


if __name__ == "__main__":
    run_suite(__doc__, measure)
