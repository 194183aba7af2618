import json

import pytest
from django.contrib.auth.models import User
from django.test import Client

from mediator.api.views.statements import LARGEST_BODY, LARGEST_SIGNED_OUT_BODY, LONGEST_STATEMENT
from tests.api.serving import ROW_LIMIT


def test_a_statement_answers_with_the_json_of_the_command_line(served):
    answer = served.run("SELECT id, title, [1, 2] AS pair FROM documents WHERE id = ?", 1, by=None)
    assert answer.pop("elapsed_ms") > 0
    assert answer == {"columns": ["id", "title", "pair"], "rows": [[1, "On Owls", [1, 2]]], "partial": False}


def test_a_mistake_has_its_place_and_its_likely_fix(served):
    assert served.run("SELECT id,\n titel FROM documents", status=400) == {
        "error": {"message": "unknown column 'titel'", "line": 2, "column": 2, "suggestion": "Did you mean 'title'?"}
    }


def test_the_token_decides_what_may_be_read_and_written(served, shelf):
    insert = "INSERT INTO documents (title, class, access) VALUES ('a', ?, 'members')"
    for role in (None, "reader"):
        served.run(insert, shelf, by=role, status=403)
    served.run(insert, shelf, by="curator")
    count = "SELECT count(*) FROM documents WHERE class = ?"
    assert [served.rows(count, shelf, by=role) for role in (None, "reader")] == [[[0]], [[1]]]


@pytest.mark.parametrize("header", ["Bearer wrong", "Bearer", "Token dls_x", "dls_x", "Bearer \xff"])
def test_a_wrong_token_is_never_taken_for_none(served, header):
    call = {"statement": "SHOW classes"}
    response = served.call("POST", "dlsql", status=401, headers={"Authorization": header}, json=call)
    assert response.headers["WWW-Authenticate"] == "Bearer"


def test_a_revoked_token_is_refused_at_once(served):
    [[token, number]] = served.rows("CREATE TOKEN FOR 'a_reader'")
    served.run("SHOW classes", by=token)
    served.run("DROP TOKEN ?", number)
    assert "revoked" in served.run("SHOW classes", by=token, status=401)["error"]["message"]


def test_a_session_cookie_counts_for_nothing(library):
    browser = Client(enforce_csrf_checks=True, SERVER_NAME="localhost")
    browser.force_login(User.objects.create_superuser("boss"))
    response = browser.post("/api/v1/dlsql", {"statement": "CREATE CLASS 'a'"}, content_type="application/json")
    assert response.status_code == 403
    assert "only a manager" in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not JSON"),
        (b"SHOW classes", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        pytest.param(b"[" * 100_000, "not JSON", id="deep"),
        pytest.param(b'{"statement": "SHOW classes", "params": [%s]}' % (b"9" * 5_000), "not JSON", id="digits"),
        (b"[]", "Expected `object`"),
        (b'{"statement": 1}', "$.statement"),
        (b'{"statement": "SHOW classes", "parms": []}', "unknown field `parms`"),
        (b'{"statement": "SHOW classes", "\\ud800": []}', "request"),
        (b'{"statement": "SHOW classes", "params": {}}', "$.params"),
        (b'{"statement": "SHOW classes", "params": [1]}', "takes 0 parameters"),
        (b'{"statement": "SELECT ? FROM documents", "params": [{}]}', "a parameter must be"),
        (b'{"statement": "SELECT ? FROM documents", "params": [NaN]}', "a parameter must be"),
        (b'{"statement": "SHOW \\"\\ud800\\u0000\\""}', ""),
        (b'{"statement": "SHOW classes; SHOW fields"}', "a second statement"),
    ],
)
def test_a_bad_request_is_told_why(served, body, cause):
    assert cause in served.call("POST", "dlsql", status=400, body=body).json()["error"]["message"]


def test_a_body_may_come_in_chunks_or_with_a_byte_order_mark(served):
    chunks = iter([b'\xef\xbb\xbf{"statement": "SELECT title FROM ', b'documents WHERE id = 1"}'])
    assert served.call("POST", "dlsql", body=chunks).json()["rows"] == [["On Owls"]]


def test_sizes_past_the_limits_are_refused(served):
    call = json.dumps({"statement": "SHOW classes" + " " * LARGEST_SIGNED_OUT_BODY}).encode()
    for body in (call, iter([call])):
        assert "256 KB" in served.call("POST", "dlsql", status=413, body=body).json()["error"]["message"]
    served.call("POST", "dlsql", "reader", body=call)
    served.call("POST", "dlsql", "reader", 413, {"Content-Length": str(LARGEST_BODY + 1)}, body=b"")
    assert "1,000,000" in served.run("SHOW classes".ljust(LONGEST_STATEMENT + 1), status=413)["error"]["message"]


def test_a_result_that_was_cut_says_so(served, shelf):
    served.run("INSERT INTO documents (class) VALUES " + ", ".join([f"('{shelf}')"] * (ROW_LIMIT + 1)))
    answer = served.run("SELECT id FROM documents IN CLASS ?", shelf)
    assert (len(answer["rows"]), answer["partial"]) == (ROW_LIMIT, True)


def test_a_wrong_address_or_method_is_answered_in_json(served):
    assert served.call("GET", "dlsql", status=405).headers["Allow"] == "POST"
    assert "no such address" in served.call("POST", "dlsql/", status=404).json()["error"]["message"]
