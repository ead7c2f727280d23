"""Fit the model of how much a text in another language is about a concept: `python -m training foreign-tags`.

The examples, in data/judged-foreign-tags.txt, are German. The model sees only concepts, so it serves every language.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontology.store.loading import open_ontology
from skmt.tagger.annotation import Text
from skmt.tagger.foreign.reader import ForeignReader
from skmt.tagger.foreign.weighting import ForeignSubjects, foreign_subjects
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.models import MODELS
from skmt.tagger.tagger import Tagger
from training.datasets import EVALUATION, KNOWLEDGE, json_lines
from training.datasets.varied_texts import text_key
from training.tagger.tags import judged_tags, logistic


def german_texts() -> dict[int, Text]:
    """Wikipedia's leads and library records, by key."""
    files = (KNOWLEDGE / "dewiki-leads/dewiki-2021-leads.jsonl.xz", EVALUATION / "topics-ddc/de-train.jsonl.xz")
    texts = (Text(each["text"], each["title"], language="de") for file in files for each in json_lines(file))
    return {text_key(text): text for text in texts}


def subjects_in(texts: Sequence[Text], tagger: Tagger) -> ForeignSubjects:
    english = tagger.disambiguate(texts)
    mentions = ForeignReader(tagger.ontology, tagger.options).read(texts, english).mentions
    return foreign_subjects(Salience.of(english.batch), mentions, tagger.ontology)


def main() -> None:
    verdicts, known, tagger = judged_tags("judged-foreign-tags.txt"), german_texts(), Tagger(open_ontology())
    # Many files have no title, and many repeat theirs as their first line.
    variants = [
        (key, each)
        for key, text in ((key, known[key]) for key in verdicts)
        for each in (text, replace(text, title=""), replace(text, text=f"{text.title}\n\n{text.text}"))
    ]
    found = subjects_in([text for _, text in variants], tagger)
    pairs = zip(found.documents.tolist(), tagger.ontology.ids(found.concepts), strict=True)
    said = [verdicts[variants[document][0]].get(id) for document, id in pairs]
    rows = np.flatnonzero([verdict is not None for verdict in said])
    tables = logistic(found.features, rows, np.array(said)[rows].astype(bool))
    np.savez(MODELS / "foreign-tags.npz", allow_pickle=False, **tables)


if __name__ == "__main__":
    main()
