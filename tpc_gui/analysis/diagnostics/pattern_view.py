"""A value for each eigenvector, above its weight. The screen and a file both draw from this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tpc_gui.analysis.diagnostics.patterns import Patterns
from tpc_gui.analysis.presentation.curve import Scale, round_numbers
from tpc_gui.scheme import ACCENT, AXIS, SECOND

ACROSS = "Pattern (eigenvector), strongest first"
WEIGHT = "Weight"
WEIGHTS = Scale(0, 1.15, {0: "0", 1: "1"})
SHADE_OPACITY = 0.09
BAR_WIDTH = 0.7


@dataclass(frozen=True, eq=False)
class PatternView:
    values: np.ndarray
    """The eigenvalues."""
    patterns: Patterns | None = None
    """None until there are clusters."""
    s: int | None = None
    """As it is set, which may be newer than the clusters."""
    carried: bool = False
    """Whether to show, as bars, what each carries of the groups in place of its eigenvalue."""
    selected: int | None = None
    """The number, from 1, of the one that colours the map."""
    window: tuple[float, float] | None = None

    @property
    def title(self) -> str:
        return "How much of the groups each pattern carries" if self.carried else "Spectrum"

    @property
    def label(self) -> str:
        return "Share carried" if self.carried else "Strength (λ)"

    @property
    def numbers(self) -> np.ndarray:
        return np.arange(1, len(self.values) + 1)

    @property
    def cut(self) -> int:
        """Where the line of s stands, or 0 while that is not known."""
        return min(self.s or (self.patterns.s if self.patterns else 0), len(self.values))

    @property
    def used(self) -> int:
        """Those up to the line, unless the method does without the spectrum."""
        return self.cut if self.s or self.weights.any() else 0

    @property
    def caption(self) -> str:
        if self.s:
            return f"s = {self.cut}"
        whole = {0: "none in use", len(self.values): f"all {self.used} in use"}
        return whole.get(self.used, f"automatic s = {self.used}")

    @property
    def weights(self) -> np.ndarray:
        return self.patterns.reliance.weights if self.patterns else np.zeros(len(self.values))

    @property
    def gaps(self) -> tuple[int, ...]:
        return self.patterns.suggestion.gaps if self.patterns and not self.carried else ()

    @property
    def towering(self) -> bool:
        """Whether the first eigenvalue, drawn to scale, would flatten all the others."""
        first, rest = self.values[0], self.values[1:]
        return not self.carried and len(rest) > 1 and first - rest[0] > 2 * np.ptp(rest) > 0

    @property
    def key(self) -> list[tuple[str, str, str]]:
        """A shape, a colour and words for each thing that is drawn."""
        entries = [
            (self.used > 0, "●", ACCENT, "used"),
            (self.cut > 0 and self.used < len(self.values), "●", AXIS, "not used"),
            (self.towering, "▲", ACCENT, "off the scale"),
            (bool(self.gaps), "┊", SECOND, "gap"),
            (bool(self.selected), "╎", AXIS, f"pattern {self.selected}, on the map"),
        ]
        return [entry[1:] for entry in entries if entry[0]]

    @cached_property
    def heights(self) -> np.ndarray:
        if self.carried:
            assert self.patterns and self.patterns.carried is not None
            return self.patterns.carried
        rest = self.values[1:]
        top = rest[0] + 0.15 * np.ptp(rest) if self.towering else np.inf
        return np.minimum(self.values, top)

    @property
    def across(self) -> Scale:
        low, high = self.window or (0, len(self.values) + 1.5)
        ticks = round_numbers(max(low, 0.5), min(high, len(self.values) + 0.5), 1)
        return Scale(low, high, {x: f"{x:.0f}" for x in ticks})

    @property
    def up(self) -> Scale:
        """It fits what is within the window, and leaves room above for the caption."""
        left, right, _ = self.across
        seen = self.heights[max(int(left) - 1, 0) : int(right) + 1]
        low, high = 0.0 if self.carried else float(seen.min()), float(seen.max())
        span = high - low if high - low > 1e-6 * abs(high) else abs(high) or 1.0
        bottom = low - 0.05 * span * (not self.carried)
        top = min(high, self.values[1]) if self.towering else high
        ticks = round_numbers(bottom, max(top, low) + 0.04 * span, span / 6)
        unit, sign = (100, "%") if self.carried else (1, "")
        return Scale(bottom, high + 0.18 * span, {y: f"{y * unit:z,.6g}{sign}" for y in ticks})
