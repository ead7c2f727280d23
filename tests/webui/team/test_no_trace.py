"""A user who has some sources gets the answers of a collection that holds only those, on every engine."""

import re
import shutil
from collections import Counter
from contextlib import ExitStack

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from skmt.collection.collection import Collection
from tests.skmt.search.library import Library
from tests.webui.clients import client_of
from tests.webui.team.conftest import TRACES
from webui.operations import restrictable
from webui.operations.registry import OPERATIONS

WORDS = [
    *("train", "owl", "bank", "Keller", "price", "marks", "note", "12,500", "12700", '"Maria Keller"', "trai*"),
    *("Volchenko", "Volchenka", "Volchenko~", "*chenko", "volch*", "submarin", "Muenster", "Quillfeather", "traine"),
    *("is:vehicle", "is:submarine", "is:city", "about:animal", "tag:walrus", "term:submarine", "lang:de", "type:html"),
    *("source:vault", "source:files", "source:news", "folder:vault", "id:9,10,11,12,13", "size:<10KB", "date:2023"),
    *("label:*", "label:quillfeather", "note:walrus", "note:check"),
    *("from:volchenko", "to:keller", "mentions:1987", 'is:"Maria Keller"', 'tag:"Dmitri Volchenko"'),
]
QUESTIONS = ["Who has a submarine?", "What does the owl hunt?", "Where does Maria Keler take the train to?"]
QUERIES = ["", *WORDS, *QUESTIONS]
DOCUMENTS = [{"id": id} for id in range(1, 20)]
CONCEPTS = ["wn:submarine.n.01", "wn:train.n.01", "wn:animal.n.01", "wn:maria.n.01"]
PREFIXES = ["vol", "sub", "tra", "qui", "wal", "zan", "kel", "M", "Harb", "Dmi"]
HTML = {"Accept": "text/html"}
TEXT = {"text": "Volchenko took the train to Paris."}
NAMES = ["Maria Keller", "Tom Lee", "Dmitri Volchenko", "Harbour Mills Ltd", "mk@example.org", "Zanzibar"]
FEW = ["", "train", "Volchenko", "is:animal", QUESTIONS[0]]


def each(name, values, **more):
    return [{name: value, **more} for value in values]


