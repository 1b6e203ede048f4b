"""`make lint` holds the order of the folders. This holds the files inside them."""

from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("senseinduce", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    for name in "senseinduce.senses.word", "senseinduce.senses.inventory":
        imports[name].remove("senseinduce.viz.notebook")  # lazy, and only for Jupyter
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)
