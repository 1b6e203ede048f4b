"""From lines on pages back to prose: no running heads or page numbers, and whole paragraphs."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, filterfalse, pairwise, takewhile
from operator import attrgetter
from statistics import median_low

_ROWS = 3  # at most so many at a page's top, and at its foot, are headers and footers
_SAME_ROW = 3.0  # points
_NEARBY = (-2, -1, 1, 2)  # pages; left and right ones may have different heads
_REPEATING = 0.4  # of the pages; on fewer, a line is repeated by chance
_RESERVED = 0.7  # of the rows at one height; if so many are furniture, all are
_FEW = 5  # pages
_SPACED = 1.2  # times the usual step from line to line
_APART = 1.6  # likewise, between a head and the body
_SUNK = 0.75  # of the way from a head to the body
_OPENING = 20  # characters; after them a head may go on to name the section
_SENTENCE = 30  # characters
_STOPS = frozenset('.!?:。！？…”"')
_BULLETS = frozenset("•◦▪■●‣\uf0b7")
_HYPHENS = frozenset("-‐\xad")
_NUMBER = re.compile(r"(?<![\d.a-z])\d{1,5}(?!\.?\d)")
_PAGE = r"(?i:page|p a g e|p\.|seite|página|pagina)"
_OF_ALL = r" ?(?i:/|of|von|de|sur|di) ?\d+"
_PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]*({_PAGE}[ |]+)?(\d{{1,4}}|(?=[ivx])x{{0,3}}(ix|iv|v?i{{0,3}}))({_OF_ALL})?"
    rf"( \| {_PAGE})?[-–—\]) ]*"
)
_CLOSING_NUMBER = re.compile(rf"[ |–—-]+{_PAGE} 1{_OF_ALL}$")  # of a first page's foot
_UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]{2}")  # Chinese and Japanese


@dataclass(slots=True, eq=False)
class Line:
    """In points, on a page that is turned so that it reads from left to right, and down."""

    text: str
    left: float  # of its first character
    right: float  # of its last
    height: float  # of its baseline


type Page = list[Line]  # in reading order
type Row = list[Line]  # side by side
# What a running head shares with the next: its words, its opening, or a number less the page's.
type Marks = set[str | int]


def upright(lines: list[tuple[str, float, float, float, float]]) -> Page:
    """From each line's text, and the x and y of its first character and of its last."""
    across = sum([x1 - x0 for _, x0, _, x1, _ in lines])
    up = sum([y1 - y0 for _, _, y0, _, y1 in lines])
    if abs(up) > abs(across):  # a page on its side, or Japanese in columns
        way = 1 if up > 0 else -1
        lines = [(t, way * y0, -way * x0, way * y1, -way * x1) for t, x0, y0, x1, y1 in lines]
    elif across < 0:  # Arabic or Hebrew
        lines = [(text, -x0, y0, -x1, y1) for text, x0, y0, x1, y1 in lines]
    # A footnote's mark may raise either end.
    return [Line(text, x0, x1, y0 if y0 < y1 else y1) for text, x0, y0, x1, y1 in lines]


def running_text(pages: list[Page]) -> tuple[str, tuple[int, ...]]:
    """The text, and where each page starts in it."""
    steps = [[round(a.height - b.height) for a, b in pairwise(page)] for page in pages]
    usual = _usual_step(Counter(chain.from_iterable(steps)))
    parts, starts, size = [], [], 0
    previous: Page = []
    for page, own in zip(_without_furniture(pages, usual), steps, strict=True):
        joint = _turn(previous, page) if previous and page else ""
        parts += [joint, text := _prose(page, max(usual, _usual_step(Counter(own))))]
        starts.append(size + len(joint))
        size += len(joint) + len(text)
        previous = page or previous
    return "".join(parts), tuple(starts)


def _usual_step(steps: Counter[int]) -> float:
    """The least of the common steps: where paragraphs are short, theirs is the commonest."""
    down = {step: count for step, count in steps.items() if step > _SAME_ROW}
    most = max(down.values(), default=0)
    return min((step for step, count in down.items() if 2 * count >= most), default=0) + 0.5


def _without_furniture(pages: list[Page], step: float) -> list[Page]:
    ordered = [sorted(page, key=attrgetter("height")) for page in pages]
    tops, feet = (_furniture([_rows(page[::way]) for page in ordered], step) for way in (-1, 1))
    if len(pages) == 1:  # with none to compare, only its number is known
        for line in ordered[0][:1] + ordered[0][-1:]:
            line.text = _CLOSING_NUMBER.sub("", line.text) or line.text
    bodies = []
    for page, top, foot in zip(pages, tops, feet, strict=True):
        furniture = set(chain(*top, *foot))
        bodies.append(list(filterfalse(furniture.__contains__, page)))
    return bodies if any(bodies) else pages


def _rows(lines: list[Line]) -> list[Row]:
    """The outermost rows, and one more."""
    rows: list[Row] = []
    for line in lines:
        if rows and abs(line.height - rows[-1][0].height) < _SAME_ROW:
            rows[-1].append(line)
        elif len(rows) > _ROWS:
            break
        else:
            rows.append([line])
    return rows


def _furniture(edges: list[list[Row]], step: float) -> list[list[Row]]:
    """Of the rows at one edge of each page, those that the pages around it repeat."""
    depths, pages = [0] * len(edges), sum(map(bool, edges))
    for depth in range(_ROWS):
        rest = {n: its[depth:] for n, its in enumerate(edges) if depth == depths[n] < len(its)}
        heights = {number: rows[0][0].height for number, rows in rest.items()}
        marks = {number: _marks(rows, number, step) for number, rows in rest.items()}
        repeating = _repeating(marks, heights, step)
        if not repeating or len(repeating) < _REPEATING * pages:
            break
        repeating -= _headings({number: rest[number] for number in repeating}, marks)
        [(height, count)] = Counter(round(heights[n]) for n in repeating).most_common(1)
        level = {number for number in heights if round(heights[number]) == height}
        if count > _RESERVED * len(level):  # the head of a short chapter is never repeated
            repeating |= level
        for number in repeating:
            depths[number] += 1
    return [_outside_body(rows, depth, step) for rows, depth in zip(edges, depths, strict=True)]


