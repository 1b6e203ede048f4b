"""Metadata that is added to an index's documents: from their paths, a table, or a date format."""
