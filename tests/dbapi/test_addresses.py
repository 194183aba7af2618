import pytest

import dlserver


def test_an_address_without_its_scheme_is_not_taken_for_a_folder():
    with pytest.raises(dlserver.InterfaceError, match="http://localhost:8000"):
        dlserver.connect("localhost:8000")