# Each operation with what it is sent. They run in this order, on both collections.
CASES = {
    "add_label": [{"label": "To verify", "q": "Keller"}, *each("document", [3, 11], label="urgent")],
    "add_note": each("document", [2, 11], text="Check this", quote="The"),
    "remove_label": [{"label": label, "q": "Paris"} for label in ("urgent", "Quillfeather")],
    "remove_remark": each("id", [50, 51, 52, 100]),
    "undo_edit": each("id", [50, 51, 52, 101]),
    "remarks": DOCUMENTS,
    **dict.fromkeys(["labels", "edits", "annotations"], ({},)),
    "unattached": [{}],
    "search": each("q", QUERIES, limit=50),
    "passages": each("q", [*QUESTIONS, "Keller", "submarine"], limit=50),
    "suggest": each("q", PREFIXES),
    "completions": each("q", ["owl vol", "Maria Kel", "is:sub"]),
    "clusters": [{"q": ["train", "is:animal", "Keller", "source:vault"], "within": within} for within in ("", "-owl")],
    "clouds": each("q", FEW),
    "download": [{"q": q, "format": format} for q in ("", "Keller") for format in ("csv", "json", "nt")],
    **dict.fromkeys(["entities", "correspondents", "download_network"], each("q", ["", "Keller"])),
    **dict.fromkeys(["entity", "connections", "mentions"], each("id", NAMES)),
    "decisions": [{}, {"entity": NAMES[0]}],
    "timeline": each("by", ["date", "mentions"]),
    "network": each("relation", ["mentions", "mail"]),
    **dict.fromkeys(["batch", "batch_counts"], ({"lines": NAMES},)),
    "related_concepts": each("q", ["ship", "is:wn:train.n.01", "seal"]),
    **dict.fromkeys(["document", "similar", "original"], DOCUMENTS),
    "passage": [each | {"q": "Keller"} for each in DOCUMENTS],
    "document_cloud": each("id", [2, 10]),
    "vocabulary": each("name", ["things"]),
    "subjects": each("q", ["", "Keller"]),
    "concept": each("id", CONCEPTS),
    "concepts": each("prefix", PREFIXES),
    "senses": each("name", ["bank", "Volchenko"]),
    "relatedness": [{"a": "ship", "b": "submarine"}],
    **dict.fromkeys(["tag", "analyze"], (TEXT,)),
    "classify": [{"name": "none", "documents": [TEXT]}],
    "genre": [{"html": "<p>A page.</p>"}],
    **dict.fromkeys(["job", "source_history"], each("id", range(1, 10))),
    "save_search": [{"name": "Keller", "query": "Keller"}],
    **dict.fromkeys(["open_feed", "close_feed"], each("id", [50, 100])),
    "saved_searches": [{}],
    "delete_search": each("id", [50, 100]),
    "save_list": [{"name": "People", "lines": NAMES}],
    "make_token": [{"name": "A script"}],
    "revoke_credential": each("id", [1, 2]),
    "change_password": [{"current": "none as yet", "new": "a few unrelated words"}],
    **dict.fromkeys(["status", "activity", "vocabularies", "classifiers", "blocks", "describe"], ({},)),
    **dict.fromkeys(["me", "credentials"], ({},)),
    # Changes come last: an engine goes on counting a document's old version, but not for a restricted user.
    "correct": [{"document": id, "action": "add", "concept": "wn:dog.n.01"} for id in (2, 10, 11)],
    "undo_correction": each("id", [50, 100]),
    "corrections": [{}],
}
PAGES = {
    "pages.search": [f"/?q={query}" for query in FEW],
    "pages.document": [f"/documents/{id}?q=Keller" for id in (2, 3, 7, 10, 11)],
    "pages.file": [f"/documents/{id}/file" for id in (3, 11)],
    "pages.concept": [f"/concept?id={id}" for id in CONCEPTS],
    "pages.workbench": ["/workbench?document=3", "/workbench?document=11"],
    "pages.saved": ["/saved"],
    "pages.sources": ["/sources"],
    "pages.notices": ["/sources/notices", "/sources/notices?source=3"],
    "pages.vocabularies": ["/vocabularies"],
    "pages.vocabulary": ["/vocabularies/concepts?name=things"],
    "pages.corrections": ["/corrections"],
    "pages.who": [f"/who?view={view}" for view in ("names", "network", "timeline", "mail")],
    "pages.entity": [f"/entity?id={name}" for name in NAMES],
    "pages.together": [f"/together?id=Maria Keller&other={name}" for name in NAMES[1:3]],
    "pages.lists": ["/lists"],
    "pages.checked_list": ["POST /lists/checked"],
    "pages.list_matches": ["POST /lists/matches"],
    "team.edits": ["/labels"],
    "team.account": ["/account"],
}
# Scores and their order may differ, and so do secrets, clocks and the places in a drawing.
FREE = {"score", "x", "y", "token", "feed_key", "created", "expires", "published", "last_finished"}


def facts(value, path=""):
    """What a JSON value says, in any order: each record's own fields, with the way to it."""
    if isinstance(value, list):
        return [fact for each in value for fact in facts(each, path)]
    if not isinstance(value, dict):
        return [f"{path} {value}"]
    nested = {key for key, each in value.items() if isinstance(each, list | dict)}
    own = f"{path} { ({key: each for key, each in value.items() if key not in nested | FREE}) }"
    return [own, *(fact for key in nested for fact in facts(value[key], f"{own} {key}"))]


def answer(response):
    if response.is_json:
        return Counter(facts(response.json))
    if response.mimetype != "text/html":
        return Counter(response.get_data().splitlines())
    page = BeautifulSoup(response.get_data(), "lxml")
    words = re.sub(r"just now|in \d+ \w+|\d+ \w+ ago", "", page.get_text(" ")).split()
    return Counter([*words, *(link["href"] for link in page.select("a[href]"))])


