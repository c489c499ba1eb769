import gzip

import networkx as nx
import numpy as np
import pytest

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled
from tpc_gui.data.load import load
from tpc_gui.data.readers.networks import graph as graph_reader
from tpc_gui.data.relations.networks import agreement
from tpc_gui.data.source import Source

WRITERS = {"graphml": nx.write_graphml, "gml": nx.write_gml, "net": nx.write_pajek}
PATH = [[0, 2, 0], [2, 0, 1], [0, 1, 0]]


def saved(graph, folder, form):
    path = folder / f"network.{form}"
    WRITERS[form](graph, path)
    return str(path)


def roles(dataset):
    return {column.name: column.role for column in dataset.columns}


def cells(dataset, name):
    return dataset.column(name).cells(slice(None))


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize("sort", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_random_networks_come_back(tmp_path, form, sort):
    rng = np.random.default_rng(len(form) + len(sort.__name__))
    names = [f"Zoë O'Neil {i}" for i in rng.permutation(25)]
    graph = sort()
    graph.add_nodes_from(names)
    for a, b in rng.integers(20, size=(90, 2)):
        graph.add_edge(names[a], names[b], weight=float(10 ** rng.uniform(-6, 2)))
    given = nx.to_numpy_array(graph, names)
    np.fill_diagonal(given, 0)
    directions = (given > 0).astype(int) + (given.T > 0)
    dataset = load(Source(saved(graph, tmp_path, form)))
    assert dataset.ids(slice(None)) == names
    np.testing.assert_allclose(dataset.similarity.toarray(), (given + given.T) / directions.clip(1))


@pytest.mark.parametrize("form", ["graphml", "gml"])
def test_attributes_are_typed_and_only_describe(tmp_path, form):
    graph = nx.karate_club_graph()
    for node, own in graph.nodes(data=True):
        own.update({"age": 20 + node % 7 / 2, "x": node / 3, "class": "ab"[node % 2]})
    del graph.nodes[3]["age"]
    path = saved(graph, tmp_path, form)
    dataset = load(Source(path))
    expected = {"id": "id", "club": "describing", "age": "describing", "x": "ignored"}
    assert roles(dataset) == expected | {"class": "truth"}
    assert (dataset.column("age").type, dataset.column("age").missing) == ("number", 1)
    assert ["worth trying" in dataset.column(c).reason for c in ("club", "age")] == [True, False]
    table = load(Source(path, kind="table"))
    assert table.similarity is None and [c.name for c in table.features] == ["club", "age"]


def test_agreement_is_assortativity(tmp_path):
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {node: node % 9 for node in graph}, "rank")
    dataset = load(Source(saved(graph, tmp_path, "gml")))
    found = [agreement(dataset.column(name), dataset.similarity) for name in ("club", "rank")]
    club = nx.attribute_assortativity_coefficient(graph, "club")
    assert found == pytest.approx([club, nx.numeric_assortativity_coefficient(graph, "rank")])


GEPHI = """<?xml version="1.0" encoding="ISO-8859-1"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key attr.name="label" attr.type="string" for="node" id="label"/>
<key attr.name="weight" attr.type="double" for="edge" id="weight"><default>1.0</default></key>
<key attr.name="code" attr.type="liststring" for="node" id="c"><default>007</default></key>
<key attr.name="r" attr.type="int" for="node" id="r"/>
<graph edgedefault="undirected">
<node id="4"><data key="label">Zoë</data><data key="r">NaN</data></node>
<node id="5"><data key="label">B &amp; b</data><data key="c">[1, 2]</data></node>
<node id="6"><data key="label">Cy</data></node>
<edge id="e" source="4" target="5" directed="true"><data key="weight">1.5</data></edge>
<edge id="e" source="5" target="4"><data key="weight">0.5</data></edge>
<edge source="5" target="6"/></graph></graphml>"""
YED = """<graphml xmlns:y="http://www.yworks.com/xml/graphml">
<key for="node" id="d" yfiles.type="nodegraphics"/><graph edgedefault="directed">
<node id="n0" yfiles.foldertype="group"><graph>{}{}<edge source="a" target="b"/></graph></node>{}
<edge source="a" target="b"/><edge source="c" target="b"/></graph></graphml>""".format(
    *(
        f'<node id="{id_}"><data key="d"><y:ShapeNode><y:Geometry x="1" y="2"/>'
        f"<y:NodeLabel>{label}<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node>"
        for id_, label in (("a", "Zoë"), ("b", "B &amp; b"), ("c", "Cy"))
    )
)
GML = """# A comment [
Creator "some program [1.0]"
Version 1
graph
[
  Creator Gephi
  node [ id -1 name "Zo&#235;" größe NaN graphics [ x 1.0 fill "#ff0000" ] ]
  node [ id -2 name "B &amp;
b" größe 1e-05 ]
  node [ id -3 name Cy größe 2 ]
  edge [ source -1 target -2 value 15e-1 ]
  edge [ source -2 target -1 value .5 ]
  edge [ source -2 target -3 value 1 ]
]"""
VERTICES = (
    '% A comment\n*Network n\n*Vertices 3\n1 Zoë 0.1 0.2 0.5 ic Red\n2 "B & b"\n3 "C&#121;" box\n'
)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    "content",
    [
        GEPHI.encode("latin-1"),
        YED.encode(),
        GML.encode(),
        GML.replace("\n", "\r\n").encode("utf-16"),
        f'{VERTICES}*Arcs :1 "likes"\n1 2 2 c Blue\n*Edges\n\n3 2\n'.encode("utf-8-sig"),
        f"{VERTICES}*Arcs\n*Edgeslist\n2 1 3\n1 2\n".encode(),
        f"{VERTICES}*MATRIX\n0 2.0 0\n2.0 0 1\n0\n1 0\n".encode(),
    ],
    ids=["gephi", "yed", "gml", "utf-16", "arcs and edges", "lists", "matrix"],
)
def test_as_other_programs_write_them(read, content, packed):
    dataset = read(gzip.compress(content) if packed else content, "network")
    assert dataset.ids(slice(None)) == ["Zoë", "B & b", "Cy"]
    assert dataset.similarity.toarray().tolist() == PATH
    assert not dataset.features


