"""Cluster a file of each sort with an installed `tpc`, such as the bundle's.

python -m tests.end_to_end.installed dist/tpc-gui

A bundle holds only the modules that its builder saw, and most readers import theirs late.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import networkx
import pandas as pd
import pyreadstat
from PIL import Image
from scipy.io import savemat

from tests.data.encoding.tiny_models import PICTURE_FILES, TEXT_FILES, written
from tests.data.made_cells import write_cells
from tests.storage.helpers import trees, write_csv

HEIC = Path(__file__).parents[1] / "data/encoding/red_over_blue.heic"


def trials():
    """Each writes its files in the working folder, and gives the arguments of `tpc run`."""
    table = pd.read_csv(write_csv(Path("trees.csv"), trees()))
    pyreadstat.write_sav(table, "trees.sav")
    table.to_parquet("trees.parquet")
    table.to_excel("trees.xlsx", index=False)
    table.replace("sand", "sablé, très sec").to_csv("latin.csv", index=False, encoding="cp1252")
    for name in ("trees.sav", "trees.parquet", "trees.xlsx", "latin.csv"):
        yield f"{name} --truth class"

    numbers = table[["height", "girth", "lean"]]
    savemat("trees.mat", {"X": numbers.to_numpy(), "y": table.index % 3})
    yield "trees.mat --truth y"
    head = ["@relation trees", *(f"@attribute {name} numeric" for name in numbers)]
    head += ["@attribute class {ash,birch,cedar}", "@data", ""]
    rows = table[[*numbers, "class"]].to_csv(header=False, index=False)
    Path("trees.arff").write_text("\n".join(head) + rows)
    yield "trees.arff --truth class"

    graph = networkx.ring_of_cliques(3, 10)
    networkx.set_node_attributes(graph, {node: f"k{node // 10}" for node in graph}, "class")
    networkx.write_graphml(graph, "cliques.graphml")
    yield "cliques.graphml --truth class"
    write_cells("cells.h5ad")
    yield "cells.h5ad --truth cell_type"

    for sort in ("heic", "png"):
        Path("album", sort).mkdir(parents=True)
    for at in range(6):
        shutil.copy(HEIC, f"album/heic/{at}.heic")
        Image.new("RGB", (32, 32), (0, 200 + at, 0)).save(f"album/png/{at}.png")
    yield "album --truth folder --folders"
    written(Path("picture-model"), PICTURE_FILES)
    yield "album --truth folder --model picture-model"

    texts = [
        (f"{'a b c d' if at % 2 else 'e f g h'} " * (2 + at), f"k{at % 2}") for at in range(30)
    ]
    write_csv(Path("texts.csv"), [("text", "class"), *texts])
    yield "texts.csv --truth class"
    written(Path("text-model"), TEXT_FILES)
    yield "texts.csv --truth class --model text-model"


def main(commands):
    tpc = shutil.which("tpc", path=commands.resolve())
    with tempfile.TemporaryDirectory() as work, chdir(work):
        bare = {"HOME": work, "PATH": "", "LANG": "C.UTF-8"} if os.name == "posix" else None
        for at, line in enumerate(trials()):
            command = [tpc, "run", *line.split(), "--budget", "20", "--out", f"out-{at}"]
            done = subprocess.run(command, env=bare, capture_output=True, text=True)
            complaints = ("Traceback", "Warning", "could not be read")
            assert not done.returncode and not any(x in done.stderr for x in complaints), done
            ari = json.loads(Path(f"out-{at}/report.json").read_bytes())["ari"]
            print(f"{line}: ARI {ari:.2f}", flush=True)
            assert ari > 0.9


if __name__ == "__main__":
    main(Path(sys.argv[1]))
