"""From documents to tokens, to an index and the contexts of a word."""
