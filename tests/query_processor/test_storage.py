import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from query_processor.storage.compression import Values, pack_numbers, pack_values, unpack_numbers
from query_processor.storage.container import Format
from query_processor.storage.store import LocalCopies, Store, StoreError, open_store

FORMAT = Format("sample", 2)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.mark.parametrize("size", [0, 5, 1 << 20])
def test_parts_come_back_whether_read_or_mapped(store, size):
    parts = FORMAT.open(store, FORMAT.write(store, {"a": b"x" * size, "b": b"second"}))
    assert (bytes(parts["a"]), bytes(parts["b"])) == (b"x" * size, b"second")


def test_a_flipped_byte_spoils_only_its_own_part(store):
    key = FORMAT.write(store, {"a": b"first", "b": b"second"})
    store.path(key).write_bytes(store.path(key).read_bytes().replace(b"first", b"firsT"))
    parts = FORMAT.open(store, key)
    assert bytes(parts["b"]) == b"second"
    with pytest.raises(StoreError, match="checksum of a"):
        parts["a"]


def test_a_file_cut_anywhere_is_found_damaged(store):
    key = FORMAT.write(store, {"a": b"12345678"})
    whole = store.path(key).read_bytes()
    for size in range(len(whole)):
        store.path(key).write_bytes(whole[:size])
        with pytest.raises(StoreError, match="damaged"):
            FORMAT.open(store, key)["a"]


def test_a_newer_format_is_refused(store):
    with pytest.raises(StoreError, match="newer dlserver"):
        FORMAT.open(store, Format("sample", 3).write(store, {}))


def test_a_failed_write_leaves_nothing(store):
    def chunks():
        yield b"half"
        raise OSError

    with pytest.raises(OSError):
        store.put("files", chunks())
    assert list(store) == []


def test_a_key_cannot_lead_out_of_the_store(store):
    with pytest.raises(StoreError, match="not a key"):
        store.path("../secret_key")


def test_a_node_keeps_its_own_copy(store, tmp_path):
    key = store.put("files", [b"bytes"])
    copies = LocalCopies(tmp_path / "node", store)
    copies.path(key)
    store.delete(key)
    assert copies.path(key).read_bytes() == b"bytes"


def test_a_store_url_may_hold_any_path(tmp_path):
    assert open_store((tmp_path / "a #b%20").as_uri()).folder == tmp_path / "a #b%20"


@given(st.lists(st.integers(0, 2**32 - 1)))
def test_numbers_come_back(numbers):
    assert unpack_numbers(memoryview(pack_numbers(np.array(numbers, np.int64)))).tolist() == numbers


def test_any_value_can_be_read_alone():
    given = [None if number % 7 == 0 else "é" * (number * 37 % 900) for number in range(500)]
    values = Values(memoryview(pack_values(given)), msgspec.json.Decoder(list[str | None]))
    assert [values[index] for index in range(len(values))] == list(values) == given
