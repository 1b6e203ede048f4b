"""GraphML and GEXF: what networkx writes, mended where Gephi or the schema would refuse it."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from networkx.readwrite.gexf import GEXFWriter
from networkx.readwrite.graphml import GraphMLWriter

from senseinduce.io.writing import xml_document


def write_xml(graph: Any, path: Path, extension: str) -> None:
    root = GraphMLWriter(graph).xml if extension == ".graphml" else _gexf(graph)
    for number, edge in enumerate(root.iter("edge")):
        edge.set("id", str(number))  # networkx counts each pair's edges, and Gephi drops repeats
    path.write_bytes(xml_document(root))


def _gexf(graph: Any) -> Element:
    writer = GEXFWriter(graph)
    writer.graph_element.attrib.pop("name", None)
    writer.meta_element.attrib.clear()  # today's date: the same graph gives the same file
    root: Element = writer.xml
    # The schema declares a node's look in GEXF's own namespace. Gephi reads it in any.
    root.set("xmlns:viz", writer.NS_GEXF)
    for element in root.iter():
        element.tag = element.tag.replace(f"{{{writer.NS_VIZ}}}", "viz:")
    return root
