"""The API against its own description. No daemon runs here, so a source that is added is never scanned."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from webui.operations.registry import OPERATIONS

ODD = st.sampled_from(["", " ", "\0", "-1", "0", "1e400", "9" * 30, "nan", "null", '"', "(", "%", "~\0", "is:", "😀"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=10) | ODD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
# Random values seldom name anything that exists, so each operation is also called with these.
REAL = {
    "id": 1,
    "document": 1,
    "q": "train",
    "query": "train",
    "concept": "wn:car.n.01",
    "action": "add",
    "name": "bank",
    "prefix": "ca",
    "schedule": "2h",
    "text": "The train left Paris.",
    "explain": True,
    "a": "train",
    "b": "railway",
    "lines": ["Paris", "train"],
    "html": "<p>The train left Paris.</p>",
}
# These succeed only after some setting up, which their own tests do.
TRIED_ELSEWHERE = (
    "/api/web-search",
    "/api/vocabularies",
    "/api/classif",
    "/api/lexicons",
    "/api/source-corrections",
    "/api/users",
    "/api/credentials",
    "/api/password",
    "/api/labels",
    "/api/remarks",
    "/api/edits",
    "/api/unattached",
    "/api/entities/",
    "/api/decisions/",
    "/api/sources/{id}/missing",
)


def call(client, description, served, values):
    """Send the values where the description says, and check that the answer is one that it allows."""
    described = description["paths"][served.path][served.method.lower()]
    places = {each["name"]: each["in"] for each in described["parameters"]}
    path = served.path.format_map({name: quote(str(values.get(name)), safe="") or "0" for name in places})
    query = {name: value for name, value in values.items() if places.get(name) == "query" and value is not None}
    body = {name: value for name, value in values.items() if name not in places} if served.takes_json else None
    with client.open(path, method=served.method, query_string=query, json=body) as response:
        content = response.get_data()
    assert response.status_code < 500, content
    allowed = described["responses"].get(str(response.status_code)) or described["responses"]["4XX"]
    if media := allowed.get("content"):
        schema = (media.get("*/*", media.get(response.mimetype)) or {}).get("schema", {})
        assert "*/*" in media or response.mimetype in media
        if schema:
            Draft202012Validator(schema | {"components": description["components"]}).validate(response.json)
    return response


def inputs_of(description, served):
    described = description["paths"][served.path][served.method.lower()]
    body = described.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    return body.get("properties", {}) | {each["name"]: each["schema"] for each in described["parameters"]}


@pytest.fixture
def description(owner):
    return owner.json("/api/openapi.json")


def test_the_description_is_valid_and_covers_every_route(owner, description):
    validate(description)
    rules = [rule for rule in owner.application.url_map.iter_rules() if rule.rule.startswith("/api/")]
    described = [each for methods in description["paths"].values() for each in methods.values()]
    assert {f"api.{each['operationId']}" for each in described} == {rule.endpoint for rule in rules}
    assert all(each["summary"] for each in described)


@pytest.mark.parametrize("served", OPERATIONS, ids=lambda served: served.function.__name__)
def test_an_operation_answers_as_described_whatever_it_is_sent(collection, owner, description, indexed, served):
    owner.post("/api/saved", json={"name": "Trains", "query": "train"})
    if served.path != "/api/corrections":
        owner.post("/api/blocks", json={"concept": "wn:car.n.01"})
    collection.catalog.corrections.add(1, "add", "wn:owl.n.01")
    schemas = inputs_of(description, served)
    real = (
        REAL | {"location": str(indexed / "files")} | ({"id": "wn:car.n.01"} if served.path == "/api/concept" else {})
    )
    real |= (
        {"id": "Paris"}
        if served.path in ("/api/entity", "/api/connections", "/api/mentions", "/api/correspondents")
        else {}
    )
    real = {name: value for name, value in real.items() if name in schemas}
    needs_vocabulary = served.path in ("/api/vocabulary", "/api/subjects")
    if not needs_vocabulary and (served.method == "GET" or not served.path.startswith(TRIED_ELSEWHERE)):
        assert call(owner, description, served, real).status_code in (200, 204)

    components = {"components": description["components"]}
    changes = {name: from_schema(schema | components) | ODD | JSON for name, schema in schemas.items()}

    @settings(max_examples=10 * len(changes) or 1)
    @given(st.fixed_dictionaries({}, optional=changes))
    def check(changed):
        call(owner, description, served, real | changed)

    check()


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"\xff", b'{"name": "\\ud800", "query": ""}', b"[" * 100_000, b'{"x": 1}']
)
def test_a_bad_body_gets_one_line_of_explanation(owner, body):
    response = owner.post("/api/saved", data=body)
    assert response.status_code == 400 and "\n" not in response.json["error"]


@pytest.mark.parametrize(
    ("route", "size", "status", "words"),
    [
        ("GET /api/nothing", 0, 404, "/api/openapi.json lists them"),
        ("GET /api/tag", 0, 405, "takes POST, and not GET"),
        ("GET /api/search?query=owl", 0, 400, "`query` is unknown. Use `q`, "),
        ("GET /api/search?mode=semantic", 0, 400, '`mode` must be "auto", "meaning" or "words".'),
        ("POST /api/tag", 0, 400, "`text` is missing"),
        ("POST /api/tag", 17 << 20, 413, "at most 16 MB"),
        ("GET /workbench?top=many", 0, 400, "`top` must be a whole number"),
    ],
)
def test_a_refusal_names_the_cause_and_the_remedy(owner, route, size, status, words):
    method, path = route.split()
    response = owner.open(path, method=method, data=b" " * size)
    assert response.status_code == status and words in response.json["error"]
    assert status != 405 or "POST" in response.headers["Allow"]


def test_the_manual_lists_every_operation():
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    listed = {
        f"{method} /api/{path}"
        for methods, paths in re.findall(r"[|;] ([A-Z/]+) ((?:`\S+`(?:, )?)+)", page)
        for method in methods.split("/")
        for path in re.findall(r"`(\S+)`", paths)
    }
    assert listed | {"GET /api/openapi.json"} == {f"{each.method} {each.path}" for each in OPERATIONS}