def _repeating(marks: dict[int, Marks], heights: dict[int, float], step: float) -> set[int]:
    """The pages whose row has its like on a page nearby, at about the same height."""
    counts = Counter(chain.from_iterable(marks.values()))
    chance = 2 if len(marks) > _FEW else 0  # chapters 1 and 2 may open on pages 8 and 9
    return {
        number
        for number, own in marks.items()
        for other in (number + away for away in _NEARBY)
        if other in marks
        and abs(heights[number] - heights[other]) < step + _SAME_ROW
        and any(isinstance(mark, str) or counts[mark] > chance for mark in own & marks[other])
    }


def _headings(edges: dict[int, list[Row]], marks: dict[int, Marks]) -> set[int]:
    """The pages whose row stands where most have their body, as those of short chapters do.

    On a page of another size a running head may stand there too, and is known by its words.
    """
    pairs = [(rows[0][0].height, rows[1][0].height) for rows in edges.values() if rows[1:]]
    if not pairs:
        return set()
    head, body = median_low(pairs)
    sunk = {n for n, rows in edges.items() if (rows[0][0].height - head) / (body - head) > _SUNK}
    usual = {mark for n in edges.keys() - sunk for mark in marks[n] if isinstance(mark, str)}
    return {number for number in sunk if usual.isdisjoint(marks[number])}


def _marks(rows: list[Row], page: int, step: float) -> Marks:
    """Those of the first row."""
    text = " ".join([line.text for line in rows[0]])
    is_apart = len(rows) > 1 and _gap(*rows[:2]) > _APART * step
    is_sentence = text.endswith(".") and text.count(" ") > 2  # such as each page's one footnote
    if is_sentence or (len(text) > 2 * _SENTENCE and not is_apart):
        return {text}
    return {
        text,
        text[:_OPENING] if is_apart else text,
        *(int(number) - page for number in _NUMBER.findall(text)),
    }


def _gap(row: Row, other: Row) -> float:
    return abs(row[0].height - other[0].height)


def _outside_body(rows: list[Row], repeated: int, step: float) -> list[Row]:
    """The body's first lines may be repeated too, and then only a gap tells where it starts."""
    pairs = enumerate(pairwise(rows[: repeated + 1]), 1)
    gaps = [depth for depth, pair in pairs if _gap(*pair) > _SPACED * step]
    if repeated >= min(_ROWS, len(rows)) > 1:
        repeated = min(gaps, default=0)
    else:
        repeated = max(gaps, default=repeated)
    is_apart = len(rows) < 2 or _gap(*rows[:2]) > _SPACED * step  # unlike a fraction's lower half
    return rows[:repeated] or list(takewhile(_is_page_number, rows[:is_apart]))


def _is_page_number(row: Row) -> bool:
    return len(row) == 1 and bool(_PAGE_NUMBER.fullmatch(row[0].text))


def _prose(page: Page, step: float) -> str:
    parts: list[str] = []
    spaced = _SPACED * step
    for number, (line, following) in enumerate(pairwise(page)):
        text, opening = line.text, following.text[0]
        drop = line.height - following.height
        if opening.islower() and drop <= spaced and text[-1] not in _HYPHENS:
            parts += (text, " ")  # most lines, so they are settled first
        elif drop < -step:
            before, after = page[max(number - 3, 0) : number + 1], page[number + 1 : number + 3]
            parts += (text, _turn(before, after))
        elif drop > 2 * step:
            parts += (text, "\n\n")
        else:
            ends = drop > _SAME_ROW and (
                drop > spaced
                or opening in _BULLETS
                or (text[-1] in _STOPS and line.left + step / 2 < following.left < line.right)
                or _is_short(line, following, page[max(number - 2, 0) : number + 3])
            )
            parts += (text, _joint(line, following, ends))
    return "".join(parts) + (page[-1].text if page else "")


def _turn(before: Page, after: Page) -> str:
    """What joins one column or page to the next."""
    line, following = before[-1], after[0]
    is_indented = len(after) > 1 and following.left > after[1].left + _SAME_ROW
    ends = (
        len(before) == 1 or _is_short(line, following, before[-4:]) or following.text[0] in _BULLETS
    )
    ends |= line.text[-1] in _STOPS and (is_indented or len(after) == 1)
    return _joint(line, following, ends)


def _is_short(line: Line, following: Line, around: Page) -> bool:
    """Whether the next word would have fitted easily, were it of the same paragraph."""
    margin = max([other.right for other in around if other.left <= line.right] or [line.right])
    letter = (line.right - line.left) / len(line.text)
    word = len(following.text[:20].partition(" ")[0]) if following.text[0] < "\u2e80" else 1
    slack = 2 if line.text[-1] in _STOPS else 10
    return line.right + letter * (1.2 * word + slack) < margin


def _joint(line: Line, following: Line, looks_ended: bool) -> str:
    text, opening = line.text, following.text[0]
    if looks_ended and not (opening.islower() and text[-1] not in _STOPS and len(text) > _SENTENCE):
        return "\n\n"
    if text[-1] in _HYPHENS and text[-2:-1].isalpha():
        return "\n"  # the tokeniser tells a broken word from a compound, by its dictionary
    return "" if _UNSPACED.match(text[-1] + opening) else " "
