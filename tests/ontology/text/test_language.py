"""Language detection."""

import pytest

from ontology.text.language import detect_language
from training.datasets import json_lines

GERMAN = "Der Zug nach Hamburg ist heute nicht gefahren, weil ein Baum auf den Gleisen lag. "
ENGLISH = "The train to Hamburg did not run today, because a tree had fallen on the tracks. "


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", ENGLISH),
        ("en", ENGLISH.upper()),
        ("en", "Flights from Los Angeles and Las Vegas to La Paz"),
        ("en", "From: a@do.com\nTo: e@no.com\nMessage-ID: <o.da@um.com>\nSee you at the meeting"),
        ("de", GERMAN),
        ("fr", "Le train pour Lyon n'est pas parti, car un arbre était tombé sur les voies."),
        ("es", "El tren a Sevilla no salió hoy porque un árbol había caído sobre las vías."),
        ("it", "Il treno per Roma non è partito perché un albero era caduto sui binari della linea."),
        ("pt", "O comboio para o Porto não partiu porque uma árvore caiu na linha."),
        ("nl", "De trein naar Utrecht reed niet, omdat er een boom op het spoor lag."),
        ("sv", "Tåget till Malmö gick inte i dag, för att ett träd låg på spåret."),
        ("ru", "Поезд в Москву не ушёл, потому что на пути упало дерево."),
        ("uk", "Потяг до Києва не поїхав, бо на колію впало дерево, і це вже вдруге."),
        ("el", "Το τρένο δεν έφυγε σήμερα."),
        ("ja", "今日は電車が動きませんでした。"),
        ("zh", "今天火车没有开。"),
        ("und", ""),
        ("und", "12 34.5 1,000"),
        ("und", "Habari za asubuhi rafiki yangu, leo tunakwenda sokoni kununua matunda na mboga."),
    ],
)
def test_language(language, text):
    assert detect_language(text) == language


def test_an_abstract_in_another_language_does_not_decide():
    assert detect_language(ENGLISH * 8 + GERMAN * 200) == "de"
    assert detect_language(GERMAN * 8 + ENGLISH * 200) == "en"


@pytest.mark.parametrize("language", ["de", "en"])
def test_library_records(data, language):
    texts = [record["text"] for record in json_lines(data / f"evaluation/topics-ddc/{language}-test.jsonl.xz")]
    assert sum(detect_language(text) == language for text in texts) > 0.97 * len(texts)
