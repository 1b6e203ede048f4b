"""Reading PDF, Word, HTML and EPUB, against each bare library on the same cores.

The Word files are made of Wikipedia's articles. The others are the manuals under
SENSEINDUCE_MANUALS, by default /usr/share, linked as often as it takes to fill a folder.
"""

import os
import sys
from itertools import batched, cycle
from pathlib import Path

import docx

from benchmarks.harness import ROOT, WORK, Unavailable, articles, table, timed

MANUALS = Path(os.environ.get("SENSEINDUCE_MANUALS", "/usr/share"))
MEGABYTES = {"pdf": 30, "docx": 10, "html": 300, "epub": 40}
OURS = """
import sys
from senseinduce.io.reading import read_documents
print(sum(len(document.text) for document in read_documents(sys.argv[1:])))
"""
BARE = """
import glob, multiprocessing, sys
{}
with multiprocessing.get_context("fork").Pool() as pool:
    paths = sorted(glob.glob(sys.argv[1] + "/*"))
    print(sum(map(len, pool.imap(read, paths, len(paths) // 100 + 1))))
"""
_HTML = """
import turbohtml
def text(markup):
    return turbohtml.parse(markup, encoding="utf-8", positions=False).to_text()
"""
READERS = {
    "pdf": """
import pypdfium2
def read(path):
    return "\\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
""",
    "docx": """
import docx
def read(path):
    return "\\n".join(paragraph.text for paragraph in docx.Document(path).paragraphs)
""",
    "html": f"""{_HTML}
def read(path):
    with open(path, "rb") as file:
        return text(file.read())
""",
    "epub": f"""{_HTML}
import zipfile
def read(path):
    with zipfile.ZipFile(path) as book:
        return "\\n".join(text(book.read(name)) for name in book.namelist() if "htm" in name[-5:])
""",
}


def _word_files():
    folder = WORK / "word"
    if not folder.exists():
        folder.mkdir(parents=True)
        for number, batch in enumerate(batched(articles(0.2), 10, strict=False)):
            document = docx.Document()
            for paragraph in "\n".join(article.text for article in batch).splitlines():
                document.add_paragraph(paragraph)
            document.save(folder / f"{number}.docx")
    return folder


def _folder(format, megabytes):
    folder = WORK / f"{format}-{megabytes}"
    if not folder.exists():
        files = sorted((_word_files() if format == "docx" else MANUALS).rglob(f"*.{format}"))
        if not (files := [file for file in files if file.is_file()]):
            raise Unavailable(f"{MANUALS} holds no .{format} file. Set SENSEINDUCE_MANUALS.")
        folder.mkdir(parents=True)
        size = 0
        for number, file in enumerate(cycle(files)):
            (folder / f"{number}.{format}").symlink_to(file.absolute())
            if (size := size + file.stat().st_size) > megabytes * 1e6:
                break
    return folder


def _run(program, folder):
    """Its processor time, which a busy machine disturbs less, and the run."""
    before = sum(os.times()[2:4])
    run = timed(sys.executable, "-c", program, folder, folder=ROOT)
    return sum(os.times()[2:4]) - before, run


def speed():
    rows = []
    for format, megabytes in MEGABYTES.items():
        folder = _folder(format, megabytes)
        ours, run = _run(OURS, folder)
        bare, peer = _run(BARE.format(READERS[format]), folder)
        figures = ours, bare, bare / ours, run.seconds, peer.seconds, peer.seconds / run.seconds
        rows.append([format, megabytes, *(f"{figure:.2f}" for figure in figures), "0.8"])
    header = ["Format", "MB", "Processor, s", "Bare", "Ratio", "Clock, s", "Bare", "Ratio"]
    table("Reading documents", [*header, "Target"], rows)


def memory():
    sizes = [MEGABYTES["html"] // 10, MEGABYTES["html"]]
    rows = [[size, f"{_run(OURS, _folder('html', size))[1].gigabytes:.2f}"] for size in sizes]
    table("Memory while reading HTML", ["MB", "Peak of all processes, GB"], rows)


def main():
    speed()
    memory()


if __name__ == "__main__":
    main()
