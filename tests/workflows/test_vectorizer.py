"""`SenseVectorizer`, as scikit-learn uses it."""

import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import senseinduce as si

TOPICS = {"fish": "lake river trout boat angler net", "music": "guitar band drum song album jazz"}


@pytest.fixture(scope="module")
def posts():
    """Only the sense of `bass` tells their topics apart."""
    random = np.random.default_rng(0)
    topics = random.choice(list(TOPICS), 90)
    words = (random.choice(TOPICS[topic].split(), 4, replace=False) for topic in topics)
    texts = ["The {} and {} of a bass with {} or {}.".format(*each) for each in words]
    return pd.DataFrame({"text": texts, "topic": topics}, random.integers(50, size=90))


def test_senses_of_the_training_folds_predict_the_test_fold(posts):
    pipeline = make_pipeline(si.SenseVectorizer("bass", senses=2), LogisticRegression())
    assert cross_val_score(pipeline, posts["text"], posts["topic"], cv=2).min() > 0.95


def test_its_parameters_are_searched_over_a_given_inventory(posts, sample_senses):
    vectorizer = si.SenseVectorizer(inventory=sample_senses, sparse=True)
    grid = {"sensevectorizer__words": ["mole", "bass"]}
    search = GridSearchCV(make_pipeline(vectorizer, LogisticRegression()), grid, cv=2)
    search.fit(posts, posts["topic"])
    assert search.best_params_ == {"sensevectorizer__words": "bass"}


@pytest.mark.parametrize("column", ["text", ["text"]])
def test_it_names_its_columns_and_keeps_the_index(column, posts, sample_senses):
    vectorizer = si.SenseVectorizer(inventory=sample_senses)
    columns = make_column_transformer((vectorizer, column), verbose_feature_names_out=False)
    features = columns.set_output(transform="pandas").fit_transform(posts)
    pd.testing.assert_frame_equal(features, si.sense_counts(sample_senses, posts))


def test_a_fitted_one_outlasts_its_folders(posts, sample_senses, tmp_path):
    sample_senses.save(folder := tmp_path / "senses")
    given = si.SenseVectorizer(inventory=si.Inventory.open(folder))
    texts = [*posts["text"], None]
    fitted = [clone(given), si.SenseVectorizer(limit=3, senses=2)]
    expected = [each.fit_transform(iter(texts)).tolist() for each in fitted]
    saved = pickle.dumps(fitted)
    shutil.rmtree(folder)
    assert [each.transform(texts).tolist() for each in pickle.loads(saved)] == expected
    assert all(np.sum(counts) and not any(counts[-1]) for counts in expected)


def test_it_refuses_to_give_no_features(posts):
    with pytest.raises(NotFittedError):
        si.SenseVectorizer("bass").transform(posts)
    with pytest.raises(si.InputError, match="too little evidence"):
        si.SenseVectorizer("bass").fit(posts[:3])
    with pytest.raises(TypeError):
        si.SenseVectorizer("bass").fit("A bass.")
