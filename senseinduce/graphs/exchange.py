"""GraphML and GEXF: what networkx writes, mended where Gephi or the schema would refuse it."""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, indent, tostring

from networkx.readwrite.gexf import GEXFWriter
from networkx.readwrite.graphml import GraphMLWriter

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_xml(graph: Any, path: Path, extension: str) -> None:
    root = GraphMLWriter(graph).xml if extension == ".graphml" else _gexf(graph)
    for number, edge in enumerate(root.iter("edge")):
        edge.set("id", str(number))  # networkx counts each pair's edges, and Gephi drops repeats
    indent(root)
    text = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], tostring(root, "unicode"))
    path.write_text(f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n', "utf-8")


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
