"""Words as vectors: counts of their neighbours, the SVD, and the word space."""
