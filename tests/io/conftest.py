import pytest


@pytest.fixture
def save(tmp_path):
    """Write text, as UTF-8 with its line ends untouched, or bytes, and return the path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
