import pytest

import senseinduce as si
from senseinduce.models.language_model.reader import ENGLISH_MODEL, LanguageModel
from senseinduce.models.language_model.readings import ReadingCache


def loaded(name, tmp_path_factory):
    """The name of a real masked language model, whose readings stay out of the user's cache."""
    try:
        reader = LanguageModel.of(name, "auto")
    except si.ModelError as error:
        if "Cannot get" not in str(error):
            raise
        pytest.skip(f"needs the Hugging Face hub: {error}")
    reader.cache = ReadingCache(tmp_path_factory.mktemp("cache") / "readings.sqlite")
    return name


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    return loaded("distilbert/distilbert-base-uncased", tmp_path_factory)


@pytest.fixture(scope="session")
def default_model(tmp_path_factory):
    return loaded(ENGLISH_MODEL, tmp_path_factory)
