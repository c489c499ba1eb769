"""The makers' side of models.py. It runs in an environment with PyTorch, and without tpc_gui.

python makers.py texts|pictures MODEL REVISION ITEMS.json EMBEDDINGS.npy
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np
import torch

BATCH_PICTURES = 16


def texts(model: str, revision: str):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model, revision=revision, device="cpu").encode


def pictures(model: str, revision: str):
    from PIL import Image
    from transformers import AutoModel, BitImageProcessorPil

    # The whole picture, as tpc-gui shows it to the model. The default is to crop it.
    whole = {"size": {"height": 224, "width": 224}, "do_center_crop": False}
    prepare = BitImageProcessorPil.from_pretrained(model, revision=revision, **whole)
    network = AutoModel.from_pretrained(model, revision=revision)

    @torch.inference_mode()
    def embed(paths: list[str]) -> np.ndarray:
        batches = (paths[at : at + BATCH_PICTURES] for at in range(0, len(paths), BATCH_PICTURES))
        inputs = (prepare(list(map(Image.open, batch)), return_tensors="pt") for batch in batches)
        return np.vstack([network(**batch).pooler_output.numpy() for batch in inputs])

    return embed


if __name__ == "__main__":
    sort, model, revision, given, wanted = sys.argv[1:]
    torch.set_num_threads(min(os.cpu_count() or 1, 8))
    items = json.loads(Path(given).read_bytes())
    embed = {"texts": texts, "pictures": pictures}[sort](model, revision)
    embed(items[:2])
    wall, cpu = time.perf_counter(), time.process_time()
    embeddings = embed(items)
    print(time.perf_counter() - wall, time.process_time() - cpu)
    np.save(wanted, embeddings)
