"""Relatedness, topics and concept clouds in the API and on the pages."""

import skmt


def test_the_api_gives_what_python_does(owner):
    assert owner.json("/api/related", a="owl", b="hawk", method="wsr")["score"] == skmt.related(
        "owl", "hawk", method="wsr"
    )
    answer = owner.post("/api/analyze", json={"text": "The batsman hit a century before the bowler took his wicket."})
    assert answer.json["topics"][0]["specific"][0]["label"] == "Cricket"
    assert owner.get("/api/related?a=hund&b=katt&language=sv").status_code == 400


def test_a_documents_page_has_its_topics_and_its_cloud(owner):
    page = owner.page(f"/documents/{owner.id_of('owl')}")
    assert "Owl" in [link.text for link in page.select(".concept-cloud .sized a")]
    topic = page.find("a", title="Nature/Birds")
    assert [hit.text.strip() for hit in owner.page(topic["href"]).select(".hit h3")] == ["The owl"]


def test_related_concepts_lead_to_documents_unless_they_are_blocked(owner):
    link = owner.page("/", q="is:wn:hawk.n.01").select_one(".related").find("a", string="owl")
    assert len(owner.page(link["href"]).select(".hit")) == 1
    assert owner.page("/concept", id="wn:hawk.n.01").find("h2", string="Related").parent.find("a", string="owl")
    owner.post("/api/blocks", json={"concept": "wn:owl.n.01"})
    assert "owl" not in [each["label"] for each in owner.json("/api/related-concepts", q="hawk")]
