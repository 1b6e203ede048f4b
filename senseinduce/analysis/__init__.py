"""What senses say of a corpus: shares by metadata, ambiguity, stability, and a search's hits."""
