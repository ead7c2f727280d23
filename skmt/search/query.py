"""The query language: from what a person types to a tree, and back. Any text can be a query."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from ontology.errors import SkmtError

WORD_FIELDS = ("title", "author")
CONCEPT_FIELDS = ("is", "tag", "about", "tagged")
LABEL_FIELDS = ("source", "type", "lang", "topic", "sentiment", "genre", "class")
MAIL_FIELDS = ("from", "to", "correspondent", "thread")
_FILTER_FIELDS = ("folder", "size", "date", "modified", "term", "id", "label", "note", "has", "mentions")
FIELDS = (*WORD_FIELDS, *CONCEPT_FIELDS, *LABEL_FIELDS, *MAIL_FIELDS, *_FILTER_FIELDS, "names", "list")
LONGEST_QUERY = 20_000

_DEEPEST = 32
_FIELD = rf"(?P<field>(?ai:{'|'.join(FIELDS)})):"
_TOKEN = re.compile(
    rf"""
      (?P<operator> [()] | \+\( | (?:AND|OR|NOT)(?![^\s()]) | -(?=[^-\s)]) )
    | (?:{_FIELD} (?=[^\s)]) )?
      (?: (?P<group>\()
        | (?P<exact>=(?=[^\s()]))?
          (?: (?: "(?P<straight>(?:[^"]|"")*+)" | [“„«](?P<curly>[^"“”«»]*+)["“”»] ) (?:~(?P<distance>[0-9]{{0,6}}))?
            | (?P<stray>["“„«])
            | (?P<bare> [^\s()] (?:[^\s()] | \([^\s()]*+\))*+ )
          )
      )
    """,
    re.VERBOSE,
)
_PLAIN_VALUE = re.compile(r"""[^\s()"“„«=](?:[^\s()]|\([^\s()]*+\))*+""")
_PATTERN = re.compile(r"\*[^\W_]{2,}\*?|[^\W_]{3,}~[12]?")
_UNENCODABLE = re.compile("[\ud800-\udfff]")
_DEFAULT_DISTANCE = 10


class Clause(Struct, frozen=True):
    """A word, a phrase, or a field with its value."""

    source: str
    field: str
    value: str
    quoted: bool = False
    exact: bool = False
    distance: int | None = None

    @property
    def is_plain(self) -> bool:
        return not (self.field or self.quoted or self.exact or self.value.endswith("*") or self.is_pattern)

    @property
    def is_pattern(self) -> bool:
        """`*ending`, `*middle*`, `word~` or `word~1`."""
        return not self.quoted and bool(_PATTERN.fullmatch(self.value))


class Group(Struct, frozen=True):
    """All of its parts. A whole query is one."""

    parts: tuple["Node", ...]
    apart: bool = False
    """Written `+(…)`. In a sentence, other bracketed words are just a part of it."""


class Either(Struct, frozen=True):
    parts: tuple["Node", ...]


class Negation(Struct, frozen=True):
    part: "Node"


Node = Clause | Group | Either | Negation


class _Opening(Struct, frozen=True):
    field: str
    apart: bool


class _Level:
    """What has been read since a bracket that is still open."""

    def __init__(self, opening: _Opening) -> None:
        self.opening = opening
        self.items: list[Node | str] = []
        self.depth = 0
        """Of the deepest item, counting only the brackets that change its meaning."""


@lru_cache(64)
def parse(query: str) -> Group:
    """One page asks about the same few queries many times."""
    if len(query) > LONGEST_QUERY:
        raise SkmtError(f"The query is longer than the limit of {LONGEST_QUERY:,} characters. Shorten it.")
    levels = [_Level(_Opening("", apart=False))]
    for token in _tokens(_UNENCODABLE.sub(" ", query)):
        field = levels[-1].opening.field
        if isinstance(token, _Opening):
            levels.append(_Level(replace(token, field=token.field or field)))
        elif isinstance(token, Clause) and field and not token.field:
            levels[-1].items.append(replace(token, source=f"{field}:{token.source}", field=field))
        elif token != ")":
            levels[-1].items.append(token)
        elif levels[1:]:
            _close(levels)
    # A closing bracket that is missing is implied, as one too many was passed over.
    while levels[1:]:
        _close(levels)
    return _group(levels[0].items)


def _tokens(text: str) -> Iterator[str | _Opening | Clause]:
    position = 0
    while match := _TOKEN.search(text, position):
        field = (match["field"] or "").lower()
        if match["stray"]:
            text, position = text[: match.end() - 1] + text[match.end() :], match.start()
            continue
        position = match.end()
        if match["group"] or match["operator"] in ("(", "+("):
            yield _Opening(field, match["operator"] == "+(")
        elif match["operator"]:
            yield match["operator"]
        else:
            value = match["bare"] or match["curly"] or (match["straight"] or "").replace('""', '"')
            distance = None if match["distance"] is None else int(match["distance"] or _DEFAULT_DISTANCE)
            yield Clause(match[0], field, value, not match["bare"], bool(match["exact"]), distance)


def _close(levels: list[_Level]) -> None:
    level = levels.pop()
    node: Node
    match _group(level.items).parts:
        case ():
            return
        case (Either() as node,):
            level.depth += level.items != [node]
        case (Group(parts, apart),):
            node = Group(parts, apart or level.opening.apart)
        case parts:
            node = Group(parts, level.opening.apart)
            level.depth += 1
    if level.depth > _DEEPEST:
        raise SkmtError(f"The query's brackets are nested more than {_DEEPEST} deep. Simplify it.")
    levels[-1].items.append(node)
    levels[-1].depth = max(levels[-1].depth, level.depth)


def _group(items: list[Node | str]) -> Group:
    choices = _choices(items)
    if len(choices) == 1:
        return Group(tuple(choices[0]))
    return Group((Either(tuple(parts[0] if len(parts) == 1 else Group(tuple(parts)) for parts in choices)),))


def _choices(items: list[Node | str]) -> list[list[Node]]:
    """Split at each OR. An operator that lacks an operand is a word, as in `Portland OR`."""
    last_operand = max((place for place, item in enumerate(items) if not isinstance(item, str)), default=-1)
    choices: list[list[Node]] = [[]]
    negated = False
    for place, item in enumerate(items):
        if isinstance(item, str):
            if place < last_operand and item in ("NOT", "-"):
                negated = not negated
                continue
            if place < last_operand and choices[-1] and not negated:
                choices += [[]] * (item == "OR")
                continue
            item = Clause(item.lower(), "", item.lower())
        choices[-1].append(Negation(item) if negated else item)
        negated = False
    return choices


def written(node: Node) -> str:
    """Text that means the same wherever it is put in a query."""
    match node:
        case Clause(source):
            return source
        case Group(parts, apart):
            return f"{'+' * apart}({joined(parts) or '*'})"
        case Either(parts):
            return f"({' OR '.join(map(written, parts))})"
        case Negation(part):
            return f"NOT {inner}" if (inner := written(part)).startswith("-") else f"-{inner}"


def joined(parts: Iterable[Node]) -> str:
    return " ".join(map(written, parts))


def replaced(node: Node, changes: dict[Clause, Node]) -> Node:
    match node:
        case Clause():
            return changes.get(node, node)
        case Negation(part):
            return Negation(replaced(part, changes))
    return replace(node, parts=tuple(replaced(part, changes) for part in node.parts))


def wanted_clauses(node: Node) -> Iterator[Clause]:
    """Those that are not under a negation."""
    if isinstance(node, Clause):
        yield node
    elif not isinstance(node, Negation):
        for part in node.parts:
            yield from wanted_clauses(part)


def all_clauses(node: Node) -> Iterator[Clause]:
    if isinstance(node, Clause):
        yield node
    else:
        for part in [node.part] if isinstance(node, Negation) else node.parts:
            yield from all_clauses(part)


def clause(field: str, value: str) -> str:
    """A query for one value of a field, whatever characters the value has."""
    return f"{field}:{value if _PLAIN_VALUE.fullmatch(value) else phrase(value)}"


def phrase(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def flattened(group: Group) -> Iterator[Node]:
    """Its parts, without the brackets that change nothing."""
    for part in group.parts:
        yield from flattened(part) if isinstance(part, Group) and not part.apart else [part]


def refine(query: str, addition: str, *, exclude: bool = False) -> str:
    """The query for those results of `query` that match `addition`, or with `exclude` do not."""
    parts = parse(query).parts
    return joined([*parts, *(part for part in refinement(addition, exclude=exclude) if part not in parts)])


def refinement(addition: str, *, exclude: bool = False) -> tuple[Node, ...]:
    """The part that `refine` adds, if there is any."""
    added = _single(parse(addition))
    if exclude:
        added = added.part if isinstance(added, Negation) else Negation(added)
    group = added if isinstance(added, Group) else Group((added,))
    if any(isinstance(part, Clause) and not part.field for part in flattened(group)):
        return (Group(group.parts, apart=True),)
    return () if added == Group(()) else (added,)


def any_of(queries: Iterable[str]) -> str:
    return " OR ".join(written(_single(parse(query))) for query in queries)


def _single(group: Group) -> Node:
    return group.parts[0] if len(group.parts) == 1 else group
