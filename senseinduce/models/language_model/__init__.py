"""Reading usages with a masked language model. Only `torch_network` imports torch."""
