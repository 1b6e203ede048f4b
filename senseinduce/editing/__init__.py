"""What a user does to senses: merging, splitting, dropping, undoing, carrying over, teaching."""
