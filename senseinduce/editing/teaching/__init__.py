"""Retraining a word's tagger from labelled usages or seed words."""
