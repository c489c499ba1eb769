"""Three simulated colleagues, wrong 2%, 5% and 40% of the time, on a folder of data sets.

python -m benchmarks.colleagues FOLDER [--sets NAME…] [--seeds N]

FOLDER is as for `benchmarks.answers`. The owner first makes 20 right picks, except where all three
answer the same pairs. The order in which the colleagues' answers come in changes with the seed.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import print_table
from benchmarks.suite import shuffled
from tpc_gui.analysis.colleagues.dealing import Batch, deal, overlap
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Pair
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.picks import Choices, Reply
from tpc_gui.core.progress import silent
from tpc_gui.core.settings import Settings
from tpc_gui.storage.exports.questions import choose_pairs

WRONG = {"A": 0.02, "B": 0.05, "C": 0.4}
WORST = "C"
SETS = ("dermatology", "ecoli", "iris", "seeds", "wdbc")
OWN_PICKS, BATCH = 20, 50
Replies = dict[str, list[Reply]]


def situations(pipeline: Pipeline, start: Analysis) -> Iterator[tuple[str, Analysis, Replies]]:
    classes, seed = start.dataset.classes, start.settings.seed
    people = {name: (classes, WRONG[name], 10 * seed + at) for at, name in enumerate(WRONG)}

    def paired(name: str, pairs: list[Pair]) -> list[Reply]:
        return [signed(simulated_oracle(*people[name])(*pair), name) for pair in pairs]

    def picked(name: str, batch: Batch) -> list[Reply]:
        groups = tuple(option.examples for option in batch.options)
        choose = simulated_chooser(*people[name])
        return [batch.pick(x, choose(Choices(x.row, groups)).choice, name) for x in batch.items]

    asked = pipeline.ask(start, simulated_oracle(classes, 0, seed), 2 * BATCH)
    pairs = [answer.pair for answer in asked.answers]
    yield "Pairs, all shared", start, {name: paired(name, pairs) for name in WRONG}

    own = pipeline.pick(start, simulated_chooser(classes, 0, seed), OWN_PICKS)
    shared = overlap(len(WRONG), BATCH)
    pairs = choose_pairs(pipeline, own, shared + len(WRONG) * (BATCH - shared), silent)
    dealt = {x: pairs[:shared] + pairs[shared + at :: len(WRONG)] for at, x in enumerate(WRONG)}
    yield "Pairs, 10 of 50 shared", own, {name: paired(name, dealt[name]) for name in WRONG}

    (batch,) = deal(pipeline, own, ["A"], BATCH)
    yield "Picks, all shared", own, {name: picked(name, batch) for name in WRONG}
    batches = deal(pipeline, own, list(WRONG), BATCH)
    yield "Picks, 10 of 50 shared", own, {x.author: picked(x.author, x) for x in batches}


def signed(reply: Reply, author: str) -> Reply:
    if isinstance(reply, Answer):
        return reply._replace(author=author)
    return replace(reply, author=author)


@one_blas_thread
def measure(path: Path, seed: int) -> Iterator[dict]:
    dataset, pipeline = shuffled(path, seed), Pipeline()

    def score(analysis: Analysis) -> float:
        return adjusted_rand_score(dataset.classes, pipeline.clustering(analysis).labels)

    for case, own, said in situations(pipeline, Analysis(dataset, Settings(seed=seed))):
        replies = [reply for name in np.roll(list(WRONG), seed) for reply in said[name]]
        everyone = own.answered(*replies)
        rates = pipeline.weighed(everyone, everyone.log.evidence).verdicts.rates
        yield {
            "": case,
            "Weighed": score(everyone),
            "Worst left out": score(own.answered(*(x for x in replies if x.author != WORST))),
            "All trusted alike": score(own.answered(*(signed(x, "") for x in replies))),
            "Worst identified": max(WRONG, key=lambda name: rates[name].rate) == WORST,
            "Intervals cover": np.mean([rates[x].low <= WRONG[x] <= rates[x].high for x in WRONG]),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    paths = [path for path in sorted(options.folder.iterdir()) if path.stem in options.sets]
    runs = pd.DataFrame(
        x for path in paths for at in range(options.seeds) for x in measure(path, at)
    )
    gap = runs["Worst left out"] - runs["Weighed"]
    table = runs.assign(**{"Runs within 0.03": gap <= 0.03}).groupby("", sort=False).mean()
    title = f"Mean ARI, and shares of runs, on {len(paths)} sets with {options.seeds} seeds"
    print_table(title, ["", *table.columns], table.itertuples())
