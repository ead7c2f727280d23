"""Train the German name finder: `python -m training german-names`.

It learns from GermEval's development part, from Wikipedia, library records and news as marked by a teacher that
learned from that part too, and from made-up news and letters. GermEval's test part is not read.
"""

import lzma
import re
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np
from wordfreq import top_n_list

from ontology.arrays.types import Stored
from ontology.languages.bundle import load_bundle
from ontology.languages.compounds import parts_of
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH
from ontology.text.tokens import token_key
from skmt.tagger.models import MODELS
from skmt.tagger.text.foreign_words import GERMAN
from skmt.tagger.text.usage import realms_of
from training.datasets import EVALUATION, KNOWLEDGE, json_lines
from training.datasets.name_sets import MarkedName, MarkedText, gold_names
from training.languages.nouns import Nouns, english_uses, recipes, zipf
from training.names.fitting import Example, fit, word_tables
from training.names.inventory import Inventory
from training.names.teacher import Teacher
from training.names.tuning import kinds_alone, tuned
from training.names.variation import wrapped

ROUNDS = 16
_BASE = "distilbert/distilbert-base-german-cased"
_FRAMES = Path(__file__).parents[1] / "data" / "german-name-frames.txt"
_SENTENCE_END = re.compile(r"(?<=[a-zäöüß)]{3}[.!?])\s+(?=[A-ZÄÖÜ„\"])|\s*\n\s*")
_CAPITALISED = re.compile(r"(?<= )[A-ZÄÖÜ]\w+")
_SLOT = re.compile(r"\{([A-Z])(s?)\}")
_KINDS = {"P": "person", "S": "person", "G": "person", "L": "place", "C": "place", "O": "organization", "W": "other"}
_SENTENCES, _MADE_UP, _LISTED_WORDS = 14_000, 1500, 170_000
_JUDGED_WORDS = 30_000
_LEAST_CERTAINTY, _SWAPPED = 0.6, 0.5


def gold() -> tuple[list[MarkedText], list[MarkedText]]:
    """What the teacher learns from, and an eighth that tests it."""
    sentences = gold_names("germeval2014", "dev")
    return [each for place, each in enumerate(sentences) if place % 8], sentences[::8]


def sentences(nouns: Nouns) -> list[str]:
    """Those that have most capitals which the word list does not explain, in random order."""
    leads = json_lines(KNOWLEDGE / "dewiki-leads/dewiki-2021-leads.jsonl.xz")
    texts = [each["text"] for each in (*leads, *json_lines(EVALUATION / "topics-ddc/de-train.jsonl.xz"))]
    found = sorted({each for text in texts for each in _SENTENCE_END.split(text) if 30 < len(each) < 300})
    chance = Random(0)

    def promise(sentence: str) -> float:
        lemmas = (nouns.dictionary.get(word, word) for word in _CAPITALISED.findall(sentence) if len(word) < 12)
        return min(sum(len(nouns.inflections.get(lemma, ())) < 2 for lemma in lemmas), 3) + 2 * chance.random()

    return chance.sample(sorted(found, key=promise)[-_SENTENCES:], _SENTENCES)


def news() -> list[str]:
    """The treebank's sentences, which are from newspapers and reviews."""
    files = (EVALUATION / f"pos-ud-german-gsd/de_gsd-ud-{part}.conllu.xz" for part in ("dev", "test"))
    return [text for file in files for text in re.findall("# text = (.+)", lzma.decompress(file.read_bytes()).decode())]


def possible_names(nouns: Nouns) -> list[str]:
    """The listed words that are no inflecting ones of the dictionary, or are common enough to be surnames too."""
    inflecting = {form.casefold() for forms in nouns.inflections.values() if len(forms) > 2 for form in forms}
    words = filter(str.isalpha, top_n_list(GERMAN, _LISTED_WORDS))
    return [word for word in words if len(word) < 15 and (word not in inflecting or english_uses(word)[1] > 1)][
        :_JUDGED_WORDS
    ]


