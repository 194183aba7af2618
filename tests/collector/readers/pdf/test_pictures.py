import io

import pytest
from PIL import Image

from collector.extraction import UnreadableFileError
from collector.pages import Box
from collector.readers.pdf import render_region
from tests.collector.typesetting import HEIGHT, draw, page_of


@pytest.fixture
def path(tmp_path):
    def squares(canvas):
        for colour, top in [("red", 100), ("blue", 400)]:
            canvas.setFillColor(colour)
            canvas.rect(100, HEIGHT - top - 50, 100, 50, stroke=0, fill=1)

    return draw(tmp_path / "a.pdf", page_of(), squares)


def test_a_region_is_trimmed_to_what_is_printed_in_it(path):
    picture = Image.open(io.BytesIO(render_region(path, 2, Box(-20, 50, 900, 300))))
    assert picture.format == "PNG"
    assert picture.size == pytest.approx((216, 116), abs=2)
    assert picture.getpixel((100, 50)) == (255, 0, 0)


@pytest.mark.parametrize(
    ("page", "box", "cause"), [(3, Box(0, 0, 9, 9), "no page 3"), (1, Box(700, 0, 900, 9), "outside")]
)
def test_a_region_that_the_file_lacks_is_refused(path, page, box, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        render_region(path, page, box)
