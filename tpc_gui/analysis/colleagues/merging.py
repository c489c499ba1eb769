"""Taking in another copy of the project: what was said there since the two parted."""

from collections import Counter
from collections.abc import Container, Hashable
from dataclasses import dataclass, replace

from tpc_gui.analysis.colleagues.adopting import Adoption
from tpc_gui.analysis.colleagues.authors import Names, colleagues
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import ABSENT, Retract
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.inside import Inside
from tpc_gui.analysis.subgroups.tree import opened
from tpc_gui.core.answers import Answer
from tpc_gui.core.authors.ballots import OWNER, word_of
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import Pick, Reply, asked_about, is_firm, stated
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.wording import count, quote


@dataclass(frozen=True)
class Merged:
    analysis: Analysis
    taken: Counter[str]
    """How many of each sort of thing."""
    left: tuple[str, ...]
    """What was not taken, and why."""

    @property
    def in_words(self) -> str:
        return ", ".join(count(number, sort) for sort, number in self.taken.items() if number)


def merge_copy(
    pipeline: Pipeline, ours: Analysis, theirs: Analysis, name: str, progress: Progress = silent
) -> Merged:
    """`theirs` is matched to the same dataset. Its owner's word comes under `name`."""
    if not (name := Names(ours.log)(name)):
        raise InputError("Give a name for the person whose copy this is.")
    if (None, name) in ours.log.switched_off:
        raise InputError(f"{quote(name)} is switched off. Switch them on, and then merge the copy.")
    shared = _shared(ours.log, theirs.log)
    heard = _answers(ours, theirs.log, shared, name)
    adoption = Adoption(pipeline, heard.analysis, ours.log, theirs.log, shared, name, progress)
    divided = adoption.run()
    analysis, taken = adoption.analysis, heard.taken + adoption.taken
    left = [*heard.left, *adoption.left]
    for their_id, id_ in divided.items():
        inside = opened(pipeline, analysis, pipeline.groups(analysis, progress), id_, progress)
        others = Inside(their_id, inside.dataset).of(theirs)
        inner = merge_copy(pipeline.within(id_), inside.of(analysis), others, name, progress)
        analysis, taken = inside.into(analysis, inner.analysis), taken + inner.taken
        left += [f"{inside.dataset.name}: {line}" for line in inner.left]
    return Merged(analysis, taken, tuple(left))


def _shared(ours: Log, theirs: Log) -> int:
    """How many statements the two logs start with alike."""
    pairs = enumerate(zip(ours.statements, theirs.statements, strict=False))
    shorter = min(len(ours.statements), len(theirs.statements))
    return next((at for at, (own, other) in pairs if own != other), shorter)


def _answers(ours: Analysis, theirs: Log, shared: int, name: str) -> Merged:
    names, log, left = Names(ours.log), ours.log, Counter[str]()
    known = {word_of(x): at for at, x in enumerate(log.statements) if isinstance(x, Reply)}
    echoes = _echoes(log, theirs, known.keys())
    new, withdrawn, standing = dict[Hashable, Reply](), dict[Hashable, int](), set[Hashable]()
    for at, said in enumerate(theirs.statements):
        if not isinstance(said, Reply) or said.author in echoes:
            continue
        if at < shared or (said.origin == "imported" and word_of(said) in known):
            revoked = at in theirs.taken_back and known[word_of(said)] not in log.retracted
            left["that both copies hold, and only theirs took back, still count here"] += revoked
            continue
        reply = _as_heard(said, names(said.author or name))
        if at in theirs.retracted:
            left["of colleagues who are switched off there"] += at not in theirs.taken_back
            if said.author == OWNER and word_of(reply) in known:
                withdrawn[word_of(reply)] = known[word_of(reply)]
        elif said.origin in ("simulated", "correction"):
            left["that no person gave, such as simulated ones"] += 1
        elif ABSENT in asked_about(said) or (is_firm(said) and _lacks_examples(said)):
            left["about rows that are not here"] += 1
        else:
            standing.add(word_of(reply))
            if word_of(reply) not in known and (stated(reply) or not is_firm(reply)):
                new.pop(word_of(reply), None)  # Its last saying gives its place.
                new[word_of(reply)] = reply
    gone = sorted({at for x, at in withdrawn.items() if x not in standing} - log.taken_back)
    analysis = ours.saying(*[Retract(tuple(gone))] * bool(gone)).answered(*new.values())
    lines = [f"{count(number, 'answer')} {why}." for why, number in left.items() if number]
    lines += [f"The answers of {quote(x)}, which are your own, word for word." for x in echoes]
    return Merged(analysis, Counter(answer=len(new), retraction=len(gone)), tuple(lines))


def _echoes(ours: Log, theirs: Log, known: Container[Hashable]) -> list[str]:
    """Their names for the owner of this copy, if they have merged it into theirs."""
    strangers = dict.fromkeys(colleagues(theirs)).keys() - colleagues(ours)
    replies = [x for x in theirs.statements if isinstance(x, Reply) and x.author in strangers]
    others = {x.author for x in replies if word_of(_as_heard(x, OWNER)) not in known}
    return sorted({x.author for x in replies} - others)


def _as_heard(reply: Reply, author: str) -> Reply:
    """A pick of their check measured other clusters, so here it is an ordinary one."""
    if isinstance(reply, Answer):
        return reply._replace(origin="imported", author=author)
    return replace(reply, origin="imported", author=author, foretold=None)


def _lacks_examples(reply: Reply) -> bool:
    return isinstance(reply, Pick) and bool(reply.groups) and not stated(reply)
