"""Finds the scale in words that some answers belong to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tpc_gui.data.inference.phrases import alternatives, fold
from tpc_gui.data.inference.scale_words import DEGREES, IDIOMS, LANGUAGES, VERBS, Language

_FILLERS = "the day days week month year time times once und con est"


@dataclass(frozen=True)
class Ladder:
    names: tuple[str, ...]
    """The usual name of each rung."""
    rungs: dict[str, int]
    """By folded name."""
    always: frozenset[int]
    """The rungs that count even if nobody chose them."""

    def rank(self, name: str) -> float | None:
        return self.rungs.get(fold(name))

    def steps(self, names: Sequence[str]) -> tuple[str, ...]:
        typed = {self.rungs[fold(name)]: name for name in reversed(names)}
        return tuple(typed.get(x, self.names[x]) for x in sorted(self._counted(set(typed))))

    def _counted(self, used: set[int]) -> set[int]:
        return used | self.always


class TwoSided(Ladder):
    """On each side of the middle: the utmost, a strong, the plain and a mild degree."""

    def _counted(self, used: set[int]) -> set[int]:
        utmost, strong, plain, _, middle = range(5)
        side = {min(rung, 2 * middle - rung) for rung in used} - {middle}
        if len(side) < 2:  # The usual scale has two steps on each side.
            side.add(plain if side & {utmost, strong} else strong)
        return {*side, middle, *(2 * middle - rung for rung in side)}


def ladders_for(names: Sequence[str]) -> Iterator[Ladder]:
    """Those that have a rung for every one of the names."""
    folded = set(map(fold, names))
    yield from (ladder for ladder in _ladders() if folded <= ladder.rungs.keys())
    # The quality is what all the names have in common.
    shared = set.intersection(*(set(name.split()) for name in folded))
    quality = " ".join(word for word in names[0].lower().split() if fold(word) in shared)
    for degrees in DEGREES if quality else ():
        if folded <= (ladder := _ladder(degrees.replace("_", quality))).rungs.keys():
            yield ladder


@cache
def grading_words() -> frozenset[str]:
    """Words that suggest a degree of something."""
    phrases = [*(name for ladder in _ladders() for name in ladder.rungs), "least most"]
    words = {word for phrase in phrases for word in phrase.split() if len(word) > 2}
    return frozenset(words - set(fold(_FILLERS).split()))


@cache
def _ladders() -> list[Ladder]:
    found = []
    for language in LANGUAGES:
        found += [_two_sided(language, *pair.split(";")) for pair in language.opposites.split(".")]
        found += map(_ladder, filter(None, language.ladders.split(".")))
    return found


def _two_sided(language: Language, low: str, high: str, middle: str = "") -> Ladder:
    def rung(forms: str, words: list[str]) -> str:
        return "|".join(form.replace("_", x) for x in words for form in alternatives(forms))

    lows, highs = alternatives(low), alternatives(high)
    neither = (
        form.replace("_", first, 1).replace("_", second)
        for form in alternatives(language.middle)
        for a in lows
        for b in highs
        for first, second in ((b, a), (a, b))
    )
    strong = "strongly _|" * (highs[0] in VERBS) + language.strong
    degrees = language.utmost, strong, language.plain, language.mild
    rungs = [
        *(rung(forms, lows) for forms in degrees),
        "|".join(filter(None, [middle, *neither])),
        *(rung(forms, highs) for forms in reversed(degrees)),
    ]
    text = ";".join(rungs)
    for literal, idiom in IDIOMS.items():
        text = text.replace(literal, idiom)
    return _ladder(text, TwoSided)


def _ladder(text: str, sort: type[Ladder] = Ladder) -> Ladder:
    rungs = [rung.strip() for rung in text.split(";")]
    names = [alternatives(rung.removeprefix("?")) for rung in rungs]
    return sort(
        tuple(own[0].capitalize() for own in names),
        {fold(name): place for place, own in enumerate(names) for name in own},
        frozenset(place for place, rung in enumerate(rungs) if not rung.startswith("?")),
    )