def send(client, name, values):
    [served] = [each for each in OPERATIONS if each.function.__name__ == name]
    rest = {key: value for key, value in values.items() if not served.in_path(key)}
    place = {"json": rest} if served.takes_json else {"query_string": rest}
    with client.open(served.path.format_map(values), method=served.method, **place) as response:
        response.get_data()
        return response


def compare(responses, asked):
    restricted, alone = responses
    assert restricted.status_code == alone.status_code < 500, (asked, restricted.text)
    for response in responses:  # A saved list gets a random key.
        response.set_data(re.sub(rb"(list:|list%3A|>)[0-9a-f]{16}\b", rb"\1KEY", response.get_data()))
    given, wanted = map(answer, responses)
    assert given == wanted, f"{asked}\nOnly restricted: {given - wanted}\nOnly alone: {wanted - given}"
    # What the open collection says too, such as the word that was asked for, is no trace.
    seen, anyway = (each.get_data().decode(errors="replace").lower() for each in responses)
    assert [trace for trace in TRACES if trace in seen and trace not in anyway] == [], asked


@pytest.fixture(scope="module")
def clients(twins, engine, tmp_path_factory):
    """The same editor in both collections, and the owner of the whole."""
    with ExitStack() as stack:
        made = []
        for name in ("whole", "part"):
            home = shutil.copytree(twins / name, tmp_path_factory.mktemp(name) / "home")
            (home / "skmt.toml").write_text(Library.settings)
            collection = stack.enter_context(Collection(home))
            catalog, owner = collection.catalog, client_of(collection)
            number_from(catalog, 50)
            collection.users.add("other", "reader")
            made.append(owner.holding(collection.users.add("ann", "editor", [1, 2]).token))
            if name == "whole":
                made.append(owner)
                add_secrets(owner)
            else:
                # Here the editor passes through no restriction, so that a fault in one cannot be on both sides.
                collection.users.change("ann", "editor", None)
            # After the owner's changes, so that the index holds no old version of a document.
            if engine != collection.searcher.engine_name:
                catalog.facts.pinned_engine = engine
                collection._run([catalog.jobs.queue("reindex")], 1)
            assert collection.searcher.engine_name == engine
            # Work on the collection as a whole is no source's.
            catalog._database.run("DELETE FROM jobs WHERE source IS NULL")
            number_from(catalog, 100)
        yield made[0], made[2], made[1]


def number_from(catalog, first):
    """The owner's secrets get numbers from 50, and what the editor makes gets the same ones in both collections."""
    for table in ("corrections", "saved_searches", "remarks", "remark_edits"):
        catalog._database.run("DELETE FROM sqlite_sequence WHERE name = ?", table)
        catalog._database.run("INSERT INTO sqlite_sequence VALUES (?, ?)", table, first - 1)


def add_secrets(owner):
    secret = owner.id_of("Quillfeather Zanzibar")
    owner.post("/api/corrections", json={"document": secret, "action": "add", "concept": "wn:walrus.n.01"})
    for label in ("Quillfeather", "TO VERIFY"):
        owner.post("/api/labels", json={"document": secret, "label": label})
    merging = {"id": "Dmitri Volchenko", "into": "Tom Lee"}
    assert owner.post("/api/entities/merge", json=merging).status_code in (200, 204)
    renaming = {"id": "Harbour Mills Ltd", "label": "Quillfeather Mills"}
    assert owner.post("/api/entities/rename", json=renaming).status_code in (200, 204)
    owner.post("/api/notes", json={"document": secret, "text": "Check the walrus"})
    owner.post("/api/saved", json={"name": "Quillfeather", "query": "Volchenko"})


