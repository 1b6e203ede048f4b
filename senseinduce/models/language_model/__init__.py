"""Reading usages with a masked language model. Only `network` imports torch."""
