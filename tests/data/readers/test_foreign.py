import gzip
import io
import json
import tarfile
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import tpc_gui.data.load
from tpc_gui.core.errors import InputError
from tpc_gui.data.source import FIRST_EDITION


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def tar(file):
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))


def document(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")


NOTEBOOK = {"cells": [{"cell_type": "code", "source": []}], "nbformat": 4}
BY_CONTENT = [
    ("R data", gzip.compress(b"X\n\0\0\0\3\0\4\3\1" + bytes(40))),
    ("R data", gzip.compress(b"RDX3\nX\n" + bytes(40))),
    ("NetCDF", b"CDF\1" + bytes(40)),
    ("FITS", b"SIMPLE  =                    T".ljust(2880)),
    ("DICOM", bytes(128) + b"DICM\2\0"),
    ("NIfTI", gzip.compress(bytes(344) + b"n+1\0")),
    ("tar archive", written(tar)),
    ("Zstandard", b"\x28\xb5\x2f\xfd" + bytes(20)),
    ("HEIC", b"\0\0\0\x18ftypheic" + bytes(20)),
    ("video", b"\0\0\0\x18ftypmp42" + bytes(20)),
    ("sound", b"RIFF\n\0\0\0WAVEfmt "),
    *(
        ("one picture", written(lambda file, kind=kind: Image.new("L", (2, 2)).save(file, kind)))
        for kind in ("png", "jpeg", "gif", "tiff", "bmp")
    ),
    ("FASTA", ">one, first\r\nACGTAC\r\n>two\r\nGGTTAA\r\n"),
    ("FASTQ", "@r1\nACGT\n+\nIIII\n" * 3),
    ("VCF", "##fileformat=VCFv4.2\n#CHROM\tPOS\n" + "1\t5\n" * 6),
    ("BibTeX", "% Mine\n\n@article{a,\n title={T},\n}\n"),
    ("RIS", "\ufeffTY  - JOUR\nTI  - T\nER  - \n"),
    ("RTF", "{\\rtf1\\ansi\nhello\\par\n}"),
    ("LaTeX", "\\documentclass{article}\nSome words.\nMore words.\n"),
    ("TOML or INI", "[main]\na = 1\nb = 2\n"),
    ("SQL", "-- dump\n" + "INSERT INTO t VALUES (1,2);\n" * 6),
    ("notebook", json.dumps(NOTEBOOK, indent=1)),
    ("notebook", json.dumps(NOTEBOOK)),
    ("GeoJSON", json.dumps({"type": "FeatureCollection", "features": []})),
    ("no list of records", json.dumps([[1, 2], [3, 4]], indent=1)),
    ("no list of records", json.dumps({"a": [1, 2]}, indent=1)),
    ("SVG", '<svg xmlns="x">\n<g/>\n</svg>'),
    ("web page", "\n<HTML>\n<p>Not found</p>\n</HTML>"),
    ("XML", '<?xml version="1.0"?>\n<a>\n</a>'),
    ("markup", "<rows>\n" + '  <row a="1" b="2"/>\n' * 9 + "</rows>\n"),
    ("settings", "".join(f"- name: item{i}\n  size: {i}\n" for i in range(9))),
    ("settings", "".join(f"size{i} = {i}\n" for i in range(9))),
    ("markup", "solid part\n" + "  facet normal 0 0 1\n    outer loop\n    endloop\n" * 4),
    ("program code", "int main() {\n  int a = 1;\n  f(a);\n  return 0;\n}\n"),
]


@pytest.mark.parametrize(("what", "content"), BY_CONTENT, ids=[what for what, _ in BY_CONTENT])
def test_a_format_is_known_by_its_content(read, what, content):
    with pytest.raises(InputError, match=f"^file .*{what}"):
        read(content, "file")


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.docx", written(document), "word processor"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "word processor"),
        ("a.mp3", b"\xff\xfb" + bytes(range(256)), "sound"),
        ("a.md.gz", gzip.compress(b"Some words here.\nAnd some more.\nThe end.\n"), "Markdown"),
        ("a.py", Path(tpc_gui.data.load.__file__).read_bytes(), "source code"),
        ("a.parquet.gz", gzip.compress(b"PAR1\x15" + bytes(30)), "Unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_or_else_by_its_suffix(read, name, content, what):
    with pytest.raises(InputError, match=what):
        read(content, name)


LINES = {
    "sentences": "My card (the blue one) failed {}; why?",
    "dialogue": "Agent: how can I help you with order {}?",
    "quoted": "> you wrote that parcel {} was late",
    "log": "[2024-01-01 10:00:00,123] the disk {} is full",
    "hearts": "<3 loved the show number {}",
    "table": "{},<b>bold</b>,f(x)",
    "ended": "{};x=1;",
    "numbers": "{}.5",
}


@pytest.mark.parametrize("name", ["file", "file.txt", "file.2024"])
@pytest.mark.parametrize("line", LINES.values(), ids=LINES)
def test_lines_of_text_and_tables_are_still_read(read, name, line):
    assert read("".join(line.format(i) + "\n" for i in range(12)), name, header=False).n == 12


def test_under_an_unknown_suffix_only_sentences_are_lines_of_text(read):
    assert read("".join(f"where is my parcel number {i}\n" for i in range(9)), "talk.en").n == 9
    with pytest.raises(InputError, match=r"a \.gcode file"):
        read("G21\nG90\nM3\nG0X1Y2\nG1X3Y4\nM5\n", "part.gcode")


def test_settings_may_stand_above_a_table(read):
    settings = "".join(f"gain{i}={i}\n" for i in range(6))
    assert read(settings + "\na\tb\tc\n" + "1\t2\t3\n2\t5\t1\n" * 2 + "4\t4\t4\n", "run.txt").n == 5


def test_a_table_is_read_whatever_its_name(read):
    assert read("a,b\n" + "1,2\n3,5\n" * 3, "results.r").n == 6


def test_markup_can_be_asked_for_and_saved_projects_still_open(read):
    content = "".join(f"<p>message number {i} here</p>\n" for i in range(9))
    assert read(content, "file.csv", header=False).n == 9
    assert read(content, "file", header=False, separator="\t").n == 9
    assert read(content, "file", header=False, edition=FIRST_EDITION).n == 9
