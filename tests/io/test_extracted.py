"""PDF, Word, HTML and EPUB. The readers are called in place; only a few tests start processes."""

import gzip
import io
import json
import random
import sys
import textwrap
import zipfile

import docx
import psutil
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import senseinduce as si
from senseinduce.corpus.concordance import lines_of
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.io import extracted
from senseinduce.io.epub import read_epub
from senseinduce.io.extracted import Unreadable
from senseinduce.io.html import read_html
from senseinduce.io.pdf import read_pdf
from senseinduce.io.reading import read_documents
from senseinduce.io.word import read_word
from senseinduce.runtime.isolation import MEMORY_LIMIT, isolated_map

WORDS = ["the", "a", "of", "and", "in", "was", "river", "boat", "caught", "near", "band", "played"]
PICTURE = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


def prose(count, seed=0):
    rng = random.Random(seed)
    texts = (" ".join(rng.choices(WORDS, k=rng.randint(30, 70))) for _ in range(count))
    return [f"{text.capitalize()}." for text in texts]


def line(text, y, x=72):
    return f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET "


def pdf(pages, info="", trailer="", page=""):
    """A page is its drawing operators."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    objects.append(f"<<{info}>>")
    for content in pages:
        box = f"/MediaBox[0 0 800 800]/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R{box}{font}{page}>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 3 0 R{trailer}>>\n%%EOF".encode()


def typeset(paragraphs, head=lambda n: "", foot=lambda n: "", indent="", columns=1):
    """Twelve lines to a column. Paragraphs are indented, or else parted by a blank line."""
    rows = []
    for text in paragraphs:
        rows += textwrap.wrap(text, 45, initial_indent=indent) + [""] * (not indent)
    pages = []
    for number, start in enumerate(range(0, len(rows), 12 * columns), 1):
        page = line(head(number), 760)
        for place, row in enumerate(rows[start : start + 12 * columns]):
            x = 72 + 320 * (place // 12) + 6 * (len(row) - len(row.lstrip()))
            page += line(row.lstrip(), 720 - 12 * (place % 12), x)
        pages.append(page + line(foot(number), 40))
    return pages


def from_pdf(*arguments, **options):
    return read_pdf(io.BytesIO(pdf(*arguments, **options)))


def archive(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return buffer


def epub(**more):
    package = """<package xmlns="http://www.idpf.org/2007/opf">
    <metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Fish</dc:title>
    <dc:creator>One</dc:creator><dc:creator>Two</dc:creator><dc:date>1901-02-03T00:00:00Z</dc:date>
    </metadata><manifest><item id="a" href="a%20b.xhtml"/><item id="z" href="../z.xhtml"/>
    <item id="n" href="n.xhtml" properties="nav"/></manifest>
    <spine><itemref idref="n"/><itemref idref="z"/><itemref idref="a"/></spine></package>"""
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
        "book/p.opf": package,
        "book/n.xhtml": "<p>Contents</p>",
        "book/a b.xhtml": "<html><head><title/></head><body><p>The bass left.</p></body></html>",
        "z.xhtml": "<header>Dawn</header><p>A bass<span epub:type='pagebreak'>7</span> came.</p>",
    }
    return archive({name: text for name, text in (members | more).items() if text})


def word(*runs):
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = "Fish", "One"
    document.sections[0].header.paragraphs[0].text = "Running head"
    paragraph = document.add_paragraph("A ba")
    paragraph.add_run("ss").bold = True
    paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{''.join(runs)}</w:p>"))
    document.add_table(1, 2).cell(0, 1).text = "A cell."
    document.add_paragraph("The end.")
    document.save(buffer := io.BytesIO())
    buffer.seek(0)
    return buffer


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        (lambda n: "", lambda n: ""),
        (lambda n: "Annual report", str),
        (lambda n: "Fish" if n % 2 else "Music", lambda n: f"Page {n + 10} of 99"),
        (lambda n: f"{n} {WORDS[n % 9]}", lambda n: "Not for sale"),
        (lambda n: f"CHAPTER 1. OF RIVERS AND {WORDS[n % 9].upper()}", lambda n: f"- {n} -"),
    ],
)
@pytest.mark.parametrize("columns", [1, 2])
def test_a_pdf_gives_back_its_paragraphs_without_heads_and_numbers(head, foot, columns):
    paragraphs = prose(24)
    pages = typeset(paragraphs, head, foot, "   ", columns)
    assert from_pdf(pages).text.split("\n\n") == paragraphs


def test_spaced_paragraphs_survive_on_a_page_that_lies_on_its_side():
    [page] = typeset(paragraphs := [*prose(1), "A short one."])
    assert from_pdf([page]).text.split("\n\n") == paragraphs
    turned = from_pdf([f"0 1 -1 0 800 0 cm {page}"], page="/Rotate 90")
    assert turned.text.split("\n\n") == paragraphs


def test_a_heading_stays_though_the_next_pages_repeat_it():
    pages = typeset(prose(12), lambda n: "Of rivers" * (n > 1))
    pages[0] = line("Of rivers", 740) + pages[0]
    assert from_pdf(pages).text.count("Of rivers") == 1


def test_the_headings_of_chapters_that_follow_page_on_page_stay():
    pages = typeset(prose(24), lambda n: "Annual report", str)
    chapters = [line(f"Chapter {n}", 715) + line("A short one.", 680) for n in range(3)]
    text = from_pdf([*pages[:5], *chapters, *pages[5:]]).text
    assert (text.count("Chapter"), text.count("Annual")) == (3, 0)


@pytest.mark.parametrize(
    "foot",
    [
        *(line(text, 40) for text in ("1", "- 1 -", "PAGE 1 OF 1", "Page | 1", "1 | P a g e")),
        line("1", 40, 500) + line("Page 1", 760),
    ],
)
def test_a_single_page_loses_its_number(foot):
    [page] = typeset(paragraphs := prose(1))
    assert from_pdf([page + foot]).text == paragraphs[0]


def test_a_single_page_keeps_the_rest_of_its_foot():
    page = line("A bass.", 700) + line("Annual report", 40) + line("Page 1 of 1", 40, 500)
    assert from_pdf([page]).text == "A bass.\n\nAnnual report"


@pytest.mark.parametrize("opening", ["Day {} on the lake", "We fished on day {}.", "Dear diary,"])
def test_lines_of_the_body_stay_though_they_look_repeated(opening):
    pages = typeset(prose(12), lambda n: "Annual report", str, "   ")[:-1]
    pages = [line(opening.format(n), 732) + page for n, page in enumerate(pages)]
    text = from_pdf(pages).text
    assert (text.count(opening[:4]), text.count("Annual")) == (len(pages), 0)


def test_a_pdfs_fields():
    info = "/Title(Fish)/Author(Unknown)/CreationDate(D:19900412081107Z)"
    assert from_pdf([line("A bass.", 700)], info).metadata == {
        "title": "Fish",
        "date": "1990-04-12",
    }


def test_a_pdf_that_is_partly_scanned_says_so():
    found = from_pdf([PICTURE, line("A bass.", 700)])
    assert (found.text, found.pages) == ("A bass.", (0, 0))
    assert "1 of its 2 pages are pictures" in found.remark


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>A <b>ba</b>ss\n  &amp;&nbsp;a<br>crane<P>Next", "A bass & a\ncrane\n\nNext"),
        ("<div>one<div>two</div>three</div><table><td>a<td>b", "one\n\ntwo\n\nthree\n\na\n\nb"),
        ("<ol><li>one<li>two<ul><li>three</ul></ol><center>a</center>", "one\n\ntwo\n\nthree\n\na"),
        ("<table><td><p>a<p>b<td>c</table><p>&nbsp;<blockquote>d", "a\n\nb\n\nc\n\nd"),
        ("<style>p{}</style><p>a<script>b<c</script><!-- d --><span hidden>e</span>", "a"),
        (
            "<header>Site</header><nav>Up</nav><p>A long text.</p><footer>Us</footer>",
            "A long text.",
        ),
        ("<article><header>Title</header><p>Text</p></article>", "Title\n\nText"),
        ("<div>Menu</div><main>A long text.</main>", "A long text."),
        ("<div id=header><p>Never closed.", "Never closed."),
        ("<pre>a = 1\nb = 2\n\nc</pre>", "a = 1\nb = 2\n\nc"),
        ("A bass<sup>1</sup> on the 2<sup>nd</sup>", "A bass 1 on the 2nd"),
        ("<ruby>魚<rt>さかな</rt></ruby>", "魚"),
        ('<?xml version="1.0"?><html><head><script src="a"/></head><body>Text</body>', "Text"),
    ],
)
def test_html_gives_what_a_reader_sees(markup, text):
    assert read_html(markup.encode()).text == text


@pytest.mark.parametrize(
    ("text", "declared", "actual"),
    [
        ("Żółta łódź", "iso-8859-2", "iso-8859-2"),
        ("“Café”", "iso-8859-1", "cp1252"),
        ("A naïve crane flew by.", "", "cp1252"),
        ("Café", "iso-8859-1", "utf-8"),
        ("Окунь", "utf-8", "utf-16"),
        ("魚を釣った", "shift_jis", "shift_jis"),
    ],
)
def test_html_in_any_encoding(text, declared, actual):
    meta = f'<meta charset="{declared}">' * bool(declared)
    assert read_html(f"<html>{meta}<p>{text}".encode(actual)).text == text


def test_html_is_read_by_its_language(save):
    text = "Śnieg pada i żółty śnieg leży na łące, a część się topi."
    [page] = read_documents([save("a.html", f"<p>{text}".encode("cp1250"))], lang="pl")
    assert page.text == text
    assert read_html("<p>这家银\r\n  行很大 a\nb".encode(), lang="zh").text == "这家银行很大 a b"


def test_one_bad_byte_does_not_change_a_pages_encoding():
    assert read_html("“Café” ".encode() + b"\xe2").text == "“Café” \ufffd"


def test_the_fields_of_html():
    head = "<title>Fish</title><meta name=Author content=One>"
    found = read_html(f"{head}<p><time datetime=2020-01-02T10:00>Today</time>".encode())
    assert found.metadata == {"title": "Fish", "author": "One", "date": "2020-01-02"}


def test_html_keeps_its_text_however_deep_it_is():
    assert read_html(b"<div>a" * 20_000).text.split("\n\n") == ["a"] * 20_000


def test_word_gives_the_text_as_it_stands_after_tracked_changes():
    found = read_word(
        word(
            "<w:del><w:r><w:delText> sank</w:delText></w:r></w:del>",
            "<w:ins><w:r><w:tab/><w:t>swam</w:t></w:r></w:ins>",
            "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>",
            "<w:r><w:txbxContent><w:p><w:r><w:t>A box.</w:t></w:r></w:p></w:txbxContent></w:r>",
            "<w:r><w:instrText>PAGE</w:instrText><w:t>.</w:t></w:r>",
        )
    )
    assert found.text.split("\n\n") == ["A bass swam.", "A cell.", "The end.", "A box."]
    assert (found.metadata["title"], found.metadata["author"]) == ("Fish", "One")


def test_word_is_limited_in_depth():
    file = zipfile.ZipFile(word())
    members = {name: file.read(name) for name in file.namelist()}
    with pytest.raises(Unreadable, match="nested over 256"):
        read_word(archive(members | {"word/document.xml": "<a>" * 300 + "</a>" * 300}))


def test_an_epub_is_read_in_the_order_of_its_spine():
    found = read_epub(epub())
    assert found.text == "Dawn\n\nA bass came.\n\nThe bass left."
    assert found.metadata == {"title": "Fish", "author": "One; Two", "date": "1901-02-03"}
    assert "1 of its 2 chapters" in read_epub(epub(**{"z.xhtml": ""})).remark


def test_an_epub_is_encrypted_only_if_its_chapters_are():
    def locking(name):
        return epub(**{"META-INF/encryption.xml": f'<e><CipherReference URI="{name}"/></e>'})

    assert read_epub(locking("font.otf")).text
    with pytest.raises(Unreadable, match="encrypted"):
        read_epub(locking("z.xhtml"))


def test_markup_is_limited_in_size(monkeypatch):
    monkeypatch.setattr(extracted, "MARKUP_LIMIT", 1000)
    long = "a " * 1000
    for read, file in (read_html, long.encode()), (read_epub, epub(**{"z.xhtml": long})):
        with pytest.raises(Unreadable, match="over the limit"):
            read(file)
    with pytest.raises(Unreadable, match="over the limit"):
        read_word(word())


def test_a_folder_is_indexed_but_for_the_files_that_are_named(save, run, tmp_path):
    pages = typeset(prose(12), lambda n: "Annual report", str)
    pages[2] += line("Then a crane came to the river-", 400) + line("bank.", 388)
    good = {
        "a.pdf.gz": gzip.compress(pdf(pages, "/Title(Fish)")),
        "b.txt": "It was a plain text.",
        "c.DOCX": word().getvalue(),
        "d.epub": epub().getvalue(),
        "e": "<!DOCTYPE html><p>It was a page.",
    }
    bad = {
        "scan.pdf": (pdf([PICTURE]), "scanned"),
        "locked.pdf": (pdf(pages, trailer=LOCK), "encrypted"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        "cut.pdf": (pdf(pages)[:200], "broken"),
        "cut.epub": (epub().getvalue()[:200], "broken"),
        "empty.docx": (b"", "broken"),
    }
    for name, content in (good | {name: content for name, (content, _) in bad.items()}).items():
        save(f"corpus/{name}", content)
    done = run("index", tmp_path / "corpus", "-o", tmp_path / "index")
    assert done.code == 0
    for name, (_, cause) in bad.items():
        assert f"{name}: it is {cause}" in " ".join(done.err.split())
    index = si.Index.open(tmp_path / "index")
    assert index.fields["file"] == len(good)
    [found] = lines_of(index, find(index, resolve(index, "crane"))[0])
    assert (found.page, found.source) == (3, ("Fish", ", p. 3"))


def test_pages_reach_a_saved_inventory_and_its_display(save, run, tmp_path):
    pages = [line(f"{text[:40].strip()} bass.", 700) for text in prose(30)]
    book = save("book.pdf", pdf(["", *pages]))
    senses = tmp_path / "senses"
    assert ", p. " in run("induce", book, "bass", "-o", senses, "--method", "usage-graph").out
    for example in si.Inventory.open(senses)["bass"].senses[0].examples:
        assert example.text in pages[example.page - 2]
    tags = run("tag", senses, "-", stdin=book.read_bytes()).out.splitlines()
    assert [json.loads(tag)["lemma"] for tag in tags] == ["bass"] * 30


def test_it_is_an_error_if_no_file_can_be_read(save):
    with pytest.raises(si.InputError, match=r"scan\.pdf: it is scanned"):
        list(read_documents([save("scan.pdf", pdf([PICTURE]))]))


@pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")
def test_an_item_that_kills_or_exhausts_its_process_spares_the_others():
    spin, hoard = "sum(range(10**12))", f"len(bytes({MEMORY_LIMIT}))"
    items = ["1", "__import__('os')._exit(9)", spin, hoard, *["2"] * 50]
    results = isolated_map(eval, items, lambda item: 1000, lambda item: 0.1 if item == spin else 9)
    assert list(results) == [1, None, None, None, *[2] * 50]


def test_a_worker_that_cannot_work_is_not_blamed_on_its_item():
    with pytest.raises(si.SenseinduceError, match="worker process failed"):
        list(isolated_map(__import__, ["no_such_library"], len, len))


def test_workers_end_when_the_reading_is_given_up():
    before = psutil.Process().children()
    results = isolated_map(eval, ["1", *["__import__('time').sleep(99)"] * 3], len, len)
    assert next(results) == 1
    results.close()
    assert set(psutil.Process().children()) <= set(before)
