"""Setting small papers and books as PDFs, for the tests of the PDF reader and the extractor."""

import random
from functools import partial

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, FrameBreak, NextPageTemplate, PageTemplate, Paragraph

WIDTH, HEIGHT = 600, 800
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, firstLineIndent=12, alignment=4)
_SENTENCES = (
    "The catalogue lists every volume that the library holds.",
    "Readers come with a question and leave with several books.",
    "Each shelf is checked once a year against the printed list.",
    "Older volumes are kept in a cool room under the roof.",
    "A card for each work records where it stands and who has borrowed it.",
)


def prose(sentences, seed=0):
    return " ".join(random.Random(seed).choices(_SENTENCES, k=sentences))


def paragraph(text, **style):
    return Paragraph(text, ParagraphStyle("own", BODY, **style))


def line(text, size=10, font="Times-Roman", centred=False, **style):
    """A title, a heading or the like, with room around it."""
    style = {"spaceBefore": 10, "spaceAfter": 6, "firstLineIndent": 0, "alignment": int(centred), **style}
    return paragraph(text, fontName=font, fontSize=size, leading=1.2 * size, **style)


def heading(text, size=12, font="Times-Bold"):
    return line(text, size, font, keepWithNext=True)


def typeset(path, story, *, head=(), margins=lambda canvas, page: None):
    """One column; or, with a `head` that spans the top of the first page, two. `margins` draws on every page."""

    def template(name, *frames):
        return PageTemplate(name, [Frame(*frame) for frame in frames], decorate)

    def decorate(canvas, document):
        canvas.saveState()
        margins(canvas, document.page)
        canvas.restoreState()

    if head:
        templates = [
            template("first", (50, 560, 500, 170), (50, 70, 245, 490), (305, 70, 245, 490)),
            template("later", (50, 70, 245, 660), (305, 70, 245, 660)),
        ]
        story = [NextPageTemplate("later"), *head, FrameBreak(), *story]
    else:
        templates = [template("only", (70, 70, 460, 660))]
    BaseDocTemplate(str(path), pagesize=(WIDTH, HEIGHT), pageTemplates=templates, title="").build(story)
    return path


def draw(path, *pages, **options):
    """Each page is a function that draws on a canvas."""
    canvas = Canvas(str(path), pagesize=(WIDTH, HEIGHT), **options)
    for page in pages:
        canvas.setFont("Times-Roman", 10)
        page(canvas)
        canvas.showPage()
    canvas.save()
    return path


def write(canvas, left, top, lines):
    """Lines of ten points, the first with its baseline `top` points below the top of the page."""
    for number, text in enumerate(lines):
        canvas.drawString(left, HEIGHT - top - 12 * number, text)


def page_of(*lines):
    return partial(write, left=70, top=100, lines=lines)
