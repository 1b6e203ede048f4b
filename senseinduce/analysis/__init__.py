"""What senses say of a corpus: shares by metadata, ambiguity and stability."""
