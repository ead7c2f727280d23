"""Reads a vocabulary from a CSV file with the columns label, synonyms and parent."""

import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice

from ontology.layers.entry import Entry, Parent
from ontology.layers.statements import table_statements
from ontology.store.ontology import Ontology
from ontology.text.normal_forms import normalize
from ontology.vocabularies.headings import HEADINGS, columns_of, language_of
from ontology.vocabularies.vocabulary import Vocabulary, VocabularyError, minted_id, names_of, tidy

_DELIMITERS = "\t,;|"
_PLAIN_ORDER = ("label", "synonyms", "parent")
_HEADER_WITHIN = 20
_NO_HEADER = (
    "No header row was found, so the columns were read as label, synonyms, parent, and {} as a concept. "
    "If that is a heading, change the headings to those three."
)
_MORE_LABELS = "Of the columns of labels, only {} was read. Head the others as synonyms, or use SKOS."
_NOTHING = {"", "-", "–", "—", "n/a", "#n/a", "#ref!", "#value!", "#name?", "#div/0!", "null", "none", "nan", "\\n"}
_LIST = re.compile(r"[|;\n]")
_COMMA = re.compile(r"(?<!\d),(?!\s*(?:Inc|Ltd|LLC|Jr|Sr)\b)|,(?=\s+\d)|(?<=\d),(?!\d)")
_IRI = re.compile(r"(https?|urn):\S+")
_GENERAL_ID = re.compile(r"(wn|wd|cyc|[a-z]*wiki):\S+")
_INLINE_MARKUP = re.compile(
    r"</?(?:i|b|u|em|strong|sub|sup|span|font|a|p|div|small|mark)(?:\s[^<>]*)?>|\*\*|`|\x1b\[[\d;]*m", re.I
)
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_WHOLE_NUMBER = re.compile(r"\d{1,15}([.,]0)?|\d[.,]\d{1,15}E\+\d\d")
"""As a program that read the column as numbers saves it."""
_END = "\x00end"

Row = tuple[int, list[str]]
"""A line number and its cells."""


@dataclass(slots=True)
class _TableTerm:
    line: int
    label: str
    synonyms: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    definition: str = ""


def read_table(text: str, layer: str, general: Ontology) -> Vocabulary:
    text = re.sub(r'\A"?sep=."?[,;\t]*\n', "\n", text)  # Excel's hint.
    delimiter, header_line, columns = _layout(text)
    terms: dict[str, _TableTerm] = {}
    ids: dict[str, str] = {}
    rows = dict(_rows(text, delimiter))
    language = language_of(rows[header_line], columns) if header_line in rows else ""
    records = [
        (line, _record(line, cells, columns))
        for line, cells in rows.items()
        if line > header_line and not _repeats_header(cells, columns)
    ]
    notes = [] if header_line or not records else [_NO_HEADER.format(tidy(records[0][1]["label"][0]))]
    if columns.count("label") > 1:
        notes.append(_MORE_LABELS.format(tidy(rows[header_line][columns.index("label")])))
    # Commas separate synonyms only in a file that uses no better mark for that.
    marked = any(_LIST.search(cell.strip()) for _, record in records for cell in record["synonyms"])
    for line, record in records:
        label, key = tidy("".join(record["label"][:1])), _key("".join(record["id"][:1]))
        synonyms = _items(record["synonyms"], _LIST if marked else _COMMA)
        if not label:
            if synonyms or _items(record["parent"], _LIST):
                raise VocabularyError(f"line {line} has no label. Give it one, or delete the line.")
            continue
        if _GENERAL_ID.fullmatch(key) and general.find(key) is None:
            raise _unknown_id(key, line)
        is_public = _IRI.fullmatch(key) or _GENERAL_ID.fullmatch(key)
        concept = key if is_public else minted_id(layer, key or label)
        concept = ids.setdefault((key or label).casefold(), concept)
        term = terms.setdefault(concept, _TableTerm(line, label))
        term.synonyms += [label, *synonyms]
        term.parents += _items(record["parent"], _LIST)
        term.definition = term.definition or tidy(" ".join(record["definition"]))
    parents = _Parents(terms, ids, layer, general)
    entries = [
        Entry(key, term.label, names_of(term.synonyms), parents.of(term), gloss=term.definition)
        for key, term in terms.items()
    ]
    entries = [replace(entry, language=language) for entry in (*entries, *parents.made)]
    entries = [replace(each, statements=table_statements(each, (name.text for name in each.names))) for each in entries]
    return Vocabulary("csv", entries, [*notes, *parents.notes])