def test_cells_stay_as_typed(read):
    assert cells(read(GEPHI.encode("latin-1")), "code") == ["007", "[1, 2]", "007"]
    assert cells(read(GML), "größe") == ["NaN", "1e-05", "2"]
    np.testing.assert_array_equal(read(GML).column("größe").values, [np.nan, 1e-5, 2])


def test_nodes_that_share_a_label_stay_apart(read):
    dataset = read('*Vertices 4\n1 "Li"\n2 "Li"\n3 "Wu"\n*Edges\n1 3\n2 3 -1\n')
    assert dataset.ids(slice(None)) == list("1234")
    assert cells(dataset, "label") == ["Li", "Li", "Wu", ""]
    assert dataset.similarity.nnz == 2 and "Left out 1 link of negative weight." in dataset.notes


def test_two_modes_and_a_partition(read):
    dataset = read("*Vertices 3 1\n*Matrix\n1 4\n*Partition class\n*Vertices 3\n1\n1\n2\n")
    assert dataset.similarity.toarray().tolist() == [[0, 1, 4], [1, 0, 0], [4, 0, 0]]
    assert cells(dataset, "mode") == ["first", "second", "second"]
    assert dataset.classes.tolist() == [0, 0, 1]


@pytest.mark.parametrize("ids", [["Cy", "Zoë", "B & b"], ["6", "4", "5"]], ids=["labels", "keys"])
def test_attached_either_way_round(tmp_path, ids):
    network, table = tmp_path / "n.graphml", tmp_path / "t.csv"
    network.write_text(GEPHI, "latin-1")
    table.write_text("id,age\n{},30\n{},10\n{},20\n".format(*ids), "utf-8")
    dataset = load(Source(str(table), attachments=(str(network),)))
    assert dataset.similarity.toarray().tolist() == [[0, 0, 1], [0, 0, 2], [1, 2, 0]]
    assert cells(dataset, "code") == ["007", "007", "[1, 2]"]
    dataset = load(Source(str(network), attachments=(str(table),)))
    assert cells(dataset, "age") == ["10", "20", "30"]
    assert dataset.similarity.toarray().tolist() == PATH and "code" in roles(dataset)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (YED[:-30], "damaged or cut short, as a GraphML"),
        (YED.replace('source="c"', 'source="z"'), "ends at “z”"),
        (YED.replace('id="c"', 'id="a"'), "several nodes have the id “a”"),
        (YED.replace("</graph></graphml>", "<hyperedge/></graph></graphml>"), "hyperedges"),
        ('<!DOCTYPE graphml [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + YED, "entities"),
        (GML[:-20], "damaged or cut short, as a GML"),
        (GML.replace("target -3", "target 9"), "undefined target"),
        (f"{VERTICES}*Edges\n1 4\n", "“4” in line 8"),
        (f"{VERTICES}*Edges\n1 2\n3", "line 9 has only one end"),
        (f"{VERTICES}*Matrix\n0 1 1\n", "3 numbers and not 9"),
        (VERTICES, "neither links"),
        ("*Vertices 999999999\n", "more than 2,000,000 vertices"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("form", WRITERS)
def test_the_limit_and_cancelling(tmp_path, monkeypatch, form):
    source = Source(saved(nx.path_graph(50), tmp_path, form))

    def cancel(step, done):
        raise Cancelled

    with pytest.raises(Cancelled):
        load(source, cancel)
    monkeypatch.setattr(graph_reader, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="the limit for GraphML, GML and Pajek is 1 kB"):
        load(source)


def test_one_line_of_gml_is_a_network_and_talk_of_graphs_is_not(read):
    line = 'Creator "x" graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]'
    assert read(line).similarity.nnz == 2
    assert read("text,n\ngraph [see below],1\n*vertices 3,2\n<graphml>,3\n").n == 3
