"""Random changes to a text, of the sorts that break parsers."""

import re

_EXTREMES = """
0 1 2 12 13 -1 -0 007 99 999999 -9 0.5 1e308 -1e308 1e999 1e-320 1e-45 3e38 1e39 1e19 1e160
inf -inf NaN NA ² ٣ １２ 4294967296 18446744073709551616
"""
_SPELLINGS = r"""
? - . .a 0x1F 1_000 1,5 1.234,5 1,234 (12) 12- $3 7% 3kg ½ ①
2024-02-30 0001-01-01 9999-12-31 31/12/99 13/13/13 2024-01-31T25:61:61+99:99 2024-13 2024年1月
1:07:53 -0:00 99999999999999999999:00:00 PT1H P1Y 1h5m 1.5.5h Agree None <5 18-24 65+ 9-1 1-Poor
" "" ' \ # % // { } {} [ ] [] [[ ( ) < > & &amp; &#0; &#xD800; \ud800 \u0000 : ; , | = * =1+1
[1.5,2,3] [1e99,nan,...] {"a":1} null true Total id class label weight source target self é İ 日本
*Vertices *Edges *Matrix *Arcslist @data @attribute @relation graph node edge qid:1 sep=;
"""
NUMBERS = (*_EXTREMES.split(), "", "9" * 400, "9" * 5000)
ODD = (
    *NUMBERS,
    *_SPELLINGS.split(),
    *" \t\n\r\0\x1a\x1f\x85\xa0\u2028\ufeff😀",
    *("1 234", "5 May 2024", "Don't know", "Bus; Bike", "a few words of text"),
)
LONG_RUN = 20_000
"""Enough to show a pattern that takes quadratic time."""
_TOKEN = re.compile(r"([-+]?[\w.]+|.)", re.DOTALL)
_NUMBER = re.compile(r"(?<![\w.])-?\d+(\.\d+)?")
_SEPARATOR = re.compile(r"([,;\t ])")


def mutated(text, chance, others):
    """After one change or a few. Lines may be borrowed from the `others`."""
    for _ in range(chance.choice([1, 1, 1, 1, 2, 2, 4])):
        change = chance.choice([_tokens, _tokens, _numbers, _numbers, _lines, _column, _everywhere])
        text = change(text, chance, others) or text
    return text


def _tokens(text, chance, _):
    tokens = _TOKEN.findall(text) or [""]
    # Most of a format's structure is at its start.
    at = chance.randrange(chance.choice([len(tokens), min(len(tokens), 30)]))
    odd, own = chance.choice(ODD), tokens[at]
    run = chance.choice([odd, own, "".join(tokens[at : at + 2])])[:3]
    changes = [[], [odd], [odd], [odd], [own, odd], [odd, own], [chance.choice(tokens)]]
    tokens[at : at + 1] = [run * LONG_RUN] if chance.random() < 0.08 else chance.choice(changes)
    return "".join(tokens[: at + 1] if chance.random() < 0.06 else tokens)


def _numbers(text, chance, _):
    """This leaves the structure whole, so that the values go further."""
    share, pool = chance.choice([0.02, 0.05, 0.3, 1]), chance.sample(NUMBERS, chance.randint(1, 2))
    return _NUMBER.sub(lambda x: chance.choice(pool) if chance.random() < share else x[0], text)


def _lines(text, chance, others):
    lines = text.split("\n")
    at, to = sorted(chance.randrange(len(lines) + 1) for _ in range(2))
    head, part, tail = lines[:at], lines[at:to], lines[to:]
    borrowed = chance.choice(chance.choice(others).split("\n"))
    changes = (
        head + tail,
        head + part[1:] + tail,
        head + part + part + tail,
        head + part[::-1] + tail,
        head + part[:1] * len(part) + tail,
        [*head, chance.choice([borrowed, chance.choice(ODD)]), *part, *tail],
        [chance.choice([borrowed, chance.choice(ODD)]), *lines],
        lines[: chance.randint(1, 5)],
        lines[1:],
    )
    return chance.choice(["\n"] * 8 + ["\r\n", "\r", "\n\n"]).join(chance.choice(changes))


def _column(text, chance, _):
    """One odd cell is passed over as a slip, so many are needed to reach the parser of a type."""
    rows = [_SEPARATOR.split(line) for line in text.split("\n")]
    at, share = 2 * chance.randrange(max(map(len, rows)) // 2 + 1), chance.choice([0.2, 0.6, 1])
    pool = chance.sample(ODD, chance.choice([1, 2, 4]))
    form = chance.choice(["{odd}", "{odd}", "{own}{odd}", "{odd}{own}", "{own}e300", "{own}e-320"])
    for row in rows[1:]:
        if at < len(row) and chance.random() < share:
            row[at] = form.format(own=row[at], odd=chance.choice(pool))
    return "\n".join(map("".join, rows))


def _everywhere(text, chance, _):
    token = chance.choice(_TOKEN.findall(text) or [" "])
    return text.replace(token, chance.choice(ODD)[:30])