class _Parents:
    """A parent is a row of the file, else a concept that is already known, else a new concept at the top."""

    def __init__(self, terms: dict[str, _TableTerm], ids: dict[str, str], layer: str, general: Ontology) -> None:
        self._layer, self._general = layer, general
        self._labelled: dict[str, list[str]] = {}
        for key, term in terms.items():
            self._labelled.setdefault(term.label.casefold(), []).append(key)
        synonyms = {name.casefold(): key for key, term in reversed(terms.items()) for name in term.synonyms}
        self._ids = synonyms | {label: keys[0] for label, keys in self._labelled.items()} | ids
        self.made: list[Entry] = []
        self.notes: list[str] = []

    def of(self, term: _TableTerm) -> tuple[Parent, ...]:
        names = list(map(self._as_meant, term.parents))
        for name in names:
            if len(self._labelled.get(name.casefold(), ())) > 1:
                raise VocabularyError(f"line {term.line}: several rows are labelled {name}. Give the parent's id.")
            if name.casefold() not in self._ids:
                self._ids[name.casefold()] = self._outside(name, term.line)
        return tuple(dict.fromkeys(Parent(self._ids[name.casefold()], self._layer) for name in names))

    def _as_meant(self, name: str) -> str:
        """A row is still meant if its name is typed with a full stop, or in full-width letters."""
        spellings = (name, _key(normalize("NFKC", name).rstrip(".。")))
        return next((each for each in spellings if each.casefold() in self._ids), _key(name))

    def _outside(self, name: str, line: int) -> str:
        general = self._general
        if general.find(name) is not None:
            return name
        if name.isdigit():
            raise VocabularyError(f"line {line}: no row has the id {name}. Add that row, or correct the parent.")
        if _GENERAL_ID.fullmatch(name) or _IRI.fullmatch(name):
            raise _unknown_id(name, line)
        for sense in general.lexicon.senses_of(name):
            concept = general.concept(sense)
            is_class = general.vocabulary(sense) or not general.named[sense]
            if is_class and not concept.id.startswith(minted_id(self._layer)):
                self.notes.append(f"The parent {name} was taken as {concept.shown}, {concept.id}.")
                return concept.id
        self.made.append(Entry(minted_id(self._layer, name), name, names_of([name])))
        return self.made[-1].id


def _key(cell: str) -> str:
    key = tidy(cell)
    if not _WHOLE_NUMBER.fullmatch(key) or (key.isascii() and key.isdigit()):
        return key
    number = Decimal(key.replace(",", "."))
    return str(int(number)) if number == int(number) else key


def _plain(cell: str) -> str:
    """Without the markup of the page or the database that it was copied from."""
    text = _INLINE_MARKUP.sub("", _LINE_BREAK.sub("\n", cell))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _unknown_id(key: str, line: int) -> VocabularyError:
    return VocabularyError(f"line {line}: no concept has the id {key}. `skmt suggest` finds ids.")


def _layout(text: str) -> tuple[str, int, Sequence[str]]:
    """The delimiter, the line of the header (0 if there is none), and what each column holds."""
    start = "\n".join(text.lstrip("\n").split("\n", 200)[:200])
    skipped = len(text) - len(text.lstrip("\n"))
    samples = {
        delimiter: list(islice(_rows(start, delimiter, whole=False), _HEADER_WITHIN)) for delimiter in _DELIMITERS
    }
    headers = [
        (len(set(columns) - {""}), -line, delimiter, columns)
        for delimiter, rows in samples.items()
        for line, cells in rows
        if "label" in (columns := columns_of(cells))
    ]
    known, line, delimiter, columns = max(headers, default=(0, 0, ",", []))
    # One known heading alone could as well be a concept called "term", unless it stands first.
    if known > 1 or (known and -line == samples[delimiter][0][0]):
        if len(columns) == 1:
            return "\t", skipped - line, columns  # A plain list, whose labels may hold commas.
        return delimiter, skipped - line, columns
    split_rows = {each: sum(len(cells) > 1 for _, cells in samples[each]) for each in _DELIMITERS[:3]}
    return max(split_rows, key=split_rows.__getitem__), 0, _PLAIN_ORDER


def _repeats_header(cells: Sequence[str], columns: Sequence[str]) -> bool:
    """As happens where files were joined."""
    return len(cells) > 1 and all(cells[:2]) and columns_of(cells) == columns


def _rows(text: str, delimiter: str, *, whole: bool = True) -> Iterator[Row]:
    """The rows that hold something, each with the line on which it starts."""
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if whole and cells != [_END]:
                    raise csv.Error
                return
            if any(map(tidy, cells)) and not cells[0].startswith(("# ", "```")):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if whole:
            # Only the reader's own error has a message. It also comes of an open quote in a large file.
            large = f"has a cell of over {csv.field_size_limit():,} characters, or " if error.args else ""
            raise VocabularyError(f"line {line} {large}opens a quote that is not closed. Correct it.") from error


def _record(line: int, cells: Sequence[str], columns: Sequence[str]) -> dict[str, list[str]]:
    if any(map(tidy, cells[len(columns) :])):
        raise VocabularyError(
            f"line {line} has more than {len(columns)} columns. Start with a header such as label,synonyms,parent; "
            "separate synonyms with |, and put quotes round a cell that holds the separator."
        )
    record: dict[str, list[str]] = {name: [] for name in ("", *HEADINGS)}
    for column, cell in zip(columns, cells, strict=False):
        record[column].append(cell if column == "id" else _plain(cell))
    return record


def _items(cells: Sequence[str], separator: re.Pattern[str]) -> list[str]:
    items = (tidy(item) for cell in cells for item in separator.split(cell))
    return [item for item in items if item.casefold() not in _NOTHING]
