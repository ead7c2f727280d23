"""Puts a wiki's matrices, category tree and topics together, and writes them as one folder."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays.container import writing
from ontology.arrays.tables import Tables
from ontology.arrays.types import Floats, Integers
from ontology.social.hierarchy import CategoryTree, topic_levels
from ontology.social.matrices import Pruning, WikiPage, category_tables, pruned_rows, string_tables, term_tables
from ontology.social.space import FORMAT, Matrix
from ontology.social.topics import SEPARATOR
from ontology.text.language import ENGLISH

_TOPICS_PER_TERM, _TERMS_PER_ARTICLE = 12, 40
_TERMS_AT_ONCE = 20_000


def write_space(
    folder: Path,
    language: str,
    pages: Callable[[], Iterable[WikiPage]],
    tree: CategoryTree,
    pruning: Pruning,
    *,
    topics: bool = True,
) -> None:
    """The tree's memberships are those of the pages, in their order."""
    tables = term_tables(pages, pruning) | category_tables(tree.memberships, len(tree.titles))
    with writing(folder) as writer:
        writer.add(tables | {"category.parent": tree.parents})
        writer.add(string_tables("article.id", (page.id for page in pages())))
        writer.add(string_tables("category.title", tree.titles))
        if language != ENGLISH:
            writer.add(_article_terms(Matrix(tables, "term.articles"), len(tree.memberships)))
        paths: list[str] = []
        if topics:
            paths, article_topics = _article_topics(tree, Matrix(tables, "article.categories"))
            if paths:
                writer.add(_term_topics(Matrix(tables, "term.articles"), article_topics))
        writer.facts |= {"format": FORMAT, "language": language, "topics": paths}


def _article_terms(term_articles: Matrix, size: int) -> Tables:
    """Each article's strongest terms, which stand in for WordNet's definitions outside English."""
    terms, articles, weights = term_articles.rows.owners(), term_articles.rows.values, term_articles.weights()
    order = np.lexsort((-weights, articles))
    return pruned_rows("article.terms", articles[order], terms[order], weights[order], size, _TERMS_PER_ARTICLE)


def _article_topics(tree: CategoryTree, article_categories: Matrix) -> tuple[list[str], csr_array]:
    """The topics' paths, and how much of each article belongs to each."""
    general, specific = topic_levels(tree)
    size = len(article_categories.rows)
    articles, categories, weights = article_categories.entries(np.arange(size))
    # A category far below a topic has drifted from its subject, and an article in many says less of each.
    weights = weights / (1 + tree.depths[categories])
    weights /= np.bincount(articles, weights)[articles]
    topics = np.concatenate([general[categories], specific[categories]])
    inside = topics >= 0
    distinct, columns = np.unique(topics[inside], return_inverse=True)

    def name(category: int) -> str:
        return tree.titles[category].replace(SEPARATOR, "∕")

    paths = [SEPARATOR.join(map(name, dict.fromkeys([int(general[topic]), topic]))) for topic in distinct.tolist()]
    entries = np.tile(weights, 2)[inside], (np.tile(articles, 2)[inside], columns)
    return paths, csr_array(entries, (size, len(paths)))


def _term_topics(term_articles: Matrix, article_topics: csr_array) -> Tables:
    """Each term's weight in the topics where it is highest. A topic's weights have the length 1."""
    size, (article_count, topic_count) = len(term_articles.rows), article_topics.shape

    def products() -> Iterator[tuple[Integers, Integers, Floats]]:
        for start in range(0, size, _TERMS_AT_ONCE):
            terms = np.arange(start, min(start + _TERMS_AT_ONCE, size))
            rows, articles, weights = term_articles.entries(terms)
            product = (csr_array((weights, (rows, articles)), (len(terms), article_count)) @ article_topics).tocoo()
            yield terms[product.row], product.col, product.data

    lengths = np.sqrt(sum(np.bincount(topics, weights**2, topic_count) for _, topics, weights in products()))
    parts = []
    for terms, topics, weights in products():
        weights = (weights / lengths[topics]).astype(np.float32)
        order = np.lexsort((-weights, terms))
        best = order[np.arange(len(order)) - np.searchsorted(terms[order], terms[order]) < _TOPICS_PER_TERM]
        parts.append(
            (terms[best].astype(np.int32), topics[best].astype(np.min_scalar_type(topic_count)), weights[best])
        )
    terms, topics, weights = map(np.concatenate, zip(*parts, strict=True))
    return pruned_rows("term.topics", terms, topics, weights, size, _TOPICS_PER_TERM)
