"""Whether texts are English, from their commonest words and their letters."""

import re
from collections.abc import Sequence

READ_CHARACTERS = 500
FOREIGN_SHARE = 0.15
"""Of the texts. A model of English alone would lump these together, whatever they say."""
ENGLISH_WORDS = (
    "the and to of is are was were be been it this that these with for from on in at by as not "
    "you your my we our they their he she his her has have had can could will would should how "
    "what why when where which who if or but there about"
)
FOREIGN_WORDS = (
    # German, Dutch, Scandinavian and Finnish
    "der das und ist nicht ein eine einen ich sie mit von zu zum auf den dem wird werden kann "
    "keine kein mein meine wie bei oder sehr auch aus im het een niet ik voor zijn geen naar "
    "wordt mijn och att inte jag ett og ikke jeg er til ei ja ole "
    # French, Spanish, Portuguese, Italian and Romanian
    "le les une est pas je vous pour dans avec sur du ce qui mon ne de la el los las del que una "
    "por para con se es en un lo al muy como um uma em da os na ao meu il di che non sono della "
    "nel nu este pe cu "
    # Polish, Czech, Croatian, Hungarian, Turkish, Indonesian, Swahili and Tagalog
    "nie jest za nije az nem egy bir ve bu yang dan tidak untuk dengan ini dari saya ya wa kwa ni "
    "ang ng mga sa"
)
_ENGLISH, _FOREIGN = frozenset(ENGLISH_WORDS.split()), frozenset(FOREIGN_WORDS.split())
_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"\S*[/@]\S*")


def are_english(texts: Sequence[str]) -> bool:
    """Texts that give no sign either way, such as names of products, count as English."""
    return sum(map(_is_foreign, texts)) <= FOREIGN_SHARE * len(texts)


def _is_foreign(text: str) -> bool:
    words = _WORD.findall(_ADDRESS.sub(" ", text[:READ_CHARACTERS].lower()))
    english = sum(word in _ENGLISH for word in words)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    return foreign > english
