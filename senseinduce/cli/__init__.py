"""The command line: thin shells over the workflows, which are imported only when one runs."""

import os
import sys
from importlib import import_module
from typing import Annotated
lazy from importlib.metadata import version

import typer

from senseinduce.runtime.errors import SenseinduceError
from senseinduce.runtime.process import collect_rarely
from senseinduce.runtime.reporting import listening
from senseinduce.runtime.terminal import safe_printing

app = typer.Typer(
    help="Find the senses of words in your own text, and tag new occurrences.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_FILES = "corpus induction serving senses discovery change editing search entries"
_FILES += " graphs wordnet evaluation"
for file in _FILES.split():
    app.add_typer(import_module(f"{__name__}.{file}").app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"senseinduce {version('senseinduce')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def _print_note(message: str) -> None:
    print(message, file=sys.stderr)  # looked up each time: a progress bar stands in for it


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake is one message and a non-zero exit."""
    collect_rarely()
    try:
        with listening(_print_note, flags=True), safe_printing():
            app(arguments, prog_name="senseinduce")
    except SenseinduceError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
    except Exception as error:
        # Ctrl-C inside a lock or a compiled loop comes out as another error.
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            sys.exit(130)
        raise
