"""Messages in the page's terms. They are written, and stored, for those who type commands."""

import re

# The options of `serve` itself stay: to start it again with one is then the way out.
_REWORDINGS = {
    r"(?<=\.) [^.]*(--forms\b|\bforms=|--by\b|In a shell).*?\.(?= |$)": "",
    r"^--where\b": "The filter",
    r"--periods\b": "“Groups”",
    r"--wordnet or ": "",
    r"Run `map` again": "Match it again under WordNet",
    r"These senses were made with --lang (\S+), and (.*?) `show`.*": r"The text is in “\1”, and \2",
}


def for_the_page(message: str) -> str:
    """With the page's controls in place of options, and no advice that it cannot follow.

    >>> for_the_page("'saw' is read as a form of 'see'. For it alone, add --forms saw.")
    "'saw' is read as a form of 'see'."
    """
    for pattern, replacement in _REWORDINGS.items():
        message = re.sub(pattern, replacement, message)
    return message
