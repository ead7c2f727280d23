"""Compiles names into the two indexes of the lexicon: phrases for the tagger, and prefixes for suggestions."""

import numpy as np

from ontology.arrays.hashing import extend
from ontology.arrays.tables import HashIndex, Ragged, Tables, offsets_of, run_starts
from ontology.arrays.types import Floats, Integers, Mask, Stored
from ontology.store.concept import Origin
from ontology.store.draft import NO_CONCEPT
from ontology.store.lexicon import FAME_STEPS, KEY_BYTES

_SPACE, _NEWLINE = b" \n"
_USES_A_TAG = 20
"""WordNet's tags were counted in far less text than Wikipedia's links."""


def hidden_names(tables: Tables) -> Integers:
    """A name that is hidden stays so when another general layer gives it to the same concept."""
    pairs = extend(tables["name.hash"], tables["name.concept"])
    repeated = np.isin(pairs, pairs[tables["name.hidden"] > 0]) & (tables["name.origin"] == Origin.GENERAL)
    hidden: Integers = tables["name.hidden"] | repeated
    return hidden


def lexicon_tables(tables: Tables) -> dict[str, Stored]:
    """Each phrase's senses: the user's, then WordNet's by rank, then the others by how often they were seen."""
    rows = np.flatnonzero(_usable(tables))
    rows = rows[np.lexsort((tables["name.concept"][rows], tables["name.hash"][rows]))]

    # Names that differ only in case or punctuation, or that several layers give, make one sense.
    hashes, concepts = tables["name.hash"][rows], tables["name.concept"][rows]
    starts = np.flatnonzero(run_starts(hashes) | run_starts(concepts))
    hashes, concepts = hashes[starts], concepts[starts]
    origins, counts, ranks = (tables[f"name.{column}"][rows] for column in ("origin", "count", "rank"))
    tagged = np.maximum.reduceat(np.where(origins == Origin.WORDNET, counts, 0), starts)
    anchors = np.add.reduceat(np.where(origins == Origin.WORDNET, 0, counts), starts)
    ranks = np.minimum.reduceat(ranks - np.uint8(1), starts) + np.uint8(1)  # No rank, 0, wraps round and loses.
    own = np.maximum.reduceat(origins, starts) == Origin.USER
    cases = np.minimum.reduceat(tables["name.case"][rows], starts)
    counts = np.where(ranks > 0, tagged, anchors)

    order = np.lexsort((-tables["concept.popularity"][concepts], -counts, ranks - np.uint8(1), ~own, hashes))
    firsts = run_starts(hashes)
    senses = Ragged(offsets_of(np.cumsum(firsts) - 1, int(firsts.sum())), concepts[order])
    columns = {"counts": counts, "anchors": anchors, "ranks": ranks, "cases": cases, "own": own}
    return (
        HashIndex.tables("phrases", hashes[firsts])
        | senses.tables("senses")
        | {f"senses.{name}": column[order] for name, column in columns.items()}
    )


def completion_tables(tables: Tables) -> dict[str, Stored]:
    """Every word of every name that may be shown, ordered by the eight bytes that start there."""
    text, sizes = np.append(tables["name.folded"], np.zeros(KEY_BYTES, np.uint8)), tables["name.folded_size"]
    after_gap = np.append(True, (text[:-9] == _SPACE) | (text[:-9] == _NEWLINE))
    positions, starts = np.flatnonzero(after_gap & (text[:-8] != _NEWLINE)), sizes.cumsum(dtype=np.int64) - sizes
    names = np.searchsorted(starts, positions, side="right") - 1
    shown = (_usable(tables) & (tables["name.hidden"] == 0))[names]
    positions, names = positions[shown], names[shown]

    keys = np.ndarray(len(text) - 7, ">u8", text, strides=(1,))[positions].astype(np.uint64)
    order = np.argsort(keys, kind="stable")
    positions, names = positions[order], names[order]
    fame = _fame(tables)[names] - np.float32(2) * (positions != starts[names])  # A later word counts for less.
    return {
        "completion.text": text,
        "completion.positions": positions.astype(np.min_scalar_type(len(text))),
        "completion.concepts": tables["name.concept"][names],
        "completion.fame": np.rint(fame * FAME_STEPS).clip(-32_000, 32_000).astype(np.int16),
    }


def _usable(tables: Tables) -> Mask:
    usable: Mask = (tables["name.concept"] != NO_CONCEPT) & (tables["concept.offensive"][tables["name.concept"]] == 0)
    return usable


def _fame(tables: Tables) -> Floats:
    """How likely someone who types the start of each name is to mean it, on a scale of about 0 to 10."""
    concepts, in_wordnet = tables["name.concept"], tables["name.origin"] == Origin.WORDNET
    is_label = np.zeros(len(concepts), bool)
    is_label[np.unique(concepts, return_index=True)[1]] = True
    uses = tables["name.count"] * np.where(in_wordnet, np.float32(_USES_A_TAG), np.float32(1)) + 1
    most_uses = np.zeros(len(tables["concept.popularity"]) + 1, np.float32)  # The last is for NO_CONCEPT.
    np.maximum.at(most_uses, concepts, uses)
    # A rare synonym, such as "capital of Japan", borrows little of its concept's fame.
    share = np.where(is_label, 1, np.sqrt(uses / most_uses[concepts]))
    fame: Floats = (
        4 * share * tables["concept.popularity"][concepts]
        + 0.6 * np.log(uses)
        + 0.5 * is_label
        + 0.5 * in_wordnet
        + 10 * (tables["name.origin"] == Origin.USER)
        - 0.1 * np.minimum(tables["name.rank"], 5)
        - 0.01 * tables["name.folded_size"]
    )
    return fame.astype(np.float32)
