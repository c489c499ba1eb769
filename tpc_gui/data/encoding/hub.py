"""Downloads from the Hugging Face Hub: the one place where the application uses the network."""

import threading
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any
from urllib.request import getproxies

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled, Progress
from tpc_gui.data.encoding import pretrained
from tpc_gui.data.encoding.pretrained import CONFIG, NETWORKS, OFFERS, PREPARATION, WEIGHTS

STEP = "Downloading the model"
OTHERWISE = "or choose a folder that holds the model"


def download(model: str, progress: Progress) -> None:
    """Fetch a model into the Hub's usual cache, unless it is there or is a folder."""
    pretrained.require_installed()
    if pretrained.is_folder(model) or pretrained.is_cached(model):
        return
    # The transfer reports rarely, and not at all while it waits for the network. It has a thread
    # of its own so that Cancel need not wait for it, nor quitting.
    transfer = _Transfer(model)
    threading.Thread(target=transfer.run, daemon=True).start()
    try:
        while not wait([transfer.result], timeout=0.1).done:
            progress(STEP, transfer.share)
    finally:
        transfer.abandoned = True
    transfer.result.result()


class _Transfer:
    def __init__(self, model: str) -> None:
        self.model = model
        self.share = 0.0
        self.abandoned = False
        self.result: Future[None] = Future()

    def run(self) -> None:
        try:
            self._fetch_all()
        except Exception as error:
            self.result.set_exception(InputError(_explained(self.model, error)))
        else:
            self.result.set_result(None)

    def _fetch_all(self) -> None:
        from huggingface_hub import constants

        constants.HF_HUB_DISABLE_XET = True  # That transport cannot be stopped from its bar.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        offer = OFFERS.get(self.model)
        if self._fetch_first(*([PREPARATION[offer.sort]] if offer else PREPARATION.values())):
            config = self._fetch_first(CONFIG)
            weights = [WEIGHTS] if config and pretrained.graph_for(config) else []
            if self._fetch_first(*weights, *NETWORKS):
                return
        raise InputError(
            f"The Hugging Face Hub has no {self.model} that can be run. {pretrained.requirements()}"
        )

    def _fetch_first(self, *names: str) -> Path | None:
        """None if the model has none of these files."""
        from huggingface_hub import errors

        for name in names:
            try:
                return self._fetch(name)
            except errors.RemoteEntryNotFoundError:
                continue
            except errors.LocalEntryNotFoundError as error:
                # Its cause is the news. A mirror of the Hub says only 404 of a missing file.
                cause = error.__cause__ or error
                if (
                    not isinstance(cause, errors.HfHubHTTPError)
                    or cause.response.status_code != 404
                ):
                    raise cause from None
        return None

    def _fetch(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        transfer = self

        class Bar(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})

            def update(self, n: Any = 1) -> None:
                if transfer.abandoned:
                    raise Cancelled
                self.n += n
                if name in (*NETWORKS, WEIGHTS) and self.total:
                    transfer.share = self.n / self.total

        revision = OFFERS[self.model].revision if self.model in OFFERS else None
        return Path(hf_hub_download(self.model, name, revision=revision, tqdm_class=Bar))


def _explained(model: str, error: Exception) -> str:
    from huggingface_hub import errors

    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, errors.GatedRepoError):
        return (
            f"{model} is gated: its makers give it only to those who accept their terms. Accept "
            f"them on its page of the Hugging Face Hub and set HF_TOKEN to your token, {OTHERWISE}."
        )
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return f"“{model}” is no folder, and no public model on the Hugging Face Hub. Check it."
    if isinstance(error, OSError) and error.strerror:
        return (
            f"{model} could not be saved: {error.strerror}. Make room in your home folder, or set "
            "HF_HOME to another one."
        )
    failed = f"{model} could not be downloaded"
    if isinstance(error, errors.HfHubHTTPError):
        answer = f"{error.response.status_code} {error.response.reason_phrase}"
        return f"{failed}: the Hugging Face Hub answered “{answer}”. Try again later, {OTHERWISE}."
    if isinstance(error, errors.OfflineModeIsEnabled):
        return f"{failed}: HF_HUB_OFFLINE keeps this program offline. Unset it, {OTHERWISE}."
    # A proxy's address may hold a password, and the client's errors quote it.
    if proxy := getproxies().get("https") or getproxies().get("all"):
        sort, cure = "", "Check HTTPS_PROXY and ALL_PROXY"
        if proxy.lower().startswith("socks"):
            sort = "SOCKS "
            cure = "Check that its address starts with socks5:// and that socksio is installed"
        return f"{failed} through this computer's {sort}proxy. {cure}, {OTHERWISE}."
    return (
        f"{failed}: this computer seems to be offline, or the Hugging Face Hub is out of reach "
        f"({error}). Try again, {OTHERWISE}."
    )
