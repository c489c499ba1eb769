"""What a picture shows, as numbers from a pretrained model."""

import json

import numpy as np
from PIL import Image

from tpc_gui.data.encoding.network import Network, loading, packed
from tpc_gui.data.encoding.picture_files import Scale, upright
from tpc_gui.data.encoding.pretrained import files_of


class PictureModel:
    """A loaded model. It sees all of each picture, squeezed into a square.

    Its makers crop to the middle, which hides from the model a part of what the person judges by.
    """

    dtype = np.dtype(np.float16)

    def __init__(self, model: str) -> None:
        files = files_of(model, "pictures")
        with loading(model):
            recipe = json.loads(files.preparation.read_bytes())
            size = recipe.get("crop_size") or recipe["size"]
            self._side = size if isinstance(size, int) else min(size.values())
            self._resampling = Image.Resampling(recipe.get("resample", Image.Resampling.BICUBIC))
            self._mean, self._spread = (
                255 * np.array(recipe[key], np.float32).reshape(-1, 1, 1)
                for key in ("image_mean", "image_std")
            )
            self._network = Network(files)
            self.shape = self._embedding(Image.new("RGB", (1, 1))).shape[1:]
        self.identity = f"{files.identity} of the whole picture"

    def summary(self, path: str, scale: Scale) -> bytes:
        """The picture's embedding. Empty if it cannot be read."""
        picture = upright(path, self._side, scale)
        return packed(self._embedding(picture))[0] if picture else b""

    def describe(self, embeddings: np.ndarray) -> np.ndarray:
        return embeddings.astype(np.float32)

    def _embedding(self, picture: Image.Image) -> np.ndarray:
        square = picture.resize((self._side, self._side), self._resampling)
        planes = np.moveaxis(np.asarray(square, np.float32), -1, 0)
        (output,) = self._network.run(pixel_values=((planes - self._mean) / self._spread)[None])
        if output.ndim == 2:  # A transformer's first token stands for the whole picture.
            output = output[0]
        return output.reshape(len(output), -1).mean(axis=1)[None]
