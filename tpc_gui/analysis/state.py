"""The inputs of an analysis. Everything else is derived from them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from tpc_gui.core.answers import Answer, Pair

if TYPE_CHECKING:
    from tpc_gui.data.dataset import Dataset

Method = Literal["guided", "paper"]


@dataclass(frozen=True)
class Settings:
    """None leaves the choice to the method."""

    method: Method = "guided"
    kernel: str | None = None
    neighbours: int = 10
    width: float = 1.0
    """The Gaussian kernel's width, as a multiple of the median distance."""
    s: int | None = None
    m: int | None = None
    pair_fraction: float | None = None
    clusters: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Plan:
    """Pairs to ask before the method's own: a check of the result, or pairs the user picked."""

    purpose: Literal["check", "focus"]
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class Analysis:
    dataset: "Dataset"
    settings: Settings = Settings()
    answers: tuple[Answer, ...] = ()
    names: tuple[tuple[int, str], ...] = ()
    """(row, name): the cluster that holds the row bears the name, however it is numbered."""
    plan: Plan | None = None

    def answered(self, *answers: Answer) -> "Analysis":
        return replace(self, answers=self.answers + answers)

    def with_settings(self, **changes: object) -> "Analysis":
        return replace(self, settings=replace(self.settings, **changes))  # type: ignore[arg-type]
