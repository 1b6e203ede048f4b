"""What senses say of a corpus: shares by metadata, ambiguity, stability, sketches and change."""
