import zipfile

import pytest

from collector.sources import find_files, members

LITTER = [".hidden", "~$thesis.docx", "THUMBS.DB", "a.pdf.crdownload", "a.pdf.part", "a.pdf.download/a.pdf"]


@pytest.mark.parametrize("name", LITTER)
def test_litter_is_passed_over_in_folders_and_archives_alike(tmp_path, name):
    folder = tmp_path / "in"
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_text("litter")
    with zipfile.ZipFile(folder / "papers.zip", "w") as archive:
        archive.writestr(name, "litter")
        archive.writestr("first.part.txt", "words")
    found = [member.name for source in find_files([folder]) for member in members(source, tmp_path)]
    assert found == ["first.part.txt"]


def test_litter_that_is_asked_for_by_name_is_read(tmp_path):
    (path := tmp_path / "a.pdf.part").write_text("words")
    assert [source.path for source in find_files([path])] == [path]
