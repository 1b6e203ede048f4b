"""How senses change between periods, genres or corpora."""
