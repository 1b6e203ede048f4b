"""The workbench: a local server, which is a thin shell over the workflows, and its page."""
