"""Answers in words, compared without regard to case, accents, punctuation or gender."""

import re
from functools import lru_cache
from unicodedata import combining, normalize

_NO_ANSWERS = """
    don't know|dont know|do not know|I don't know|I do not know|dk|not sure|I'm not sure|unsure|
    unknown|can't say|cannot say|can't choose|can't remember|no opinion|no idea|no answer|
    no response|not answered|not asked|not stated|no data|not applicable|does not apply|
    doesn't apply|inapplicable|n/a|na|prefer not to say|prefer not to answer|rather not say|
    prefer not to disclose|I prefer not to say|I prefer not to answer|I'd rather not say|
    I would rather not say|decline to answer|declined|refused|refusal|skipped|missing|
    weiß nicht|weiß ich nicht|ich weiß nicht|keine Angabe|k. A.|keine Antwort|keine Meinung|
    nicht zutreffend|kann ich nicht beurteilen|verweigert|unbekannt|
    ne sais pas|ne sait pas|je ne sais pas|nsp|sans opinion|sans avis|sans objet|sans réponse|
    non concerné|ne se prononce pas|je préfère ne pas répondre|refus|
    no sé|no lo sé|no sabe|no contesta|no responde|ns|nc|no aplica|no procede|sin opinión|
    prefiero no decirlo|prefiero no responder|prefiero no contestar|
    não sei|não sabe|não respondeu|não se aplica|sem opinião|prefiro não dizer|
    prefiro não responder|non so|non saprei|non risponde|non applicabile|preferisco non rispondere|
    weet niet|weet ik niet|geen mening|geen antwoord|n.v.t.|niet van toepassing|zeg ik liever niet|
    не знаю|затрудняюсь ответить|нет ответа|不知道|不清楚|不适用|わからない|分からない|無回答
"""


@lru_cache(maxsize=4096)
def fold(phrase: str) -> str:
    plain = "".join(x for x in normalize("NFKD", phrase.casefold()) if not combining(x))
    plain = re.sub(r"(?<=\w)(\([aeo]\)|[/·][aeo]\b)", "", plain)  # satisfait(e), satisfecho/a
    return " ".join(re.sub(r"(?<=\w{3})[aeo]+$", "", word) for word in re.findall(r"\w+", plain))


def alternatives(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split("|")]


def is_no_answer(cell: str) -> bool:
    """Such as "Don't know", also behind its code ("99 - Refused") or joined to another."""
    label = re.sub(r"^[\W\d]+", "", cell)
    parts = re.split(r"(?<=\w\w) ?[/,(]| - | or ", label)
    return fold(label) in _FOLDED or all(fold(part) in _FOLDED for part in parts)


_FOLDED = frozenset(map(fold, alternatives(_NO_ANSWERS)))
