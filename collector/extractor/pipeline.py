"""The order of the steps. Each one takes its passages away from the later ones."""

from collections.abc import Sequence

from collector.extraction import Extraction
from collector.extractor.assembly import Structure, assemble
from collector.extractor.contents import find_contents
from collector.extractor.floats import find_floats
from collector.extractor.front_matter import FrontMatter, read_front_matter
from collector.extractor.furniture import find_furniture
from collector.extractor.headings import Heading, find_headings
from collector.extractor.hyphens import Unwrapper
from collector.extractor.numbering import number_of
from collector.extractor.passages import body_font, passages_of
from collector.extractor.reference_list import unheaded_list
from collector.pages import Reading

_BOOK_PAGES = 40
_BOOK_CHARACTERS = 150_000


def extract(reading: Reading) -> Extraction:
    unwrap = Unwrapper(block.text for page in reading.pages for block in page.blocks)
    printed = passages_of(reading, unwrap)
    body = body_font(printed)
    furniture = find_furniture(printed, reading.pages, body)
    front = read_front_matter(reading, printed, furniture, body, unwrap)
    claimed = front.passages
    passages = [passage for passage in printed if passage not in furniture or passage in claimed]

    contents = list(find_contents([passage for passage in passages if passage not in claimed]))
    claimed.update(passage for table in contents for passage in table.passages)
    floats = find_floats([passage for passage in passages if passage not in claimed], body, unwrap)
    claimed.update(passage for found in floats for passage in found.passages)
    flow = [passage for passage in passages if passage not in claimed]
    headings = find_headings(flow, body, reading.outline, front.end, unwrap)
    first_reference = None if any(h.opens_references and h.is_outermost for h in headings) else unheaded_list(flow)

    structure = Structure(front, contents, headings, floats, first_reference, _has_chapters(reading, front, headings))
    elements, references, regions = assemble(passages, structure, unwrap)
    fields = {name: finding.value for name, finding in front.fields.items()}
    confidence = {name: finding.confidence for name, finding in front.fields.items()}
    if reading.pages and reading.pages[0].number is not None:
        fields["pages"], confidence["pages"] = len(reading.pages), 1.0
    return Extraction(fields, elements, references, confidence, warnings=reading.warnings, regions=regions)


def _has_chapters(reading: Reading, front: FrontMatter, headings: Sequence[Heading]) -> bool:
    """A thesis has, and a document that calls them so, and a long one whose main divisions each start a page."""
    numbers = [number_of(heading.text) for heading in headings]
    if "degree" in front.fields or sum(1 for number in numbers if number and number.scheme == "chapter") > 1:
        return True
    if len(reading.pages) <= 1:
        return sum(len(block.text) for page in reading.pages for block in page.blocks) > _BOOK_CHARACTERS
    tops = {page.number: page.blocks[:3] for page in reading.pages}
    outermost = [heading.passages[0] for heading in headings if heading.is_outermost]
    opening_a_page = sum(passage.block in tops[passage.page] for passage in outermost)
    return len(reading.pages) >= _BOOK_PAGES and opening_a_page > 0.7 * len(outermost)
