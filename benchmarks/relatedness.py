"""How well relatedness agrees with people's ratings of word pairs, by Spearman's correlation."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scipy.stats import spearmanr

from benchmarks.harness import print_table
from ontology.arrays.container import open_compiled
from ontology.readers.article import Article
from ontology.readers.dumps import read_articles
from ontology.social.collecting import Collector, harvest
from ontology.social.loading import open_spaces
from ontology.social.relatedness import Relatedness, open_relatedness
from ontology.social.space import Space
from ontology.store.loading import open_ontology
from ontology.text.vectors import word_vectors
from training.analyses.relatedness import rated_pairs
from training.datasets import KNOWLEDGE

_ENGLISH = {
    "WordSim-353": "en-wordsim353",
    "its related part": "en-wordsim353-rel",
    "its similar part": "en-wordsim353-sim",
    "RG-65 (used in design)": "en-rg65",
    "SimLex-999 (used in design)": "en-simlex999",
}
_GERMAN = {"Gur65": "de-gur65", "Gur350": "de-gur350"}


def space_of(pages: Sequence[Article], folder: Path) -> Space:
    with closing(Collector()) as collector:
        collector.add(harvest(pages))
        collector.write(folder / "vectors")
    stored = open_compiled(folder / "vectors")
    assert stored
    return Space(stored)


def _by_word_vectors(first: str, second: str) -> float:
    vectors = word_vectors().texts([first, second])
    return float(vectors[0] @ vectors[1])


def _table(title: str, relatedness: Relatedness, sets: dict[str, str], language: str) -> None:
    methods: dict[str, Callable[[str, str], float]] = {
        "Default": partial(relatedness.score, language=language),
        "WSR alone": partial(relatedness.score, method="wsr", language=language),
        "Word vectors alone": _by_word_vectors,
    }

    def correlation(score: Callable[[str, str], float], name: str) -> str:
        firsts, seconds, ratings = zip(*rated_pairs(name), strict=True)
        return f"{spearmanr(list(map(score, firsts, seconds)), ratings)[0]:.3f}"

    rows = ([method, *(correlation(score, name) for name in sets.values())] for method, score in methods.items())
    print_table([title, *sets], rows)


def main() -> None:
    _table("English", open_relatedness(), _ENGLISH, "en")
    leads = list(read_articles("wikipedia", KNOWLEDGE / "dewiki-leads/dewiki-2021-leads.jsonl.xz"))
    with TemporaryDirectory() as folder:
        german = Relatedness(open_ontology(), [*open_spaces(), space_of(leads, Path(folder))])
        _table(f"German, from {len(leads):,} lead sections", german, _GERMAN, "de")


if __name__ == "__main__":
    main()