def word_facts(nouns: Nouns, ontology: Ontology, teacher: Path) -> dict[str, list[int]]:
    """What tells a noun from a name, for the common words: forms, frequencies, senses and the teacher's view."""
    bundle, facts = load_bundle(GERMAN), dict[str, list[int]]()
    for word in filter(str.isalpha, top_n_list(GERMAN, _LISTED_WORDS)):
        facts[word] = [0, 0, round(3 ** (zipf(word, GERMAN) - 2)), *[0] * 11]
        facts[word][3] = round(4 ** min(zipf(word, GERMAN) - max(zipf(word, ENGLISH), 1), 3))
        facts[word][4] = 5 * bool(parts_of(word, bundle))
        if (entry := bundle.forms.get(word)) is not None:
            for concept in bundle.senses[entry][:1]:
                facts[word][5 + (1 + realms_of(concept, ontology) % 4 if ontology.named[concept] else 0)] = 5
    for forms in nouns.inflections.values():
        for form in forms:
            if row := facts.get(form.casefold()):
                row[form.islower()] = max(row[form.islower()], min(len(forms), 6) ** 2)
    words = possible_names(nouns)
    for word, shares in zip(words, kinds_alone(teacher, [f"von {word.title()}" for word in words]), strict=True):
        facts[word][10:] = (100**shares - 0.7).astype(int).tolist()
    return {token_key(word): row for word, row in reversed(facts.items())}


class Stock:
    """Names to put in the place of others, and in the slots of made-up sentences."""

    def __init__(self, texts: list[MarkedText], inventory: Inventory) -> None:
        seen = Counter((name.kind, each.text[name.start : name.end]) for each in texts for name in each.names)
        names = defaultdict(list)
        for kind, text in seen:
            names[kind].append(text)
        frames, _, organizations = _FRAMES.read_text(encoding="utf-8").partition("\n= O\n")
        self.frames = [line for line in frames.splitlines() if not line.startswith("#")]
        people = [words for each in names["person"] if len(words := each.split()) == 2]
        self._names = {
            "P": ["{G} {S}"],
            "G": [each[0] for each in people] + inventory.given[:: len(inventory.given) // len(people) + 1],
            "S": [each[1] for each in people] + inventory.surnames[:: len(inventory.surnames) // len(people) + 1],
            "L": [each for each in names["place"] if not each.endswith("s")],
            "C": [text for (kind, text), count in seen.items() if kind == "place" and count > 12 and text[-1] != "s"],
            "O": re.split("; |\n", organizations.strip()) * 3 + names["organization"],
            "W": inventory.works,
        }

    def name(self, slot: str, chance: Random) -> str:
        return _SLOT.sub(lambda inner: self.name(inner[1], chance), chance.choice(self._names[slot]))

    def filled(self, frame: str, chance: Random) -> MarkedText:
        text, *rest = _SLOT.split(frame)
        names = []
        for slot, ending, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            name = self.name(slot, chance) + ending
            names.append(MarkedName(len(text), len(text) + len(name), _KINDS[slot]))
            text += name + after
        return MarkedText(text, tuple(names))

    def swapped(self, marked: MarkedText, chance: Random) -> MarkedText:
        """With other people and organizations, and some other places."""
        text, names, last = "", [], 0
        for name in marked.names:
            old = marked.text[name.start : name.end]
            slot = {"person": "P" if " " in old else "S", "organization": "O", "place": "L"}.get(name.kind)
            new = self.name(slot, chance) if slot and name.certainty and not old.endswith("s") else old
            text += marked.text[last : name.start] + new
            names.append(name._replace(start=len(text) - len(new), end=len(text)))
            last = name.end
        return MarkedText(text + marked.text[last:], tuple(names))


def _trusted(marked: MarkedText) -> MarkedText:
    names = (name._replace(certainty=name.certainty >= _LEAST_CERTAINTY) for name in marked.names)
    return marked._replace(names=tuple(names))


def train() -> dict[str, Stored]:
    ontology, nouns, (known, rest) = open_ontology(), Nouns(GERMAN, recipes()[GERMAN]), gold()
    teacher = tuned(_BASE, known)
    taught, papers = (list(map(_trusted, Teacher(teacher).marked(each))) for each in (sentences(nouns), news()))
    seen = known + taught + papers
    stock = Stock(seen, inventory := Inventory(ontology))

    def draw(chance: Random) -> list[Example]:
        texts = 2 * (known + rest) + papers + chance.sample(taught, len(taught) // 2)
        texts = [stock.swapped(each, chance) if chance.random() < _SWAPPED else each for each in texts]
        texts += [stock.filled(frame, chance) for frame in chance.choices(stock.frames, k=_MADE_UP)]
        return [Example(wrapped(each, chance) if chance.random() < 0.1 else each) for each in texts]

    tables = word_tables([each.text for each in seen], inventory, word_facts(nouns, ontology, teacher))
    *_, model = fit(draw, tables, ontology, ROUNDS, GERMAN)
    return model


if __name__ == "__main__":
    np.savez_compressed(MODELS / f"names-{GERMAN}.npz", allow_pickle=False, **train())
