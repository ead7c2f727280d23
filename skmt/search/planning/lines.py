"""How a line of a list is read: as a name with its variants, or as a query."""

import re
from collections.abc import Iterable

from ontology.errors import SkmtError
from skmt.entities.directory import Identity
from skmt.entities.keys import ORGANIZATION, PERSON, key_of
from skmt.search.index.terms import forms_of
from skmt.search.planning.concepts import senses_of
from skmt.search.planning.entities import called, directory_of, visible
from skmt.search.planning.sentences import is_sentence
from skmt.search.query import LONGEST_QUERY, Clause, Group, clause, flattened, parse, phrase
from skmt.search.view import View

MOST_LINES = 10_000
_NUMBERING = re.compile(r"^\(?\d{1,5}[.)]\s+(?=\S)")
_NICKNAME = re.compile(r'(?<=[\w.]) ["“]\w+["”](?= \w)')
_REMARK = re.compile(r"(?<=\S) \([^()]*\)$")


def checked_lines(lines: Iterable[str]) -> list[str]:
    """Without blank and repeated ones."""
    kept = list(dict.fromkeys(filter(None, (line.strip().strip("\ufeff") for line in lines))))
    if cell := next((line.partition("\t")[0] for line in kept if "\t" in line), ""):
        raise SkmtError(f"The line of “{cell[:80]}” has several columns. Give only the column of names.")
    if len(kept) > MOST_LINES:
        raise SkmtError(f"The list has {len(kept):,} lines, and the limit is {MOST_LINES:,}. Check it in parts.")
    if any(len(line) > LONGEST_QUERY for line in kept):
        raise SkmtError(f"A line has more than {LONGEST_QUERY:,} characters. Put one name or query on each line.")
    return kept


def as_query(view: View, line: str) -> str:
    """A name is found as it is written, and under every variant of each entity that it may mean."""
    if _NUMBERING.match(line) and not _meant(view, line):
        line = _NUMBERING.sub("", line)
    if (short := _NICKNAME.sub("", line)) != line and _meant(view, short):
        line = short
    parts = list(flattened(parse(line)))
    # A spreadsheet puts quotes around a cell with a comma.
    if len(parts) == 1 and isinstance(only := parts[0], Clause) and only.source == phrase(only.value) and "," in line:
        line, parts = only.value, list(flattened(Group(parse(only.value).parts)))
    if not all(isinstance(each, Clause) and each.is_plain for each in parts) or not forms_of(line):
        return line
    entities = _meant(view, line)
    if not entities and (line.islower() or (is_sentence(line) and line.endswith("?"))):
        return line
    if not entities and _REMARK.search(line):
        entities = _meant(view, line := _REMARK.sub("", line))
    wordings, person = [line], key_of(PERSON, line)
    if (body := key_of(ORGANIZATION, line)) and body.suffix:
        wordings += [" ".join(body.words)] * (len(body.words) > 1 and not entities)
    elif "," in line and person and person.words[1:]:
        wordings.append(" ".join(person.words))
    return " OR ".join([*(f"={phrase(each)}" for each in wordings), *(clause("tag", each.id) for each in entities)])


def _meant(view: View, name: str) -> list[Identity]:
    directory, ontology = directory_of(view), view.ontology
    senses = senses_of(view, name)
    if name.islower() and not all(ontology.named[sense] for sense in senses):
        return []
    # A surname is a name of everyone famous who has it, and the documents show which of those they call so.
    full = [sense for sense in senses if ontology.named[sense] and (" " in name or ontology.label(sense) == name)]
    found = [*called(view, name), *(directory.find(ontology.id(sense)) for sense in full)]
    return list({each.id: each for each in found if each and each.spellings and visible(view, each)}.values())