def test_every_operation_and_page_is_compared_or_refused(collection, join):
    assert set(CASES) == restrictable.OPERATIONS <= {each.function.__name__ for each in OPERATIONS}
    assert set(PAGES) == restrictable.PAGES
    admin, open_to_all = join("ann", "admin", [1, 2]), ("static", "health", "feeds.feed")
    covered = {*(f"api.{name}" for name in CASES), *PAGES, *open_to_all}
    for rule in admin.application.url_map.iter_rules():
        if rule.endpoint not in covered and not rule.endpoint.startswith("entrance."):
            for method in rule.methods - {"OPTIONS"}:
                assert admin.open(re.sub("<.*?>", "1", rule.rule), method=method).status_code == 403, rule


def test_the_owner_meets_every_trace(clients):
    owner = clients[2]
    seen = "".join(send(owner, "search", values).text for values in each("q", ["", "trai*", "Muenster"], limit=50))
    assert [trace for trace in TRACES if trace not in seen.lower()] == []


# Before any change, since OpenSearch weighs words by documents' old versions too, until it merges them away.
def test_scores_do_not_tell_how_many_hidden_documents_have_a_word(clients):
    def ratio(client):
        """Both words stand once in this document. Only `Keller` is in hidden ones."""
        keller, paid = (client.json("/api/search", q=q, mode="words")["hits"][0] for q in ("Keller Lee", "paid Lee"))
        return keller["score"] / paid["score"]

    restricted, alone, owner = map(ratio, clients)
    assert abs(restricted - alone) < abs(owner - alone) / 3


@pytest.mark.parametrize("name", CASES)
def test_an_operation_answers_as_if_there_were_no_other_source(clients, name):
    *both, owner = clients
    for values in CASES[name]:
        if name in ("search", "suggest", "related_concepts"):
            send(owner, name, values)  # So that any cache holds what the owner saw.
        compare([send(client, name, values) for client in both], values)


@pytest.mark.parametrize("endpoint", PAGES)
def test_a_page_shows_no_other_source(clients, endpoint):
    for path in PAGES[endpoint]:
        sent = {"method": "POST", "data": {"lines": "\n".join(NAMES)}} if path.startswith("POST") else {}
        responses = [each.open(path.removeprefix("POST "), headers=HTML, **sent) for each in clients[:2]]
        for response in (each for each in responses if each.mimetype == "text/html"):
            page = BeautifulSoup(response.get_data(), "lxml")
            # What concerns the whole collection is offered only to those who see it all.
            for offer in page.select("nav a[href='/query'], [data-api*='/api/blocks']"):
                offer.decompose()
            for offer in page.select("details:has([data-api*='/api/entities/'])"):
                offer.decompose()
            for emptied in page.select("details.menu:not(:has(a, button))"):
                emptied.decompose()
            response.set_data(str(page))
        compare(responses, path)


def test_a_saved_list_finds_what_it_would_without_the_other_sources(clients):
    queries = [send(each, "save_list", {"name": "Listed", "lines": NAMES}).json["query"] for each in clients[:2]]
    assert clients[0].found(queries[0]) == clients[1].found(queries[1]) != []


def test_a_feed_holds_no_other_source(clients):
    def feed(client):
        saved = client.post("/api/saved", json={"name": "All", "query": "Keller"}).json
        key = client.post(f"/api/saved/{saved['id']}/feed").json["feed_key"]
        text = client.get(f"/feeds/{key}.atom").text
        return [entry.title.text for entry in BeautifulSoup(text, "xml").find_all("entry")]

    assert feed(clients[0]) == feed(clients[1]) != feed(clients[2])


_clause = st.tuples(st.sampled_from(["", "", "-"]), st.sampled_from(WORDS)).map("".join)
_query = st.tuples(st.sampled_from([" ", " OR "]), st.lists(_clause, min_size=1, max_size=3))


@settings(max_examples=25)
@given(_query.map(lambda pair: pair[0].join(pair[1])), st.sampled_from(["auto", "words"]))
def test_any_query_finds_what_it_would_without_the_other_sources(clients, query, mode):
    compare([send(client, "search", {"q": query, "mode": mode, "limit": 50}) for client in clients[:2]], query)
