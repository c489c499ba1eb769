"""A small file of every kind of data, with items of three classes. Each seed gives other items."""

import csv

import numpy as np
from PIL import Image

from tests.data.made_cells import write_cells

CLASSES = ("cone", "razor", "scallop")
TOPICS = (
    "card lost stolen blocked replace frozen wallet",
    "refund shop returned purchase money back waiting",
    "transfer abroad fee rate currency bank arrive",
)
STEPS = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def write_items(path, n, seed, header, cells):
    """`cells` is given a random generator and the item's class."""
    random = np.random.default_rng(seed)
    rows = ([f"s{seed}{at:02}", *cells(random, at % 3), CLASSES[at % 3]] for at in range(n))
    return write_rows(path.with_suffix(".csv"), [["id", *header, "class"], *rows])


def table(path, n, seed):
    def cells(random, kind):
        length, width = random.normal([(20, 8), (30, 8), (25, 15)][kind], 2.5).round(2)
        beach, day = random.choice(["north", "south", ""]), random.integers(1, 29)
        return length, width, beach, f"2024-0{1 + kind}-{day:02}"

    return write_items(path, n, seed, ["length", "width", "beach", "found"], cells)


def texts(path, n, seed):
    def cells(random, kind):
        words = random.choice(f"{TOPICS[kind]} please help <b> =1".split(), 7)
        return " ".join(words) * (random.random() > 0.05), random.choice(["mail", "chat"])

    return write_items(path, n, seed, ["message", "channel"], cells)


def curves(path, n, seed):
    def cells(random, kind):
        return random.normal(np.sin((1 + kind) * np.linspace(0, 6, 32)), 0.2).round(2)

    return write_items(path, n, seed, [f"t{at}" for at in range(32)], cells)


def survey(path, n, seed):
    def cells(random, kind):
        steps = random.normal(np.roll([0, 2, 4], kind), 0.8).round().clip(0, 4).astype(int)
        ticks = (box * (random.random() < 0.2 + 0.3 * kind) for box in ("Bus", "Bike"))
        return *(STEPS[step] for step in steps), *ticks, f"0:{random.integers(10, 60)}:00"

    return write_items(path, n, seed, ["Q1", "Q2", "Q3", "Bus", "Bike", "Time"], cells)


def pictures(path, n, seed):
    random = np.random.default_rng(seed)
    for at in range(n):
        (folder := path / CLASSES[at % 3]).mkdir(parents=True, exist_ok=True)
        pixels = random.integers(0, 120, (12, 12, 3)) + 130 * np.eye(3)[at % 3]
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"s{seed}{at:02}.png")
    return path


def cells(path, n, seed):
    return write_cells(path.with_suffix(".h5ad"), n, seed, embedded=seed % 2)


def network(path, n, seed):
    alike = np.arange(n)[:, None] % 3 == np.arange(n) % 3
    linked = np.triu(np.random.default_rng(seed).random((n, n)) < 0.03 + 0.3 * alike, 1)
    nodes = (f'node [ id {at} label "s{at}" class "{CLASSES[at % 3]}" ]' for at in range(n))
    edges = (f"edge [ source {a} target {b} weight {1 + a % 2} ]" for a, b in np.argwhere(linked))
    path.with_suffix(".gml").write_text("\n".join(["graph [", *nodes, *edges, "]"]))
    return path.with_suffix(".gml")


def matrix(path, n, seed):
    points = np.random.default_rng(seed).normal(3 * np.eye(3)[np.arange(n) % 3])
    distances = np.linalg.norm(points[:, None] - points, axis=2).round(2)
    ids = [f"s{seed}{at:02}" for at in range(n)]
    rows = ([id_, *row] for id_, row in zip(ids, distances, strict=True))
    return write_rows(path.with_suffix(".csv"), [["", *ids], *rows])


MAKERS = (table, texts, pictures, curves, cells, survey, network, matrix)
