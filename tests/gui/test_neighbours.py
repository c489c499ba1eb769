import networkx as nx
import numpy as np
import pytest
from PySide6.QtGui import QPainter

from tpc_gui.data.kinds.links import LINKS
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.data.subset import subset
from tpc_gui.gui.widgets.viewers.neighbours import NeighboursViewer

GRAPH = nx.les_miserables_graph()
GRAPH.add_node("Nobody")
NODES = list(GRAPH)
VALJEAN, JAVERT = NODES.index("Valjean"), NODES.index("Javert")


@pytest.fixture(scope="module")
def novel(tmp_path_factory):
    path = tmp_path_factory.mktemp("novel") / "novel.gml"
    nx.write_gml(GRAPH, path)
    return load(Source(str(path)))


def test_each_ego_is_a_part_of_the_network(novel):
    for row, node in enumerate(NODES):
        ego = LINKS.ego(novel, row)
        weights = sorted((link["weight"] for link in GRAPH[node].values()), reverse=True)
        assert ego.name == node and len(ego.neighbours) + ego.more == GRAPH.degree[node]
        assert [GRAPH[node][name]["weight"] for name in ego.neighbours] == weights[:8]
        assert list(ego.weights) == weights[:8]
        among = {frozenset(link) for link in GRAPH.subgraph(ego.neighbours).edges}
        assert {frozenset(ego.neighbours[end] for end in link) for link in ego.links} == among


def test_in_words_and_inside_a_group(novel):
    inside = subset(novel, np.array([VALJEAN, JAVERT]))
    (text,) = LINKS.summary(inside, 0)
    assert text.startswith("Linked to: Cosette (31), Marius (19)") and text.endswith("36 links")
    linked, shared = LINKS.relation(inside, 0, 1)
    assert linked == "Linked, with weight 17"
    assert shared.startswith(f"{len(nx.common_neighbors(GRAPH, 'Valjean', 'Javert'))} neighbours")


def test_names_are_never_the_true_class(tmp_path):
    path = tmp_path / "n.net"
    labels = "".join(f"{i} name{min(i, 9)}\n" for i in range(1, 11))
    path.write_text(f"*Vertices 10\n{labels}*Edges\n1 2\n")
    dataset = load(Source(str(path)))
    assert LINKS.ego(dataset, 0).neighbours == ("name2",)
    assert LINKS.ego(dataset.with_role("label", "truth"), 0).neighbours == ("2",)


@pytest.mark.parametrize(
    ("small", "size", "row", "expected"),
    [
        (False, (600, 300), VALJEAN, ["Cosette (31)", "36 links, 8 shown"]),
        (False, (600, 300), len(NODES) - 1, ["No links"]),
        (False, (150, 60), VALJEAN, ["Cosette", " +3"]),
        (True, (110, 70), VALJEAN, ["Valjean", "Cosette"]),
        (True, (110, 70), len(NODES) - 1, ["Nobody", "No links"]),
    ],
)
def test_labels_lie_apart_and_inside(qtbot, monkeypatch, novel, small, size, row, expected):
    written = []
    monkeypatch.setattr(
        QPainter, "drawText", lambda _, box, __, text: written.append((box.toRect(), text))
    )
    qtbot.addWidget(viewer := NeighboursViewer(small))
    viewer.resize(*size)
    assert viewer.show_preview(LINKS.ego(novel, row))
    viewer.grab()
    assert all(any(part in text for _, text in written) for part in expected)
    for position, (box, _) in enumerate(written):
        assert viewer.rect().adjusted(0, 0, 1, 1).contains(box)
        assert not any(box.intersects(other) for other, _ in written[:position])
