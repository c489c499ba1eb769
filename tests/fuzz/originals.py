"""Sound files in every format that has a parser of our own, for the fuzzer to spoil."""

import io
import json
import zipfile

import numpy as np
import xlsxwriter

from tests.data import made_files

N = 12
POINTS = np.random.default_rng(0).normal(3 * np.eye(3)[np.arange(N) % 3]).round(2).tolist()
DISTANCES = np.linalg.norm(np.array(POINTS)[:, None] - POINTS, axis=2).round(2).tolist()
LINKS = [(a, (a + step) % N) for a in range(N) for step in (1, 3)]
STEPS = made_files.STEPS


def lines(head, line, foot=""):
    """`line` is given each item's number, from 0."""
    return "\n".join(filter(None, [head, *map(line, range(N)), foot])) + "\n"


def joined(cells, separator=","):
    return separator.join(map(str, cells))


def links(form, start=0):
    return "\n".join(form.format(a + start, b + start, 1 + a % 3) for a, b in LINKS)


def wave(i, n):
    return np.sin((1 + i % 3) * np.linspace(0, 3, n) + i / 9).round(2).tolist()


TEXTS = {
    "quoted.csv": lines(
        'id,x,y,"a note",class',
        lambda i: f'r{i},{joined(POINTS[i][:2])},"one, ""two""\nand {i} more words",{"abc"[i % 3]}',
    ),
    "titled.csv": lines(
        "Report;;\n\nname;size;mass\n;(cm);(kg)",
        lambda i: f"n{i};{i},5;1.{i:03},25",
        "Total;72,0;12.069,0",
    ),
    "aligned.txt": lines("# made up\n# x y z", lambda i: joined(POINTS[i], "   ")),
    "orange.tab": lines(
        "x\ty\tkind\nc\tc\td\n\t\tclass", lambda i: joined([*POINTS[i][:2], "ab"[i % 2]], "\t")
    ),
    "numbers.tsv": lines(
        "price\tshare\tmass\tdebt\tcode",
        lambda i: f"${i},000.50\t{i}%\t{i}.5 kg\t({i})\t{999 if i % 5 == 0 else i}",
    ),
    "dates.csv": lines(
        "iso;short;named;long",
        lambda i: (
            f"2024-01-{i + 1:02}T10:{i:02}:00+01:00;{i + 9}/3/24;May {i + 1}, 2021;"
            f"Montag, {i + 1}. März 2024 um 9:15 MEZ"
        ),
    ),
    "durations.csv": lines(
        "clock,worded,iso,pandas",
        lambda i: f"{i}:07:53,{i}h 5m,PT{i}M3S,{i} days 01:02:03",
    ),
    "scales.csv": lines(
        "view,grade,age,pay",
        lambda i: (
            f"{STEPS[i % 5]},{('1 - Poor', 2, '3 - Good')[i % 3]},"
            f"{('Under 18', '18-24', '25-64', '65+')[i % 4]},"
            f"{('<$10k', '$10k-$20k', '>$20k')[i % 3]}"
        ),
    ),
    "ticks.csv": lines(
        "Respondent ID,How do you travel?,,Why?\n,Bus,Bike,Response",
        lambda i: (
            f"{i + 100},{'Bus' * (i % 2)},{'Bike' * (i % 3 > 0)},"
            + joined(["Cost", "Speed", "Health"][i % 2 : i % 3 + 2], ";")
        ),
    ),
    "qualtrics.csv": lines(
        "ResponseId,Q1,Q2\nResponse ID,Do you like it?,How old are you?\n"
        + joined(['"{""ImportId"":""QID""}"'] * 3),
        lambda i: f"R_{i},{STEPS[i % 5]},{20 + i}",
    ),
    "curves.csv": lines(
        joined(["label", *(f"t{at}" for at in range(26))]), lambda i: joined([i % 3, *wave(i, 26)])
    ),
    "spectra.csv": lines(
        joined(["name", *range(400, 660, 10)]), lambda i: joined([f"n{i}", *wave(i, 26)])
    ),
    "ragged.txt": lines("", lambda i: joined(wave(i, 24 + i % 4), " ")),
    "lists.csv": lines("id,vector", lambda i: f'{i},"{POINTS[i]}"'),
    "records.jsonl": lines(
        "",
        lambda i: json.dumps(
            {"id": i, "at": {"x": POINTS[i][0]}, "is": "ab"[i % 2], "v": wave(i, 8)}
        ),
    ),
    "records.json": json.dumps([{"x": x, "y": [y], "z": z > 1} for x, y, z in POINTS], indent=0),
    "square.csv": lines(
        joined(["", *(f"n{i}" for i in range(N))]), lambda i: joined([f"n{i}", *DISTANCES[i]])
    ),
    "lower.txt": lines("", lambda i: joined(DISTANCES[i][: i + 1], " ")),
    "upper.tsv": lines("", lambda i: joined([f"n{i}", *DISTANCES[i][i:]], "\t")),
    "phylip.dist": lines(str(N), lambda i: joined([f"n{i}", *DISTANCES[i][:i]], " ")),
    "orange.dst": lines(
        f"{N} row_labels", lambda i: joined([f"n{i}", *DISTANCES[i][: i + 1]], "\t")
    ),
    "links.csv": "source,target,weight\n" + links("n{},n{},{}"),
    "links.edges": links("{} {} {}"),
    "pajek.net": lines(
        f"*Network n\n*Vertices {N}",
        lambda i: f'{i + 1} "n {i}" 0.1 0.2 box size {i}',
        "*Edges\n" + links("{} {} {}", 1) + "\n*Arcslist\n1 2 3",
    ),
    "matrix.paj": lines(
        f"*Vertices {N}\n*Matrix",
        lambda i: joined([int(x < 3) for x in DISTANCES[i]], " "),
        f"*Partition kind\n*Vertices {N}\n" + "1\n2\n" * (N // 2),
    ),
    "network.gml": lines(
        'Creator "x"\ngraph [\ndirected 1',
        lambda i: f'node [ id {i} label "n{i}" at [ x {POINTS[i][0]} ] ]',
        links("edge [ source {} target {} value {} ]") + "\n]",
    ),
    "network.graphml": lines(
        '<?xml version="1.0" encoding="latin-1"?>\n<graphml>\n'
        '<key id="x" for="node" attr.name="x" attr.type="double"><default>1</default></key>\n'
        '<key id="w" for="edge" attr.name="weight"/>\n<graph edgedefault="directed">',
        lambda i: f'<node id="{i}"><data key="x">{POINTS[i][0]}</data></node>',
        links('<edge source="{}" target="{}"><data key="w">{}</data></edge>')
        + "\n</graph></graphml>",
    ),
    "dense.arff": lines(
        "@relation r\n@attribute x integer\n@attribute 'y z' real\n@attribute class {a,'b c'}\n"
        "@attribute s string\n@data",
        lambda i: f"{joined(POINTS[i][:2])},{('a', repr('b c'))[i % 2]},s{i % 3},{{2}} % weighed",
    ),
    "sparse.arff": lines(
        "@relation r\n@attribute x real\n@attribute y real\n@attribute class {a,b}\n@data",
        lambda i: f"{{{i % 2} {POINTS[i][0]},2 {'ab'[i % 2]}}}",
    ),
    "rows.libsvm": lines("", lambda i: f"{i % 3} 1:{POINTS[i][0]} {2 + i}:{POINTS[i][1]}"),
}
ANSWERS = lines("a,b,answer,by", lambda i: f"s0{i:02},s0{i + 3:02},{'sd?'[i % 3]},{'AB'[i % 2]}")
TAGS = lines("id,group", lambda i: f's0{i:02},"Group, {i % 3}"')
NAMES = lines("# names", "Name {}".format)
QUERIES = (
    'length>20 -beach:north found:2024-01 "s001" s0* width <= 8.5',
    'Q1>=Agree Bus=Bus Time<0:30:00 *gree Bike=""',
    'message:card -"money back" chan* channel=mail',
)


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def xlsx():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet, clock = book.add_worksheet(), book.add_format({"num_format": "[h]:mm:ss"})
        sheet.write_row(0, 0, ["site", "x", "y", "time", "day"])
        for i in range(N):
            sheet.write_row(i + 1, 1, POINTS[i][:2])
            sheet.write(i + 1, 3, i / 7, clock)
            sheet.write(i + 1, 4, 45000 + i, book.add_format({"num_format": "yyyy-mm-dd"}))
        for top in range(1, N, 4):
            sheet.merge_range(top, 0, top + 3, 0, f"site {top}")
    return unzipped(data.getvalue())


def ods():
    def row(i):
        cell = '<table:table-cell office:value-type="float" office:value="{}" {}/>'
        first = cell.format(i, 'table:number-rows-spanned="2" table:number-columns-spanned="1"')
        rest = cell.format(POINTS[i][0], 'table:number-columns-repeated="2"')
        first = "<table:covered-table-cell/>" if i % 2 else first
        return f'<table:table-row table:number-rows-repeated="1">{first}{rest}</table:table-row>'

    spaces = (
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table")
    )
    content = lines(
        f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
        '<table:table table:name="One">',
        row,
        "</table:table></office:spreadsheet></office:body></office:document-content>",
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
