"""From a word's contexts to weights of its fine clusters: encoders, then scorers."""
