"""Names for the groups that have none yet, made of what sets each apart."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from tpc_gui.analysis.document.groups import NUMBERED, Group, Groups
from tpc_gui.data.kinds.traits import Term

SHORT = 30
"""Characters."""
STILL_APT = 0.6
"""A name stays while its best term has this share of the score of the best that there is."""
STEM = 4

Name = tuple[str, ...]
"""The texts of its terms."""


@dataclass(frozen=True)
class Suggestions:
    """By group id. They are only ever shown: no statement, file or export holds one as a name."""

    by_id: Mapping[int, str] = field(default_factory=dict)

    def of(self, group: Group) -> str:
        """Empty for a group that has a name, or nothing to be named by."""
        # By its title, since in an outline an unnamed subgroup bears its parent's name.
        return self.by_id.get(group.id, "") if group.title.endswith(_numbered(group)) else ""

    def title(self, group: Group) -> str:
        return self.of(group) or group.title

    def caption(self, group: Group) -> str:
        """Such as "7 · atm, cash". Messages and exports go by the number, so lists show it."""
        if suggestion := self.of(group):
            return f"{group.title.removesuffix(_numbered(group))}{group.number} · {suggestion}"
        return group.title

    def mention(self, group: Group) -> str:
        """For a sentence: "Group 7 (atm, cash)"."""
        return f"{group.title} ({self.of(group)})" if self.of(group) else group.title

    def within(self, sentence: str, groups: Iterable[Group]) -> str:
        """With a `mention` in place of each of these groups' titles."""
        mentions = {group.title: self.mention(group) for group in groups}
        return re.sub(r"Group \d+", lambda title: mentions.get(title[0], title[0]), sentence)

    def captions(self, groups: Groups) -> list[str]:
        """For each cluster. No two are alike."""
        named = zip(groups.clusters, groups.names, strict=True)
        return [self.caption(group) if self.of(group) else name for group, name in named]


def suggest(
    terms: Sequence[Sequence[Term]], earlier: Sequence[Name] = (), given: Iterable[str] = ()
) -> list[Name]:
    """A name for each list of terms, unlike the others and the `given` ones, or else ().

    Each keeps its `earlier` name while that is apt. Then the best marked choose first.
    """
    taken = {_gist(name.split(", ")) for name in given}
    names: list[Name] = [()] * len(terms)
    order = sorted((at for at, x in enumerate(terms) if x), key=lambda at: -terms[at][0].score)
    kept = [(at, [earlier[at]]) for at in order if earlier and _is_apt(earlier[at], terms[at])]
    for at, options in (*kept, *((at, _options(terms[at])) for at in order)):
        if not names[at]:
            names[at] = next((name for name in options if _gist(name) not in taken), ())
            taken.add(_gist(names[at]))
    return names


def _numbered(group: Group) -> str:
    return f"Group {group.number}"


def _gist(name: Iterable[str]) -> frozenset[str]:
    return frozenset(map(str.casefold, name))


def _is_apt(name: Name, terms: Sequence[Term]) -> bool:
    scores = [term.score for term in terms if term.text in name]
    return len(scores) >= len(name) > 0 and max(scores) >= STILL_APT * terms[0].score


def _options(terms: Sequence[Term]) -> Iterator[Name]:
    """The best term with the next that keeps the name short, or alone; then any two."""
    texts = [term.text for term in terms if not NUMBERED.fullmatch(term.text)]
    pairs = [pair for pair in combinations(texts, 2) if not _same_stem(*pair)]
    yield from (pair for pair in pairs if pair[0] == texts[0] and len(", ".join(pair)) <= SHORT)
    yield from ((text,) for text in texts[:1])
    yield from pairs


def _same_stem(a: str, b: str) -> bool:
    """As "charge" and "charged" have."""
    shorter = min(len(a), len(b))
    stem = max(shorter - 2, min(shorter, STEM))
    return a == b or (" " not in a + b and a[:stem] == b[:stem])
