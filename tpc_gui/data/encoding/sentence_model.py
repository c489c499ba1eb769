"""What a text means, as numbers from a pretrained model."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tpc_gui.core.parallel import in_turn, run_all, slices
from tpc_gui.core.progress import Progress, within
from tpc_gui.data.encoding.disk_cache import remembered
from tpc_gui.data.encoding.network import Network, loading, packed
from tpc_gui.data.encoding.pretrained import files_of

STEP = "Embedding the texts"
PASSAGE_TOKENS, SHORT_PASSAGE_TOKENS = 256, 128
"""The most that the makers give at once to the English model, and to those on our graph."""
BATCH_TOKENS = 256
BATCH_TEXTS = 512


class SentenceModel:
    """A loaded model. An embedding is the mean over tokens, then over passages, at unit length."""

    def __init__(self, model: str) -> None:
        files = files_of(model, "texts")
        from tokenizers import Tokenizer

        self._most = SHORT_PASSAGE_TOKENS if files.weights else PASSAGE_TOKENS
        with loading(model):
            tokenizer = Tokenizer.from_file(str(files.preparation))
            tokenizer.truncation = tokenizer.padding = None
            self._tokenizer = tokenizer.compile()
            framed = self._tokenizer.encode("a").ids
            bare = self._tokenizer.encode("a", add_special_tokens=False).ids
            start = framed.index(bare[0])
            self._opening, self._closing = framed[:start], framed[start + len(bare) :]
            self._network = Network(files)
            self.width: int = self._run([framed]).shape[1]
        self._identity = f"{files.identity} in passages of {self._most}: "

    def embed(self, texts: Sequence[str], progress: Progress) -> np.ndarray:
        """A float16 row for each text."""

        def compute(positions: list[int]) -> list[bytes]:
            report = within(progress, part, len(texts), STEP)
            return self._compute([batch[position] for position in positions], report)

        embeddings = np.empty((len(texts), self.width), np.float16)
        for part in in_turn(len(texts), BATCH_TEXTS, progress, STEP):
            batch = texts[part]
            found = remembered([self._identity + text for text in batch], compute)
            embeddings[part] = [np.frombuffer(b, np.float16) for b in found]
        return embeddings

    def _compute(self, texts: list[str], progress: Progress) -> list[bytes]:
        # Passages of one length go together: no padding to pay for, or to colour the result.
        by_length: defaultdict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for position, text in enumerate(texts):
            progress(STEP, 0.0)
            for passage in self._passages(text):
                by_length[len(passage)].append((position, passage))
        batches = [
            group[part]
            for length, group in sorted(by_length.items())
            for part in slices(len(group), BATCH_TOKENS // length)
        ]
        means = run_all(lambda batch: self._run([ids for _, ids in batch]), batches, progress, STEP)
        sums = np.zeros((len(texts), self.width), np.float32)
        np.add.at(sums, [position for batch in batches for position, _ in batch], np.vstack(means))
        return packed(sums)

    def _passages(self, text: str) -> list[list[int]]:
        """The tokens in as few runs as fit the model. Being about as long, they weigh alike."""
        ids = np.array(self._tokenizer.encode(text, add_special_tokens=False).ids, np.int64)
        room = self._most - len(self._opening) - len(self._closing)
        runs = np.array_split(ids, -(-len(ids) // room) or 1)
        return [self._opening + run.tolist() + self._closing for run in runs]

    def _run(self, passages: list[list[int]]) -> np.ndarray:
        ids = np.array(passages, np.int64)
        return self._network.run(
            input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=np.zeros_like(ids)
        ).mean(axis=1)
