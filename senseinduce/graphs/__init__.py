"""Graphs of words, their clustering, and merge trees."""
