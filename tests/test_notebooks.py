from pathlib import Path

import pytest

import senseinduce as si

nbclient = pytest.importorskip("nbclient", reason="needs nbclient")
nbformat = pytest.importorskip("nbformat", reason="needs nbformat")
pytest.importorskip("ipykernel", reason="needs ipykernel")

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def test_the_tutorials_are_stored_without_outputs():
    cells = [cell for path in NOTEBOOKS for cell in nbformat.read(path, 4).cells]
    assert len(NOTEBOOKS) == 4
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_tutorial_runs_and_shows_its_pictures(path, tmp_path, monkeypatch):
    if "wordnet" in path.stem:
        try:
            si.WordNet()
        except si.InputError as error:
            pytest.skip(str(error))
    for variable in ("TMPDIR", "IPYTHONDIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = nbformat.read(path, 4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=600)
    for cell in notebook.cells:
        outputs = cell.get("outputs", [])
        assert not any("Warning" in output.get("text", "") for output in outputs)
        if cell.cell_type == "code" and "si.draw(" in cell.source:
            assert "image/png" in outputs[-1].data
