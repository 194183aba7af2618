"""A visitor for Django's test client, and a small paper to find."""

import lxml.html
from django.contrib.auth.models import Group, User
from django.test import Client
from reportlab.graphics.shapes import Drawing, Rect
from reportlab.lib.colors import red
from reportlab.platypus import PageBreak

from tests.collector.typesetting import heading, line, paragraph, prose, typeset

TITLE = "Shelving Rare Volumes in Small Libraries"


class Visitor(Client):
    def __init__(self, name=None, *, is_manager=False, group=None, **options):
        super().__init__(SERVER_NAME="localhost", **options)
        if name:
            user = User.objects.create(username=name, is_superuser=is_manager)
            if group:
                user.groups.add(Group.objects.create(name=group))
            self.force_login(user)

    def page(self, path, status=200, **parameters):
        return parsed(self.get(path, parameters), status)

    def console(self, statement, status=200):
        return parsed(self.post("/console", {"statement": statement}), status)


def parsed(response, status=200):
    assert response.status_code == status
    return lxml.html.fromstring(response.text)


def texts(page, xpath):
    return [" ".join(element.text_content().split()) for element in page.xpath(xpath)]


def main_text(page):
    return texts(page, "//main")[0]


def hits(page):
    return texts(page, "//main//h3")


def write_paper(path):
    """Three pages. The word `humidity` and a red figure are on the second."""
    drawing = Drawing(300, 120)
    drawing.add(Rect(20, 10, 260, 100, fillColor=red))
    story = [
        line(TITLE, 18, "Times-Bold", centred=True),
        line("Ada Quill and Ben Folio", 12, centred=True),
        *(heading("1 Introduction"), paragraph(prose(25)), PageBreak()),
        *(heading("2 Storage"), paragraph(prose(12, 1))),
        *(heading("2.1 Climate", 11), paragraph("High humidity warps the bindings. " + prose(12, 2))),
        *(drawing, line("Figure 1: The floor plan of the vault.", 9, centred=True), paragraph(prose(8, 3))),
        *(PageBreak(), heading("3 Conclusion"), paragraph(prose(12, 4)), heading("References")),
        line("[1] C. Vellum. Keeping parchment dry. Journal of Archives, 12:1-9, 1999."),
        line("[2] D. Spine. A history of the bookcase. Journal of Archives, 14:20-31, 2001."),
    ]
    return typeset(path, story)
