"""The settings to compare."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.methods import METHODS
from tpc_gui.core.settings import MethodName

MOST_RUNS = 2_000


@dataclass(frozen=True)
class Setting:
    """One point of the grid. None is left to the method, or means nothing to it."""

    method: MethodName
    kernel: str | None = None
    s: int | None = None
    m: int | None = None
    budget: int | None = None
    """In a simulation, None asks the whole of a uniform design."""
    wrong: float | None = None
    """None if nothing is simulated."""
    picks: bool = False

    @property
    def uniform(self) -> bool:
        return METHODS[self.method].uniform

    @property
    def condition(self) -> tuple[int | None, float | None]:
        """What is up to the person who answers. Only settings that share it are rivals."""
        return self.budget, self.wrong

    def applied(self, analysis: Analysis) -> Analysis:
        """With this method, kernel and s; and this m, if it had a say in the questions."""
        m = self.m if self.uniform and self.wrong is not None else analysis.settings.m
        return analysis.with_settings(method=self.method, kernel=self.kernel, s=self.s, m=m)

    def is_used_by(self, analysis: Analysis) -> bool:
        return self.applied(analysis).settings == analysis.settings


@dataclass(frozen=True)
class Simulation:
    """How answers are made up from the true classes."""

    budgets: tuple[int, ...]
    wrong: tuple[float, ...] = (0.0,)
    m: tuple[int | None, ...] = (None,)
    picks: bool = False
    """For the methods that have them. The others ask pairs."""
    whole_designs: bool = False
    """Whether a design of a set size is asked to its end, whatever the budgets."""


@dataclass(frozen=True)
class Grid:
    methods: tuple[MethodName, ...]
    kernels: tuple[str | None, ...] = (None,)
    s: tuple[int | None, ...] = (None,)
    seeds: int = 1
    simulation: Simulation | None = None
    """Without one, the settings are judged by the answers already given."""

    def settings(self, pair_fraction: float | None = None) -> list[Setting]:
        """Each once, and in the order given, but for the budgets, which rise."""
        most = MOST_RUNS // self.seeds
        settings = list(islice(self._each(pair_fraction), most + 1))
        if len(settings) > most:
            raise InputError(
                f"This comparison takes more than {MOST_RUNS:,} runs, which is the limit: one for "
                "each seed and each combination of values. Give fewer values or seeds."
            )
        return settings

    def _each(self, pair_fraction: float | None) -> Iterator[Setting]:
        once, simulation = dict.fromkeys, self.simulation
        for choices in product(once(self.methods), once(self.kernels), once(self.s)):
            setting = Setting(*choices)
            if simulation is None:
                yield setting
                continue
            picks = simulation.picks and not setting.uniform
            sizes = once(simulation.m if setting.uniform else [None])
            for m, wrong in product(sizes, once(simulation.wrong)):
                whole = simulation.whole_designs and setting.uniform and (m or pair_fraction)
                for budget in [None] if whole else sorted(set(simulation.budgets)):
                    yield replace(setting, m=m, budget=budget, wrong=wrong, picks=picks)
