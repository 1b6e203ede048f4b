"""Files to records and back. docs/formats.md is the manual."""

from senseinduce.io.outputs import check_table_output
from senseinduce.io.reading import read_documents, read_inputs, read_lines, read_rows, read_usages
from senseinduce.io.wordlists import read_lemmas, read_stop_words
from senseinduce.io.writing import write_table

__all__ = [
    "check_table_output",
    "read_documents",
    "read_inputs",
    "read_lemmas",
    "read_lines",
    "read_rows",
    "read_stop_words",
    "read_usages",
    "write_table",
]
