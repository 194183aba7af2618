import gzip
import io
import lzma
import tarfile

import pytest

from collector import archives, compression
from collector.archives import is_archive, unpack
from tests.collector.samples import saved, zipped


def unpacked(folder, content, name="all.zip"):
    members = list(unpack(saved(folder, content), name, folder / "scratch"))
    assert {member.path for member in members if member.path} == set((folder / "scratch").iterdir())
    return {member.name: member.refusal or member.path.read_bytes() for member in members}


def test_members_keep_their_folders_and_stay_in_the_scratch_folder(tmp_path):
    members = {"a/ü.txt": "1", "../../up.txt": "2", "__MACOSX/a/x": "", "a/.DS_Store": "", "in.zip": zipped({"b": "3"})}
    assert unpacked(tmp_path, zipped(members)) == {"a/ü.txt": b"1", "up.txt": b"2", "in.zip/b": b"3"}


def test_a_link_in_a_tar_file_is_refused(tmp_path):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        link, file = tarfile.TarInfo("link"), tarfile.TarInfo("./a.txt")
        link.type, link.linkname, file.size = tarfile.SYMTYPE, "a.txt", 1
        archive.addfile(link)
        archive.addfile(file, io.BytesIO(b"1"))
    assert unpacked(tmp_path, packed.getvalue()) == {"link": "it is a link or a device, not a file", "a.txt": b"1"}


def test_one_compressed_file_loses_its_suffix(tmp_path):
    assert unpacked(tmp_path, lzma.compress(b"words"), "notes.txt.xz") == {"notes.txt": b"words"}


def test_documents_and_records_are_not_archives(tmp_path):
    assert is_archive(saved(tmp_path, gzip.compress(b"words")))
    assert not is_archive(saved(tmp_path, gzip.compress(b'{"id": 1}')))
    assert not is_archive(saved(tmp_path, zipped({"[Content_Types].xml": "", "word/document.xml": ""})))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"a" * 2**21), "over 1 MB"),
        (zipped({"in.gz": gzip.compress(b"a" * 2**21)}), "over 1 MB"),
        (zipped(dict.fromkeys("abcdef", "1")), "over 5 files"),
        (zipped({"1": zipped({"2": zipped({"3": zipped({"4": "x"})})})}), "only 3 deep"),
        (gzip.compress(b"words" * 100)[:-9], "damaged"),
        (zipped({}), "empty"),
    ],
    ids=["bomb", "inner bomb", "many", "deep", "cut", "empty"],
)
def test_an_archive_is_stopped_at_a_limit_or_a_fault(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(compression, "ALWAYS_ALLOWED_BYTES", 2**20)
    monkeypatch.setattr(archives, "MAX_MEMBERS", 5)
    assert cause in list(unpacked(tmp_path, content).values())[-1]


def tarred(*names):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name in names:
            entry = tarfile.TarInfo(name)
            entry.size = 1
            archive.addfile(entry, io.BytesIO(b"1"))
    return packed.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        tarred("a", "b")[:1100],
        tarred("a", "b")[:1024],
        tarred("a", "b").replace(b"b\0", b"c\0"),
        tarred("a", "n" * 2**17),
    ],
    ids=["cut in a header", "cut before a header", "a changed header", "an endless name"],
)
def test_a_tar_file_never_ends_early_in_silence(tmp_path, content):
    members = unpacked(tmp_path, content, "all.tar")
    assert (members.pop("a"), "damaged" in members.pop("all.tar"), members) == (b"1", True, {})
