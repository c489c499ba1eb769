"""What a picture shows, as numbers from a pretrained model."""

import json

import numpy as np
from PIL import Image

from tpc_gui.data.encoding.network import Network, loading, packed
from tpc_gui.data.encoding.picture_files import Scale, upright
from tpc_gui.data.encoding.pretrained import files_of


class PictureModel:
    """A loaded model. It sees the middle of each picture, prepared as its makers say."""

    dtype = np.dtype(np.float16)

    def __init__(self, model: str) -> None:
        files = files_of(model, "pictures")
        with loading(model):
            recipe = json.loads(files.preparation.read_bytes())
            self._shorter = _side(recipe["size"])
            self._side = _side(recipe.get("crop_size") or recipe["size"])
            self._resampling = Image.Resampling(recipe.get("resample", Image.Resampling.BICUBIC))
            self._mean, self._spread = (
                255 * np.array(recipe[key], np.float32).reshape(-1, 1, 1)
                for key in ("image_mean", "image_std")
            )
            self._network = Network(files)
            self.shape = self._embedding(Image.new("RGB", (1, 1))).shape[1:]
        self.identity = files.identity

    def summary(self, path: str, scale: Scale) -> bytes:
        """The picture's embedding. Empty if it cannot be read."""
        picture = upright(path, self._shorter, scale)
        return packed(self._embedding(picture))[0] if picture else b""

    def describe(self, embeddings: np.ndarray) -> np.ndarray:
        return embeddings.astype(np.float32)

    def _embedding(self, picture: Image.Image) -> np.ndarray:
        planes = np.moveaxis(np.asarray(self._middle(picture), np.float32), -1, 0)
        (output,) = self._network.run(pixel_values=((planes - self._mean) / self._spread)[None])
        if output.ndim == 2:  # A transformer's first token stands for the whole picture.
            output = output[0]
        return output.reshape(len(output), -1).mean(axis=1)[None]

    def _middle(self, picture: Image.Image) -> Image.Image:
        """Resized and then cropped, in one step: a panorama would be huge in between."""
        size = np.array(picture.size)
        resized = size * self._shorter // size.min()
        corner = (resized - self._side) // 2
        box = np.array([corner, corner + self._side]) * size / resized
        return picture.resize((self._side,) * 2, self._resampling, tuple(box.ravel().tolist()))


def _side(size: int | dict[str, int]) -> int:
    return size if isinstance(size, int) else min(size.values())
